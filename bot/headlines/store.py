"""Imported lines, posted headlines, their votes, and who lets friends star them."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from bot.db import members, meta
from bot.db.database import Database, Transaction, stream, writes
from bot.db.members import MEMBER
from bot.home import Address

_UP, _DOWN = "count(*) FILTER (WHERE vote > 0)", "count(*) FILTER (WHERE vote < 0)"


class Tally(NamedTuple):
    up: int
    down: int


class Voted(NamedTuple):
    id: int
    text: str
    member: str | None  # who stars in it
    up: int
    down: int
    name: str = ""  # that member's, as they typed it


async def corpus_version(db: Database) -> int:
    return await meta.counter(db, "headline_lines")


async def line_keys(db: Database) -> set[int]:
    return {key for (key,) in await db.read("SELECT key FROM headline_lines")}


async def count_lines(db: Database) -> int:
    ((count,),) = await db.read("SELECT count(*) FROM headline_lines")
    return int(count)


def lines(database: Address) -> list[str]:
    return [text for (text,) in stream(database, "SELECT text FROM headline_lines ORDER BY key")]


def rejected_hashes(database: Address) -> list[bytes]:
    return [packed for (packed,) in stream(database, "SELECT hashes FROM headline_hashes")]


@writes
async def add_lines(tx: Transaction, kept: Mapping[int, str], hashes: Mapping[int, bytes]) -> None:
    before = await _count_rows(tx)
    for table, rows in (("headline_lines", kept), ("headline_hashes", hashes)):
        await tx.run_many(
            f"INSERT INTO {table} VALUES (:key, :value) ON CONFLICT DO NOTHING",
            ({"key": key, "value": value} for key, value in rows.items()),
        )
    await meta.count(tx, "headline_lines", await _count_rows(tx) - before)


@writes
async def remove_lines(tx: Transaction, keys: Collection[int] | None) -> None:
    """None removes them all."""
    before = await _count_rows(tx)
    for table in ("headline_lines", "headline_hashes"):
        if keys is None:
            await tx.run_many(f"DELETE FROM {table}", [{}])
        else:
            await tx.run_many(f"DELETE FROM {table} WHERE key = :key", ({"key": k} for k in keys))
    await meta.count(tx, "headline_lines", before - await _count_rows(tx))


async def _count_rows(tx: Transaction) -> int:
    sql = "SELECT (SELECT count(*) FROM headline_lines) + (SELECT count(*) FROM headline_hashes)"
    return int((await tx.fetch(sql))[0][0])


@writes
async def add(
    tx: Transaction,
    id: int,
    guild: int,
    member: str | None,
    text: str,
    at: float,
    *,
    by_friend: bool = False,
) -> None:
    await tx.run(
        """INSERT INTO headlines VALUES (:id, :guild, :member, :text, :at, :by_friend)
           ON CONFLICT DO NOTHING""",
        id=id,
        guild=guild,
        member=await members.number(tx, member),
        text=text,
        at=at,
        by_friend=int(by_friend),
    )


async def text_of(db: Database, guild: int, id: int) -> str | None:
    sql = "SELECT text FROM headlines WHERE guild = :guild AND id = :id"
    return next((text for (text,) in await db.look_up(sql, guild=guild, id=id)), None)


async def heard(db: Database, guild: int) -> bytes:
    rows = await db.look_up("SELECT heard FROM headline_history WHERE guild = :guild", guild=guild)
    return bytes(rows[0][0]) if rows else b""


@writes
async def save_heard(tx: Transaction, guild: int, heard: bytes) -> None:
    await tx.run(
        """INSERT INTO headline_history VALUES (:guild, :heard)
           ON CONFLICT (guild) DO UPDATE SET heard = excluded.heard""",
        guild=guild,
        heard=heard,
    )


@writes
async def vote(
    tx: Transaction, id: int, guild: int, member: str, vote: int, at: float
) -> Tally | None:
    """Cast a vote, or withdraw it if it stands already. None if the server has no such headline."""
    sql = "SELECT 1 FROM headlines WHERE id = :id AND guild = :guild"
    if not await tx.fetch(sql, id=id, guild=guild):
        return None
    key = {"id": id, "member": await members.number(tx, member)}
    sql = "DELETE FROM headline_votes WHERE headline = :id AND member = :member RETURNING vote"
    if [earlier for (earlier,) in await tx.fetch(sql, **key)] != [vote]:
        sql = "INSERT INTO headline_votes VALUES (:id, :member, :guild, :vote, :at)"
        await tx.run(sql, **key, guild=guild, vote=vote, at=at)
    (counts,) = await tx.fetch(
        f"SELECT {_UP}, {_DOWN} FROM headline_votes WHERE headline = :id", id=id
    )
    return Tally(*counts)


async def tallies(db: Database, guild: int, limit: int) -> list[tuple[str, int, int]]:
    """A server's latest headlines with their votes, taking those with any vote first."""
    return await db.read(
        f"""SELECT h.text, {_UP}, {_DOWN}
            FROM headlines h LEFT JOIN headline_votes v ON v.headline = h.id
            WHERE h.guild = :guild GROUP BY h.id
            ORDER BY count(vote) > 0 DESC, h.at DESC LIMIT :limit""",
        guild=guild,
        limit=limit,
    )


async def liked(db: Database, guild: int, since: float) -> list[Voted]:
    """Headlines with more votes for than against since then, best first."""
    rows = await db.read(
        f"""SELECT h.id, h.text, star.account, {_UP}, {_DOWN}
            FROM headline_votes v JOIN headlines h ON h.id = v.headline
            LEFT JOIN members star ON star.member = h.member
            WHERE v.guild = :guild AND v.at >= :since
            GROUP BY h.id, star.account HAVING sum(vote) > 0
            ORDER BY sum(vote) DESC, {_UP} DESC, h.at DESC""",
        guild=guild,
        since=since,
    )
    return [Voted(*row) for row in rows]


async def allows_friends(db: Database, guild: int, member: str) -> bool:
    sql = f"SELECT 1 FROM headline_consents WHERE guild = :guild AND member = {MEMBER}"
    return bool(await db.look_up(sql, guild=guild, member=member))


@writes
async def allow_friends(tx: Transaction, guild: int, member: str) -> None:
    sql = "INSERT INTO headline_consents VALUES (:member, :guild) ON CONFLICT DO NOTHING"
    await tx.run(sql, guild=guild, member=await members.number(tx, member))


@writes
async def disallow_friends(tx: Transaction, guild: int, member: str) -> None:
    """The headlines that friends made of the member go too."""
    theirs = f"guild = :guild AND member = {MEMBER}"
    await tx.run(f"DELETE FROM headline_consents WHERE {theirs}", guild=guild, member=member)
    await tx.run(
        f"DELETE FROM headlines WHERE {theirs} AND by_friend = 1", guild=guild, member=member
    )
