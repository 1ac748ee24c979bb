"""How processes that share the database keep out of each other's way.

Each holds advisory locks on one connection: one for every shard, and the leader one more.
PostgreSQL lets go of them when the process dies or falls silent.
"""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from bot.db.database import Database
from bot.db.postgres import blocking
from bot.db.postgres.connection import (
    CONNECT_SECONDS,
    SILENT_SECONDS,
    Connection,
    connect,
    drop_all,
    for_locks,
    outages,
)
from bot.errors import Refusal
from bot.home import Url
from bot.shards import Shards

ANSWER_SECONDS = 4  # without an answer, after which every connection is taken for lost
_RUNNING, _TOTAL, _SHARD, _LEADER = range(0x7469_6600, 0x7469_6604)  # the first of a lock's keys

_OTHER_TOTAL = """
    SELECT objid::INTEGER FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 2 AND classid = $1 AND objid != $2
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""
_TAKEN = """
    SELECT shard FROM generate_series($2::INTEGER, $3) AS shard
    WHERE NOT pg_try_advisory_lock($1, shard)"""
_END_OUR_LAST = """
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE application_name = $1 AND pid != pg_backend_pid()"""
_LEASE = """
    INSERT INTO leases
    SELECT :key, free, now() + make_interval(secs => :seconds)
    FROM generate_series(1, :most) AS free
    WHERE NOT EXISTS (SELECT FROM leases WHERE key = :key AND slot = free AND until > now()) LIMIT 1
    ON CONFLICT (key, slot) DO UPDATE SET until = excluded.until WHERE leases.until <= now()
    RETURNING slot"""


class Membership:
    def __init__(self, url: Url, shards: Shards) -> None:
        self._url, self._shards = url, shards
        self._name = f"tightfive shards {shards.first}-{shards.last} {secrets.token_hex(4)}"
        self._connection: Connection | None = None
        self._leads = False

    async def renew(self) -> bool:
        """Hold the shards, and lead if nobody does. Returns whether this process leads."""
        if self._connection is None or self._connection.is_closed():
            self._leads = False
            self._connection = await connect(self._url, application_name=self._name, **for_locks())
            with outages(self._url, self._connection):
                async with asyncio.timeout(CONNECT_SECONDS):
                    await self._take_shards(self._connection)
        with outages(self._url, self._connection):
            sql = "SELECT $1 OR pg_try_advisory_lock($2, 0)"
            try:
                self._leads = await self._connection.fetchval(
                    sql, self._leads, _LEADER, timeout=ANSWER_SECONDS
                )
            except TimeoutError:
                drop_all()
                raise
        return self._leads

    def close(self) -> None:
        if self._connection:
            self._connection.terminate()

    async def _take_shards(self, connection: Connection) -> None:
        first, last, total = self._shards
        await connection.execute(_END_OUR_LAST, self._name)  # the server may not know it is lost
        if not await connection.fetchval("SELECT pg_try_advisory_lock_shared($1, 0)", _RUNNING):
            raise Refusal(f"{self._url} is being restored or upgraded. Wait until that is done.")
        await connection.execute("SELECT pg_advisory_lock_shared($1, $2)", _TOTAL, total)
        if other := await connection.fetchval(_OTHER_TOTAL, _TOTAL, total):
            raise Refusal(
                f"A process with {_counted(other)} is running on {self._url}, and this one has"
                f" {_counted(total)}, so they would overlap. Stop it first."
            )
        if taken := await connection.fetch(_TAKEN, _SHARD, first, last):
            which = f"shard {taken[0][0]}" if total > 1 else "every shard"
            raise Refusal(
                f"Another process is running {which} on {self._url}, and ranges may not overlap."
                f" If its machine has failed, wait {SILENT_SECONDS} s."
            )


def _counted(total: int) -> str:
    return f"{total} shards in all" if total > 1 else "every shard"


def keep_bots_out(session: blocking.Session, url: Url) -> None:
    """Until the session closes."""
    if not session.value("SELECT pg_try_advisory_lock($1, 0)", _RUNNING):
        raise Refusal(f"A bot is running on {url}. Stop all its processes first.")


@contextmanager
def exclusively(url: Url) -> Iterator[None]:
    with blocking.connect(url) as session:
        keep_bots_out(session, url)
        yield


async def lease(db: Database, key: str, most: int, seconds: float) -> bool:
    """By the server's clock, since the processes' may differ."""
    return bool(await db.look_up(_LEASE, key=key, most=most, seconds=seconds))


async def prune_leases(db: Database) -> None:
    await db.read("DELETE FROM leases WHERE until < now()")
