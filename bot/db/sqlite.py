"""The database as a file in the data folder."""

import asyncio
import math
import sqlite3
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing, contextmanager
from pathlib import Path
from typing import Any, Self

import aiosqlite

from bot.db.database import WRITES_A_TURN, Database, Transaction, writes
from bot.errors import DAMAGED, diagnose

BUSY_SECONDS = 120  # how long to wait for a terminal command that is writing beside the bot
_SETUP = """
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA secure_delete = ON;
    PRAGMA foreign_keys = ON;
    PRAGMA journal_size_limit = 32000000;
"""
# A rating touches several pages, far apart. Room for a burst of them saves writing each one twice.
_WRITER_SETUP = "PRAGMA cache_size = -6000; PRAGMA wal_autocheckpoint = 4000;"


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """A blocking connection, for work that runs away from the event loop."""
    db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    with closing(db):
        db.executescript(_SETUP)
        yield db


def tables(db: sqlite3.Connection) -> list[str]:
    """In the order of their making, which is one that their foreign keys allow."""
    sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in db.execute(f"{sql} ORDER BY rowid")]


def damage(path: Path, seconds: float = math.inf) -> str | None:
    """What SQLite finds wrong with a database, looking for no longer than `seconds`."""
    deadline = time.monotonic() + seconds
    try:
        with connect(path) as db:
            db.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
            return None
        if diagnose(error) != DAMAGED:
            raise
        return str(error)
    return None if verdict == "ok" else str(verdict)


class Sqlite(Database):
    """A few rows by key are read and written in place: that takes less than a trip to a thread."""

    def __init__(
        self,
        path: Path,
        in_place: sqlite3.Connection,
        reader: aiosqlite.Connection,
        writing: sqlite3.Connection,
        writer: aiosqlite.Connection,
    ) -> None:
        super().__init__()
        self._path, self._in_place, self._reader, self._writer = path, in_place, reader, writer
        self._statements = _Statements(writing, writer)
        self._turn = asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path) -> AsyncIterator[Self]:
        with connect(path) as in_place, connect(path) as writing:
            writing.executescript(_WRITER_SETUP)
            async with (
                aiosqlite.connect(path, timeout=BUSY_SECONDS, isolation_level=None) as reader,
                aiosqlite.Connection(lambda: writing, 64) as writer,
            ):
                db = cls(path, in_place, reader, writing, writer)
                try:
                    yield db
                finally:
                    await db.finish_writing()

    async def look_up(self, sql: str, /, **values: Any) -> list[Any]:
        return self._in_place.execute(sql, values).fetchall()

    async def read(self, sql: str, /, **values: Any) -> list[Any]:
        return list(await self._reader.execute_fetchall(sql, values))

    async def read_records(self, sql: str, /, **values: Any) -> list[dict[str, Any]]:
        async with self._reader.execute(sql, values) as rows:
            columns = [column[0] for column in rows.description]
            return [dict(zip(columns, row, strict=True)) for row in await rows.fetchall()]

    async def scrub(self, tables: Sequence[str]) -> bool:
        """Deleted rows linger in the log too, and a long reader keeps that from being emptied."""
        for table in tables:
            await _rewrite(self, table)
        async with self._turn:
            await self._writer.execute("PRAGMA busy_timeout = 100")
            try:
                (result,) = await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                await self._writer.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
        return not result[0]

    def lock(self, name: str) -> AbstractAsyncContextManager[object]:
        from filelock import AsyncFileLock  # slow to import, and seldom needed

        return AsyncFileLock(self._path.with_name(f"{name}.lock"))

    @asynccontextmanager
    async def _transaction(self) -> AsyncIterator[Transaction]:
        async with self._turn:
            try:
                await self._writer.execute("BEGIN IMMEDIATE")
                yield self._statements
                await self._writer.commit()
            except BaseException:
                await self._writer.rollback()
                raise


class _Statements:
    def __init__(self, in_place: sqlite3.Connection, threaded: aiosqlite.Connection) -> None:
        self._in_place, self._threaded = in_place, threaded

    async def fetch(self, sql: str, /, **values: Any) -> list[Any]:
        return self._in_place.execute(sql, values).fetchall()

    async def run(self, sql: str, /, **values: Any) -> int:
        return self._in_place.execute(sql, values).rowcount

    async def run_many(self, sql: str, rows: Iterable[Mapping[str, Any]]) -> None:
        if len(rows := list(rows)) > WRITES_A_TURN:
            await self._threaded.executemany(sql, rows)
        elif rows:
            self._in_place.executemany(sql, rows)

    async def run_slow(self, sql: str, /, **values: Any) -> None:
        await self._threaded.execute(sql, values)


@writes
async def _rewrite(tx: Transaction, table: str) -> None:
    """`secure_delete` zeroes a deleted row and a freed page, but misses the copies of a row that
    page splits left behind. So every page of the table is freed, and the rest put back.
    """
    for sql in (
        f"CREATE TEMP TABLE kept AS SELECT * FROM {table}",
        f"DELETE FROM {table}",
        f"INSERT INTO {table} SELECT * FROM kept",
        "DROP TABLE kept",
    ):
        await tx.run_slow(sql)
