"""The schema on PostgreSQL: bringing it up to date, and copying all its rows to and from SQLite."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

import asyncpg

from bot.db import scripts, sqlite
from bot.db.files import Folder
from bot.db.postgres import files
from bot.db.postgres.blocking import Session, connect
from bot.db.postgres.cluster import keep_bots_out
from bot.db.postgres.connection import LOCK, OLDEST_SERVER
from bot.db.postgres.database import storable
from bot.errors import Refusal
from bot.home import CONSENT, IMPORTED, Home, Url


def version(session: Session) -> int:
    """0 if our tables are not there. The name `schema_version` alone may be another program's."""
    if not all(*session.fetch("SELECT to_regclass('schema_version'), to_regclass('leases')")):
        return 0
    return int(session.value("SELECT version FROM schema_version"))


def migrate(url: Url, back_up: Callable[[], None]) -> None:
    with connect(url) as session:
        try:
            if scripts.after(version(session)):
                session.run(LOCK, "migrate")
                _migrate(session, url, back_up)
        except asyncpg.DuplicateTableError as error:
            raise Refusal(
                f"{url} holds another program's tables ({error.args[0]}). Give Tight Five a"
                " database of its own."
            ) from None


def _migrate(session: Session, url: Url, back_up: Callable[[], None]) -> None:
    found = version(session)
    if not (pending := scripts.after(found)):  # another process got there first
        return
    if session.value("SELECT current_setting('server_version_num')::INTEGER") < OLDEST_SERVER * 1e4:
        raise Refusal(f"Tight Five needs PostgreSQL {OLDEST_SERVER} or later, and {url} is older.")
    if session.value("SHOW server_encoding") not in ("UTF8", "SQL_ASCII"):
        raise Refusal(f"{url} cannot hold emoji. Create the database with ENCODING 'UTF8'.")
    if found:
        keep_bots_out(session, url)
        back_up()
    with session.transaction():
        if not found:
            session.run(scripts.read("postgres.sql"))
        for script in pending.values():
            session.run(script.replace("WITHOUT ROWID", ""))
        session.run("UPDATE schema_version SET version = $1", max(pending))


def format_and_size(url: Url) -> tuple[int, int]:
    with connect(url) as session:
        return version(session), session.value("SELECT pg_database_size(current_database())")


def dump(url: Url, path: Path) -> None:
    """All rows as they stand at one moment, as a new SQLite database of the same format."""
    with connect(url) as session, session.transaction(), sqlite.connect(path) as db:
        _create(db, version(session))
        db.execute("BEGIN")
        for table in sqlite.tables(db):
            columns = db.execute(f"SELECT * FROM {table}").description
            rows = map(tuple, session.stream(f"SELECT * FROM {table}"))
            db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
        db.execute("COMMIT")


def replace_all(url: Url, source: Home) -> None:
    """With a data folder's rows and imported files, whole or not at all. Choices are kept."""
    folder = Folder(source.root)
    with connect(url) as session, sqlite.connect(source.sqlite) as db:
        tables = sqlite.tables(db)
        with session.transaction():
            session.run(f"TRUNCATE {', '.join(tables)}")
            for table in tables:
                session.copy(table, map(storable, db.execute(f"SELECT * FROM {table}")))
            session.run("DELETE FROM files WHERE name != $1", CONSENT)
            for name in folder.versions(IMPORTED):
                files.put(session, name, folder.read(name))
        session.run(f"ANALYZE {', '.join(tables)}")


def occupied(url: Url, tables: list[str]) -> bool:
    with connect(url) as session:
        return any(session.fetch(f"SELECT 1 FROM {table} LIMIT 1") for table in tables)


def _create(db: sqlite3.Connection, version: int) -> None:
    for number, script in scripts.after(0).items():
        if number <= version:
            db.executescript(f"BEGIN;\n{script}\nPRAGMA user_version = {number};\nCOMMIT;")
