import asyncio
import json
import os
import shutil
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from bot.app import open_app
from bot.cli import main
from bot.db import meta
from bot.home import Home
from tests import postgres
from tests.club import open_club

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# No test downloads anything unless it points `mirror` or `xkcd_url` at a server of its own.
OFFLINE = {
    "download": False,
    "backup_hours": 0,
    "mirror": "http://127.0.0.1:9",
    "xkcd_url": "http://127.0.0.1:9",
}


def configure(home, **values):
    lines = (
        f"{key} = {json.dumps(v, ensure_ascii=False)}" for key, v in (OFFLINE | values).items()
    )
    home.config.write_text("\n".join(lines), encoding="utf-8")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("../shared/data is absent")
    return folder


def pytest_addoption(parser):
    parser.addoption(
        "--postgres",
        metavar="URL",
        help="Run the tests that use a database on this server. Its user must be a superuser.",
    )


def pytest_collection_modifyitems(config, items):
    """A test that has a `home` runs on either database, unless it is marked for one."""

    def wanted(item):
        if not config.getoption("--postgres"):
            return not item.get_closest_marker("postgres")
        uses_one = "home" in item.fixturenames or item.get_closest_marker("postgres")
        return uses_one and not item.get_closest_marker("sqlite")

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


@pytest.fixture(scope="session")
def fresh_home(request, tmp_path_factory):
    """An installation after a first start, made once and copied for each test."""
    server = request.config.getoption("--postgres")
    with postgres.database(server) if server else nullcontext() as url:
        home = Home(tmp_path_factory.mktemp("fresh"), url)
        configure(home)

        async def start():
            async with open_club(home):
                pass
            async with open_app(home) as app:
                await app.db.run("DELETE FROM guilds")
                await meta.drop(app.db, "commands")

        asyncio.run(start())
        if url:
            postgres.remember(url)
        yield home


@pytest.fixture(autouse=True)
def _nothing_of_the_developers(monkeypatch):
    for name in ("DISCORD_TOKEN", "TIGHTFIVE_DATABASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def home(fresh_home, tmp_path, monkeypatch):
    root = shutil.copytree(fresh_home.root, tmp_path / "home")
    monkeypatch.setenv("TIGHTFIVE_HOME", str(root))
    if url := fresh_home.url:
        postgres.reset(url)
        monkeypatch.setenv("TIGHTFIVE_DATABASE_URL", url.secret)
    return Home(root, url)


@pytest.fixture
async def app(home):
    async with open_app(home) as app:
        yield app


@pytest.fixture
async def club(home):
    async with open_club(home) as club:
        yield club


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def tightfive(home, capsys):
    """Runs a terminal command in this process. For tests that are not async."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return Ran(exit.value.code or 0, *capsys.readouterr())

    return run
