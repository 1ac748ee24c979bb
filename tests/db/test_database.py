import asyncio
import shutil
import sqlite3
import zipfile

import asyncpg
import pytest

from bot.app import open_app
from bot.db import migrate, scripts
from bot.errors import Refusal
from bot.home import Home
from bot.ratings import store
from tests.stored import another_writer, rows


@pytest.fixture
def next_migration(tmp_path, monkeypatch):
    monkeypatch.setattr(scripts, "FOLDER", shutil.copytree(scripts.FOLDER, tmp_path / "sql"))
    return scripts.FOLDER / "900_next.sql"


def format_of(home):
    return migrate.format_and_size(home)[0]


async def test_a_bad_write_fails_alone_and_whole(app):
    results = await asyncio.gather(
        store.rate(app.db, "a", "jester:1", None, 1, 0),
        store.rate(app.db, "b", "jester:2", None, 99, 0),
        store.rate(app.db, "c", "jester:1", None, 3, 0),
        return_exceptions=True,
    )
    refused = asyncpg.CheckViolationError if app.home.url else sqlite3.IntegrityError
    assert [type(result) for result in results] == [type(None), refused, type(None)]
    assert await app.db.read("SELECT account FROM members ORDER BY account") == [("a",), ("c",)]


async def test_a_write_waits_for_another_programs_lock_while_reads_go_on(app):
    with another_writer(app.home) as (hold, release):
        hold()
        writing = store.rate(app.db, "a", "jester:1", None, 1, 0)
        assert await app.db.read("SELECT * FROM ratings") == []
        assert not writing.done()
        release()
    await writing
    assert await app.db.read("SELECT score FROM ratings") == [(1,)]


@pytest.mark.sqlite
async def test_commits_are_flushed_to_a_write_ahead_log(app):
    assert await app.db.write(lambda tx: tx.fetch("PRAGMA journal_mode")) == [("wal",)]
    assert await app.db.write(lambda tx: tx.fetch("PRAGMA synchronous")) == [(2,)]


def test_a_newer_database_is_refused_untouched(home, next_migration):
    next_migration.write_text("INSERT INTO meta VALUES ('from', 'the future');")
    migrate.migrate(home)
    next_migration.unlink()

    def state():
        return rows(home) if home.url else home.sqlite.read_bytes()

    before = state()
    with pytest.raises(Refusal, match="newer"):
        migrate.migrate(home)
    assert (state(), format_of(home)) == (before, 900)


def test_an_upgrade_is_backed_up_first(home, next_migration, tmp_path):
    next_migration.write_text("INSERT INTO meta VALUES ('encores', '1');")
    before, format = rows(home), format_of(home)
    migrate.migrate(home)
    assert (format_of(home), ("encores", "1") in rows(home)["meta"]) == (900, True)
    with zipfile.ZipFile(*home.backups.iterdir()) as backup:
        backup.extractall(tmp_path / "unpacked")
    saved = Home(tmp_path / "unpacked")
    assert (rows(saved), format_of(saved)) == (before, format)


def test_a_failed_migration_leaves_nothing_behind(home, next_migration):
    next_migration.write_text("DROP TABLE seen; not sql;")
    with pytest.raises((sqlite3.OperationalError, asyncpg.PostgresSyntaxError)):
        migrate.migrate(home)
    assert (format_of(home) < 900, rows(home)["seen"]) == (True, [])


async def test_a_database_of_format_6_keeps_its_settings(empty, monkeypatch):
    old = scripts.after(0)[6]
    with monkeypatch.context() as patch:
        patch.setattr(scripts, "after", lambda version: {} if version else {6: old})
        async with open_app(empty) as app:
            await app.db.run("""INSERT INTO guilds VALUES (1, '{"cooldown": 9}', NULL)""")
    assert format_of(empty) == 6
    async with open_app(empty) as app:
        await app.settings.load()
        assert app.settings.of(1).cooldown == 9
        changed = await app.settings.change(1, lambda settings: settings.channels.add(5))
    assert (changed.cooldown, changed.channels) == (9, {5})
    assert len(list(empty.backups.glob("*before-upgrade.zip"))) == 1
