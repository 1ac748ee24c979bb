import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.club import text_of
from tests.reference import PAGE, reference

pytestmark = pytest.mark.once

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_the_migrations_and_bundled_data_and_runs_alone(home, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    data = [*ROOT.glob("migrations/*.sql"), *ROOT.glob("bot/**/data/*.*")]
    assert [
        path for path in data if not (tmp_path / "site" / path.relative_to(ROOT)).exists()
    ] == []
    assert sum(path.stat().st_size for path in data) < 25e6
    ran = subprocess.run(
        [sys.executable, "-m", "bot", "joke"],
        cwd=tmp_path / "site",
        env=os.environ | {"TIGHTFIVE_HOME": str(tmp_path / "new")},
        capture_output=True,
        text=True,
    )
    assert "[starter:" in ran.stdout


def test_help_imports_nothing_slow():
    script = "import sys, bot.cli; bot.cli.build(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "discord", "sklearn", "nltk", "matplotlib", "aiosqlite"} & set(loaded)


async def test_the_command_reference_is_current(club):
    assert PAGE.read_text("utf-8") == reference(club.bot), "run `make reference`"


async def test_help_is_private_and_leaves_out_what_is_turned_off(club):
    await club.set(disabled={"xkcd"})
    reply = await club.ann.slash(club.general, "help")
    assert reply.ephemeral
    assert "/joke" in text_of(reply.response)
    assert "/xkcd" not in text_of(reply.response)
