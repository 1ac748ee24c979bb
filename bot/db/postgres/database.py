"""Queries and writes. Transactions are serializable, and run again when two processes collide."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, closing, suppress
from functools import cache
from typing import Any, Self

import asyncpg

from bot.db.database import Conflict, Database, Transaction
from bot.db.postgres.connection import (
    LOCK,
    QUERY_SECONDS,
    STATEMENT_SECONDS,
    Connection,
    Pool,
    for_locks,
    outages,
    unavailable,
)
from bot.errors import Unavailable
from bot.home import Url

ANSWER_SECONDS = 2  # of Discord's 3, so that there is time to say that the database is away
REFUSE_SECONDS = 0.25  # after one timeout, so that requests in line behind it do not each wait
IDLE_SECONDS = 10  # in a transaction, after which a frozen process stops holding up others' writes

_PARAMETER = re.compile(r"(?<![:\w]):(\w+)")


class Postgres(Database):
    """Look-ups have connections of their own, so that no reply waits behind a slow query."""

    def __init__(self, url: Url) -> None:
        super().__init__()
        self._url = url
        # Or a plan made while a table was empty, as `leases` often is, would scan it once full.
        self._look_ups, self._readers = Pool(url, 3, enable_seqscan="off"), Pool(url, 2)
        self._writer = Pool(url, 1, idle_in_transaction_session_timeout=f"{IDLE_SECONDS}s")
        self._silent_until = 0.0

    @classmethod
    @asynccontextmanager
    async def open(cls, url: Url) -> AsyncIterator[Self]:
        db = cls(url)
        with closing(db._look_ups), closing(db._readers), closing(db._writer):
            try:
                yield db
            finally:
                await db.finish_writing()

    async def look_up(self, sql: str, /, **values: Any) -> list[Any]:
        if time.monotonic() < self._silent_until:
            raise unavailable(self._url, TimeoutError())
        try:
            async with asyncio.timeout(ANSWER_SECONDS), self._look_ups.connection() as connection:
                return list(map(tuple, await connection.fetch(*_bound(sql, values))))
        except TimeoutError as error:
            self._silent_until = time.monotonic() + REFUSE_SECONDS
            self._readers.close()  # they may be lost too, and would take far longer to show it
            raise unavailable(self._url, error) from None

    async def read(self, sql: str, /, **values: Any) -> list[Any]:
        return list(map(tuple, await self._read(sql, values)))

    async def read_records(self, sql: str, /, **values: Any) -> list[dict[str, Any]]:
        return list(map(dict, await self._read(sql, values)))

    async def scrub(self, tables: Sequence[str]) -> bool:
        """Not `VACUUM FULL`, which would stop every process's replies while it ran."""
        await self._read(f"VACUUM (SKIP_LOCKED) {', '.join(tables)}", {})
        return True

    @asynccontextmanager
    async def lock(self, name: str) -> AsyncIterator[None]:
        with closing(Pool(self._url, 1, **for_locks())) as pool:
            async with pool.connection() as connection:
                await connection.execute(LOCK, name, timeout=STATEMENT_SECONDS)
            holding = asyncio.create_task(_keep_alive(connection, self._url))
            try:
                yield
            finally:
                holding.cancel()

    @asynccontextmanager
    async def _transaction(self) -> AsyncIterator[Transaction]:
        try:
            async with asyncio.timeout(ANSWER_SECONDS) as limit, self._writer.connection() as held:
                await held.execute("BEGIN ISOLATION LEVEL SERIALIZABLE")
                limit.reschedule(asyncio.get_running_loop().time() + QUERY_SECONDS)
                try:
                    yield _Statements(held)
                except Exception:
                    await held.execute("ROLLBACK")
                    raise
                await held.execute("COMMIT")
        except TimeoutError as error:
            raise unavailable(self._url, error) from None
        except asyncpg.TransactionRollbackError as error:
            raise Conflict from error

    async def _read(self, sql: str, values: Mapping[str, Any]) -> list[asyncpg.Record]:
        await self.look_up("SELECT 1")  # tells a silent server from a slow query, in time
        async with self._readers.connection() as connection:
            return await connection.fetch(*_bound(sql, values), timeout=QUERY_SECONDS)


async def _keep_alive(connection: Connection, url: Url) -> None:
    with suppress(Unavailable), outages(url, connection):
        while True:
            await asyncio.sleep(1)
            await connection.execute("SELECT 1")


class _Statements:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def fetch(self, sql: str, /, **values: Any) -> list[Any]:
        return list(map(tuple, await self._connection.fetch(*_bound(sql, values))))

    async def run(self, sql: str, /, **values: Any) -> int:
        status = await self._connection.execute(*_bound(sql, values))
        return int(status.rpartition(" ")[2])

    async def run_many(self, sql: str, rows: Iterable[Mapping[str, Any]]) -> None:
        if arguments := [_bound(sql, row)[1:] for row in rows]:
            await self._connection.executemany(_translated(sql)[0], arguments)

    run_slow = run


def storable(values: Iterable[Any]) -> list[Any]:
    """PostgreSQL's text cannot hold a NUL."""
    return [value.replace("\0", "") if type(value) is str else value for value in values]


def _bound(sql: str, values: Mapping[str, Any]) -> list[Any]:
    """The query and its arguments, as asyncpg takes them."""
    query, names = _translated(sql)
    return [query, *storable(map(values.__getitem__, names))]


@cache
def _translated(sql: str) -> tuple[str, list[str]]:
    names = list(dict.fromkeys(_PARAMETER.findall(sql)))
    query = _PARAMETER.sub(lambda found: f"${names.index(found[1]) + 1}", sql)
    return query.replace("json_group_object", "json_object_agg"), names
