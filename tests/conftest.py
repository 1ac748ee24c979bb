import asyncio
import json
import os
import shutil
from contextlib import closing, nullcontext
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock
from hypothesis import settings

from bot.app import open_app
from bot.cli import main
from bot.db import meta
from bot.db.migrate import migrate
from bot.home import CACHE, Home
from bot.jokes import catalogue
from bot.serve import reduce_gc_pauses
from models.jokes import features
from tests import postgres
from tests.club import open_club
from tests.stored import copy_files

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
    """A test that has a `home` or `empty` runs on either database, unless it is marked for one.

    Those of tests/process look into SQLite's file, so there it takes a mark to run on PostgreSQL.
    """

    def wanted(item):
        if not config.getoption("--postgres"):
            return not item.get_closest_marker("postgres")
        if item.get_closest_marker("postgres"):
            return True
        either = {"home", "empty"} & {*item.fixturenames} and item.path.parent.name != "process"
        return either and not item.get_closest_marker("sqlite")

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)
    items.sort(key=lambda item: item.path.parent.name != "process")  # so that no long one is last


@pytest.fixture(scope="session", autouse=True)
def _no_work_twice():
    """Hundreds of tests start the bot or refit, and would parse the same bundled jokes for it."""
    parse = catalogue.labelled_jokes
    bundled, parsed = cache(lambda: parse({})), lru_cache(4)(lambda texts: parse(dict(texts)))

    def labelled_jokes(texts):
        return dict(parsed(frozenset(item for item in texts.items() if item[0] in bundled())))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalogue, "labelled_jokes", labelled_jokes)
        patch.setattr(features, "terms", cache(features.terms))
        reduce_gc_pauses()
        yield


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """Gives a data folder that an async function has prepared, once for all of xdist's workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent

    def made(prepare):
        root = shared / prepare.__name__
        with FileLock(root.with_suffix(".lock")):
            if not root.exists():
                configure(draft := Home(tmp_path_factory.mktemp("draft")))
                asyncio.run(prepare(draft))
                draft.root.rename(root)
        return Home(root)

    return made


async def first_start(home):
    async with open_club(home):
        pass
    async with open_app(home) as app:
        await app.fitted_headlines.refresh()
        await app.db.run("DELETE FROM guilds")
        await meta.put(app.db, "commands", None)


@pytest.fixture(scope="session")
def server(request):
    """The address that `--postgres` gave, if any."""
    return request.config.getoption("--postgres")


@pytest.fixture(scope="session")
def fresh_home(server, made_once, tmp_path_factory):
    """An installation after a first start, which is copied for each test."""
    on_sqlite = made_once(first_start)
    if not server:
        yield on_sqlite
        return
    with postgres.database(server) as url:
        configure(home := Home(tmp_path_factory.mktemp("fresh"), url))
        migrate(home)
        copy_files(on_sqlite, home, CACHE)
        postgres.remember(url)
        yield home


@pytest.fixture(autouse=True)
def _nothing_of_the_developers(monkeypatch):
    for name in ("DISCORD_TOKEN", "TIGHTFIVE_DATABASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def pooler(fresh_home):
    with closing(postgres.Pooler(fresh_home.url)) as pooler:
        yield pooler


@pytest.fixture
def home(request, fresh_home, pooler, tmp_path, monkeypatch):
    root = shutil.copytree(fresh_home.root, tmp_path / "home")
    monkeypatch.setenv("TIGHTFIVE_HOME", str(root))
    if url := fresh_home.url:
        with pooler.connect(url) as session:
            session.run("CALL reset()")
        if not request.node.get_closest_marker("postgres"):  # those connect as the bot does
            for module in "files", "schema", "blocking":
                monkeypatch.setattr(f"bot.db.postgres.{module}.connect", pooler.connect)
        monkeypatch.setenv("TIGHTFIVE_DATABASE_URL", url.secret)
    return Home(root, url)


@pytest.fixture
def empty(server, tmp_path):
    """An installation before its first start."""
    (root := tmp_path / "empty").mkdir()
    with postgres.database(server) if server else nullcontext() as url:
        configure(home := Home(root, url))
        yield home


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
