"""Brings the database up to date, after backing it up. It holds its own version."""

import sqlite3
import time
from contextlib import suppress

from bot.backups.store import dated, write_backup
from bot.db import scripts
from bot.db.sqlite import connect
from bot.home import Home


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def format_and_size(home: Home) -> tuple[int, int]:
    """The format is 0 before the first start. The size is in bytes."""
    if home.url:
        from bot.db.postgres import schema

        return schema.format_and_size(home.url)
    if not home.sqlite.exists():
        return 0, 0
    with connect(home.sqlite) as db:
        return version(db), home.sqlite.stat().st_size


def migrate(home: Home) -> None:
    if home.url:
        from bot.db.postgres import schema

        schema.migrate(home.url, lambda: _back_up(home))
    else:
        _migrate_sqlite(home)


def _back_up(home: Home) -> None:
    write_backup(home, dated(home, time.time(), "before-upgrade"), time.time())


def _migrate_sqlite(home: Home) -> None:
    with connect(home.sqlite) as db:
        if not scripts.after(version(db)):
            return
        from filelock import FileLock  # slow to import, and seldom needed

        with FileLock(home.root / "migrate.lock"):
            found = version(db)
            pending = scripts.after(found)
            if found and pending:
                _back_up(home)
            db.execute("PRAGMA journal_mode = WAL")
            for number, script in pending.items():
                if version(db) == 5:
                    script = _from_format_5(db, script)
                db.executescript(
                    f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {number};\nCOMMIT;"
                )
            if found == 5:  # every table was copied
                with suppress(sqlite3.OperationalError):  # with no room, free pages are reused
                    db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")


def _from_format_5(db: sqlite3.Connection, schema: str) -> str:
    from bot.headlines.importer import packed_hashes  # slow to import, and needed once

    db.create_function("packed_hashes", 1, packed_hashes)
    return scripts.read("from_format_5.sql").replace("{schema}", schema)
