"""Reaching the server, and what its failures mean to the operator. No message holds a password."""

import asyncio
import os
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeAlias

import asyncpg

from bot.errors import Unavailable
from bot.home import BAD_URL, Url

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

CONNECT_SECONDS = 10
STATEMENT_SECONDS = 3600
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
    TimeoutError,
)


async def connect(url: Url, **settings: str) -> Connection:
    try:
        return await asyncpg.connect(
            url.secret,
            timeout=CONNECT_SECONDS,
            command_timeout=STATEMENT_SECONDS,
            statement_cache_size=300,
            max_cached_statement_lifetime=0,
            server_settings=_SETTINGS | settings,
        )
    except (OSError, asyncpg.PostgresError, asyncpg.InternalClientError) as error:
        raise Unavailable(f"{unavailable(url, error)} Check TIGHTFIVE_DATABASE_URL.") from None
    except (ValueError, OverflowError, asyncpg.InterfaceError):  # its text may quote the password
        raise Unavailable(BAD_URL) from None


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
        case OSError(errno=int(code), strerror=text):
            cause = os.strerror(code) if code > 0 else str(text)
        case asyncpg.PostgresError():
            cause = str(error).splitlines()[0]
        case _:
            cause = "the connection failed"
    return Unavailable(f"Cannot use PostgreSQL at {url}: {cause}.")


class Pool:
    """asyncpg's own would wait for a silent server to confirm that a query was cancelled."""

    def __init__(self, url: Url, size: int) -> None:
        self._url = url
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
        for connection in self._idle:
            connection.terminate()

    async def _take(self) -> Connection:
        while self._idle:
            if not (connection := self._idle.pop()).is_closed():
                return connection
        return await connect(self._url)
