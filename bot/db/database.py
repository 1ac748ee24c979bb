"""The connection to the database, whichever it is.

Every query is written once, in the SQL that SQLite and PostgreSQL share, with `:name` parameters.
A write is an async function of a `Transaction`, and behaves as if no other ran beside it. Writes
that arrive together share one transaction, and so the one slow step, the flush to disk; none is
acknowledged before that flush. Readers never wait for writers.
"""

import asyncio
import random
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

from bot.errors import Unavailable
from bot.home import Address

T = TypeVar("T")
P = ParamSpec("P")

LINGER_SECONDS = 0.03
WRITES_A_TURN = 100  # of the event loop, so that a burst holds up no reply
OUTAGE_SECONDS = 60  # that a write which no reply waits on outlasts
ATTEMPTS = 30  # at a transaction that collides with another process's


class Conflict(Exception):
    """Another process changed what a transaction had read, so it must be run again."""


class Transaction(Protocol):
    """`fetch` and `run` are for a few rows by key, and `run_slow` for what may scan a table."""

    async def fetch(self, sql: str, /, **values: Any) -> list[Any]: ...

    async def run(self, sql: str, /, **values: Any) -> int:
        """Returns how many rows it changed."""

    async def run_many(self, sql: str, rows: Iterable[Mapping[str, Any]]) -> None: ...

    async def run_slow(self, sql: str, /, **values: Any) -> object: ...


# Does the same kind of write for many items at once, and returns a result for each.
Bulk = Callable[[Transaction, list[Any]], Awaitable[Sequence[T]]]


class _Write(NamedTuple):
    bulk: Bulk[Any]
    item: Any
    done: asyncio.Future[Any]


async def _one_by_one(tx: Transaction, works: list[Any]) -> list[Any]:
    return [await work(tx) for work in works]


class Database(ABC):
    def __init__(self) -> None:
        self._waiting: list[_Write] = []
        self._flushing: asyncio.Task[None] | None = None
        self._due = False

    @abstractmethod
    async def look_up(self, sql: str, /, **values: Any) -> list[Any]:
        """A few rows by their key."""

    @abstractmethod
    async def read(self, sql: str, /, **values: Any) -> list[Any]: ...

    @abstractmethod
    async def read_records(self, sql: str, /, **values: Any) -> list[dict[str, Any]]: ...

    @abstractmethod
    async def scrub(self, tables: Sequence[str]) -> bool:
        """Clear away what is left of small tables' deleted rows. False if that has to wait."""

    @abstractmethod
    def lock(self, name: str) -> AbstractAsyncContextManager[object]:
        """For long work that processes take in turns. It is let go if its holder dies."""

    @abstractmethod
    def _transaction(self) -> AbstractAsyncContextManager[Transaction]: ...

    def write(self, work: Callable[[Transaction], Awaitable[T]]) -> asyncio.Future[T]:
        """Do `work`, all or none of it, after that of earlier calls. Done means on disk.

        If its transaction fails it may be run again, so it must change nothing else.
        """
        return self.write_item(_one_by_one, work)

    def write_item(self, bulk: Bulk[T], item: object) -> asyncio.Future[T]:
        """The same for the commonest writes: items that wait side by side go to one call."""
        done = self._queue(bulk, item)
        self._start_flush()
        return done

    async def write_soon(self, bulk: Bulk[T], item: object) -> T:
        """The same for a write that no reply waits on, and that does no harm if it is repeated.

        It lingers for others to share its flush, and waits out a short outage.
        """
        done, batch = self._queue(bulk, item), self._waiting
        await asyncio.sleep(LINGER_SECONDS)
        if batch is self._waiting:
            self._start_flush()
        for _ in range(OUTAGE_SECONDS):
            with suppress(Unavailable):
                return await done
            await asyncio.sleep(1)
            done = self.write_item(bulk, item)
        return await done

    def run(self, sql: str, /, **values: Any) -> asyncio.Future[int]:
        """A write of one statement."""
        return self.write(lambda tx: tx.run(sql, **values))

    async def finish_writing(self) -> None:
        await asyncio.wait([self._start_flush()])

    def _queue(self, bulk: Bulk[T], item: object) -> asyncio.Future[T]:
        self._waiting.append(_Write(bulk, item, asyncio.get_running_loop().create_future()))
        return self._waiting[-1].done

    def _start_flush(self) -> asyncio.Task[None]:
        self._due = bool(self._waiting)
        if not self._flushing or self._flushing.done():
            self._flushing = asyncio.create_task(self._flush())
        return self._flushing

    async def _flush(self) -> None:
        while self._due:
            batch, self._waiting, self._due = self._waiting, [], False
            await self._settle(batch)

    async def _settle(self, batch: list[_Write]) -> None:
        try:
            results = await self._commit_until_no_conflict(batch)
        except Exception as error:
            # A full disk or an outage is everyone's failure. A bad statement is its sender's alone.
            final = len(batch) == 1 or isinstance(error, sqlite3.OperationalError | Unavailable)
            for write in batch:
                if not final:
                    await self._settle([write])
                elif not write.done.cancelled():
                    write.done.set_exception(error)
        else:
            for write, result in zip(batch, results, strict=True):
                if not write.done.cancelled():
                    write.done.set_result(result)

    async def _commit_until_no_conflict(self, batch: list[_Write]) -> list[Any]:
        for attempt in range(1, ATTEMPTS):
            with suppress(Conflict):
                return await self._commit(batch)
            await asyncio.sleep(random.uniform(0, 0.002 * attempt**2))
        return await self._commit(batch)

    async def _commit(self, batch: list[_Write]) -> list[Any]:
        results: list[Any] = []
        async with self._transaction() as tx:
            for start in range(0, len(batch), WRITES_A_TURN):
                if start:
                    await asyncio.sleep(0)
                for bulk, alike in groupby(batch[start : start + WRITES_A_TURN], itemgetter(0)):
                    results += await bulk(tx, [write.item for write in alike])
        return results


def writes(
    work: Callable[Concatenate[Transaction, P], Awaitable[T]],
) -> Callable[Concatenate[Database, P], asyncio.Future[T]]:
    """Makes a store function of a `Transaction` into one of the `Database`: see `write`."""

    def queue(db: Database, /, *args: P.args, **options: P.kwargs) -> asyncio.Future[T]:
        return db.write(lambda tx: work(tx, *args, **options))

    return queue


def open_database(address: Address) -> AbstractAsyncContextManager[Database]:
    if isinstance(address, Path):
        from bot.db.sqlite import Sqlite

        return Sqlite.open(address)
    from bot.db.postgres.database import Postgres

    return Postgres.open(address)


def stream(address: Address, sql: str) -> Iterator[Any]:
    """Rows for a worker, which has no `Database`."""
    if isinstance(address, Path):
        from bot.db import sqlite

        with sqlite.connect(address) as db:
            yield from db.execute(sql)
    else:
        from bot.db.postgres import blocking

        with blocking.connect(address) as session, session.transaction():
            yield from session.stream(sql)
