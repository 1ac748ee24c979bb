"""A blocking connection, for work that runs away from the event loop. asyncpg has none."""

import asyncio
import threading
from collections.abc import Awaitable, Coroutine, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import Context
from typing import Any, TypeVar

from bot.db.postgres import connection
from bot.home import Url

T = TypeVar("T")

ROWS_A_TRIP = 10_000


class Session:
    """Its parameters are PostgreSQL's own: `$1`, `$2`."""

    def __init__(self, url: Url, loop: asyncio.AbstractEventLoop, **settings: str) -> None:
        self._url, self._loop = url, loop
        self._connection = self._run(connection.connect(url, **settings))

    def fetch(self, sql: str, *values: Any) -> list[Any]:
        return self._wait(self._connection.fetch(sql, *values))

    def value(self, sql: str, *values: Any) -> Any:
        return self._wait(self._connection.fetchval(sql, *values))

    def run(self, sql: str, *values: Any) -> None:
        """Without values, it may be several statements."""
        self._wait(self._connection.execute(sql, *values), slow=True)

    def copy(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        self._wait(self._connection.copy_records_to_table(table, records=rows), slow=True)

    def stream(self, sql: str) -> Iterator[Any]:
        """Within a transaction."""
        cursor = self._wait(self._connection.cursor(sql))
        while rows := self._wait(cursor.fetch(ROWS_A_TRIP)):
            yield from rows

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """It sees the database as at its start. If it fails, closing the session undoes it."""
        transaction = self._connection.transaction(isolation="repeatable_read")
        self._wait(transaction.start())
        yield
        self._wait(transaction.commit())

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._connection.terminate)

    def _wait(self, work: Awaitable[T], *, slow: bool = False) -> T:
        async def explained() -> T:
            with connection.outages(self._url, self._connection):
                seconds = connection.STATEMENT_SECONDS if slow else connection.QUERY_SECONDS
                return await asyncio.wait_for(work, seconds)

        return self._run(explained())

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        """In a context of its own, because the caller's belongs to another event loop."""
        return Context().run(asyncio.run_coroutine_threadsafe, work, self._loop).result()


@contextmanager
def connect(url: Url, **settings: str) -> Iterator[Session]:
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=_serve, args=(loop,), daemon=True)
    thread.start()
    try:
        with closing(Session(url, loop, **settings)) as session:
            yield session
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:  # which tidies up after it
        runner.get_loop().run_forever()
