import re
from pathlib import Path

import pytest

from bot.config import Config, load_config, load_token
from bot.errors import Refusal

pytestmark = pytest.mark.once

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


def test_the_example_names_every_setting_with_its_default(home):
    home.config.write_text(re.sub(r"# (?=\w+ = )", "", EXAMPLE.read_text("utf-8")), "utf-8")
    config = load_config(home)
    assert config.model_fields_set == set(Config.model_fields)
    assert all(default in (None, getattr(config, key)) for key, default in Config())


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("refit_minute = 5", "Did you mean `refit_minutes`"),
        ("refit_minutes = -1", "-1 for `refit_minutes`"),
        ("download = 'maybe'", "`download`"),
        ("faces = ['😀']", "`faces`"),
        ("minus = 'dash'", "'dash' is no emoji"),
        ("minus = '🤣'", "two things"),
        ("token = 'secret'", "tightfive setup"),
        ("download false", "line 1"),
        pytest.param("#" * 200_000, "too large", id="huge"),
        pytest.param("faces = " + "[" * 5000, "nested", id="deep"),
    ],
)
def test_a_mistake_is_named(home, line, named):
    home.config.write_text(line, "utf-8")
    with pytest.raises(Refusal, match=re.escape(named)) as refusal:
        load_config(home)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_saved_on_windows(home, encoding):
    home.config.write_bytes("Minus = '🔻'\r\nlog_level = 'DEBUG'\r\n".encode(encoding))
    home.token.write_bytes("abc.def\r\n".encode(encoding))
    config = load_config(home)
    assert (config.minus, config.log_level, load_token(home)) == ("🔻", "debug", "abc.def")


def test_the_environment_overrides_the_saved_token(home, monkeypatch):
    home.token.write_text("saved")
    monkeypatch.setenv("DISCORD_TOKEN", "given")
    assert load_token(home) == "given"


@pytest.mark.parametrize("folder", ["models/mini", "~/mini"])
def test_the_embedding_folder_does_not_depend_on_where_a_command_runs(home, folder):
    home.config.write_text(f"embedding_folder = '{folder}'")
    assert load_config(home).embedding_folder == home.root / Path(folder).expanduser()
