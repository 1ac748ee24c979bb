import asyncio
import shutil
import sqlite3
import zipfile

import pytest

from bot.db import migrate, scripts
from bot.db.sqlite import connect
from bot.errors import Refusal
from bot.ratings import store


@pytest.fixture
def next_migration(tmp_path, monkeypatch):
    monkeypatch.setattr(scripts, "FOLDER", shutil.copytree(scripts.FOLDER, tmp_path / "sql"))
    return scripts.FOLDER / "900_next.sql"


async def test_a_bad_write_fails_alone_and_whole(app):
    results = await asyncio.gather(
        store.rate(app.db, "a", "jester:1", None, 1, 0),
        store.rate(app.db, "b", "jester:2", None, 99, 0),
        store.rate(app.db, "c", "jester:1", None, 3, 0),
        return_exceptions=True,
    )
    assert [type(result) for result in results] == [type(None), sqlite3.IntegrityError, type(None)]
    assert await app.db.read("SELECT account FROM members ORDER BY account") == [("a",), ("c",)]


async def test_a_write_waits_for_another_programs_lock_while_reads_go_on(app):
    with connect(app.home.sqlite) as other:
        other.execute("BEGIN IMMEDIATE")
        writing = store.rate(app.db, "a", "jester:1", None, 1, 0)
        assert await app.db.read("SELECT * FROM ratings") == []
        assert not writing.done()
        other.execute("COMMIT")
    await writing
    assert await app.db.read("SELECT score FROM ratings") == [(1,)]


async def test_commits_are_flushed_to_a_write_ahead_log(app):
    assert await app.db.write(lambda tx: tx.fetch("PRAGMA journal_mode")) == [("wal",)]
    assert await app.db.write(lambda tx: tx.fetch("PRAGMA synchronous")) == [(2,)]


def test_a_newer_database_is_refused_untouched(home):
    with connect(home.sqlite) as db:
        db.execute("PRAGMA user_version = 999")
    before = home.sqlite.read_bytes()
    with pytest.raises(Refusal, match="newer"):
        migrate.migrate(home)
    assert home.sqlite.read_bytes() == before


def test_an_upgrade_is_backed_up_first(home, next_migration):
    next_migration.write_text("CREATE TABLE encores (joke TEXT);")
    migrate.migrate(home)
    with connect(home.sqlite) as db, zipfile.ZipFile(next(home.backups.iterdir())) as backup:
        assert migrate.version(db) == 900
        assert b"encores" not in backup.read("tightfive.db")


def test_a_failed_migration_leaves_nothing_behind(home, next_migration):
    next_migration.write_text("DROP TABLE seen; not sql;")
    with pytest.raises(sqlite3.OperationalError):
        migrate.migrate(home)
    with connect(home.sqlite) as db:
        assert migrate.version(db) < 900
        assert db.execute("SELECT count(*) FROM seen").fetchone() == (0,)
