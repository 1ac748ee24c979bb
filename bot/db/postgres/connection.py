"""Reaching the server, and what its failures mean to the operator. No message holds a password."""

import asyncio
import logging
import os
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import TypeAlias
from weakref import WeakKeyDictionary

import asyncpg

from bot.errors import Unavailable
from bot.home import BAD_URL, Url

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

CONNECT_SECONDS = 10
QUERY_SECONDS = 120
STATEMENT_SECONDS = 3600  # for a migration, a restore or the wait for a lock
SILENT_SECONDS = 30  # after which a process loses its locks
OLDEST_SERVER = 14  # for `idle_session_timeout`
LOCK = "SELECT pg_advisory_lock(hashtextextended('tightfive ' || $1, 0))"  # until it disconnects

_SETTINGS = {
    "application_name": "tightfive",
    "jit": "off",  # compiling takes longer than any of our queries
    # So that the server lets go of a vanished machine's locks in half a minute, not in two hours.
    "tcp_keepalives_idle": "15",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
}
_NOT_OUR_BUGS = (
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.InsufficientPrivilegeError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.PostgresSystemError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.InternalClientError,  # after the server's last words, and before it hangs up
    TimeoutError,
)
_open = WeakKeyDictionary[Connection, asyncio.AbstractEventLoop]()


async def connect(url: Url, **settings: str) -> Connection:
    try:
        connection: Connection = await asyncpg.connect(
            url.secret,
            timeout=CONNECT_SECONDS,
            statement_cache_size=300,
            max_cached_statement_lifetime=0,
            server_settings=_SETTINGS | settings,
        )
    except (OSError, asyncpg.PostgresError, asyncpg.InternalClientError) as error:
        raise Unavailable(f"{unavailable(url, error)} Check TIGHTFIVE_DATABASE_URL.") from None
    except (ValueError, OverflowError, asyncpg.InterfaceError):  # its text may quote the password
        raise Unavailable(BAD_URL) from None
    _open[connection] = asyncio.get_running_loop()
    return connection


def for_locks() -> dict[str, str]:
    """Settings with which a frozen process lets go, though its machine still answers."""
    return {"idle_session_timeout": f"{SILENT_SECONDS}s"}


def drop_all() -> None:
    """Fails whatever is waiting for a silent server, in every thread."""
    for reference in _open.keyrefs():
        if connection := reference():
            with suppress(RuntimeError):  # its loop has closed
                _open[connection].call_soon_threadsafe(connection.terminate)


@contextmanager
def outages(url: Url, connection: Connection) -> Iterator[None]:
    """Turns a failure that is no bug of ours into `Unavailable`, and closes the connection."""
    try:
        yield
    except asyncio.CancelledError:  # perhaps in the middle of a query
        connection.terminate()
        raise
    except Exception as error:
        if not (isinstance(error, _NOT_OUR_BUGS) or connection.is_closed()):
            raise
        connection.terminate()
        raise unavailable(url, error) from None


def unavailable(url: Url, error: BaseException) -> Unavailable:
    match error:
        case TimeoutError():
            cause = "it did not answer in time"
        case ssl.SSLError():
            cause = str(error)
        case OSError(filename=str(name), strerror=text):  # such as ~/.pgpass, or a certificate
            cause = f"{text}: {name}"
        case OSError(errno=int(code), strerror=text):
            cause = os.strerror(code) if code > 0 else str(text)
        case asyncpg.PostgresError():
            cause = str(error).splitlines()[0]
        case _:
            cause = "the connection failed"
    return Unavailable(f"Cannot use PostgreSQL at {url}: {cause}.")


class Pool:
    """asyncpg's own would wait for a silent server to confirm that a query was cancelled."""

    def __init__(self, url: Url, size: int, **settings: str) -> None:
        self._url, self._settings = url, settings
        self._room = asyncio.Semaphore(size)
        self._idle: list[Connection] = []

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        async with self._room:
            connection = await self._take()
            try:
                with outages(self._url, connection):
                    yield connection
            finally:
                self._idle.append(connection)

    def close(self) -> None:
        """Those not in use. The pool still works afterwards."""
        for connection in self._idle:
            connection.terminate()

    async def _take(self) -> Connection:
        while self._idle:
            if not (connection := self._idle.pop()).is_closed():
                return connection
        return await connect(self._url, **self._settings)


def _tidy(record: logging.LogRecord) -> bool:
    """asyncpg leaves this error unread whenever a timeout ends an attempt to connect early."""
    return "unexpected connection_lost() call" not in record.getMessage()


logging.getLogger("asyncio").addFilter(_tidy)
