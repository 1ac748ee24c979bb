"""Rounds, entries and votes. Each write checks the round's stage in its own transaction."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bot.db import members, meta
from bot.db.database import Database, Transaction, writes
from bot.db.members import MEMBER
from bot.openmic.rounds import (
    BOT,
    MOST_ENTRIES,
    SECONDS,
    DailyRound,
    Entry,
    Kind,
    Length,
    Player,
    Prompt,
    Round,
    Stage,
)
from bot.shards import OURS, Shards
from bot.tiers import Tier

REDRAW_SECONDS = 3  # entries and votes that come this close together share one edit
Votes = Sequence[tuple[int, int, int]]  # voter's number, entry, vote
Authors = Mapping[int, int | None]  # their numbers, by entry
Ranking = Callable[[Authors, Votes], Mapping[int, int]]  # places, by entry

_ROUNDS = """SELECT id, guild, channel, length, kind, prompt, tier, name, stage, deadline, turnout,
                    due, message, shown, anchor FROM openmic_rounds"""
_RUNNING = "stage IN ('writing', 'voting')"
_ENTRIES = """SELECT id, round, guild, account, name, handle, text, tier, removed, place
              FROM openmic_entries LEFT JOIN members USING (member)"""
_VOTES = "SELECT member, entry, vote FROM openmic_votes WHERE round = :id AND vote IS NOT NULL"


async def round_of(db: Database, id: int) -> Round | None:
    return next(map(_round, await db.look_up(f"{_ROUNDS} WHERE id = :id", id=id)), None)


async def running_in(db: Database, channel: int) -> list[Round]:
    sql = f"{_ROUNDS} WHERE channel = :channel AND {_RUNNING} ORDER BY length DESC"
    return list(map(_round, await db.look_up(sql, channel=channel)))


async def due(db: Database, now: float, shards: Shards) -> list[tuple[int, int]]:
    """Each one's id and server."""
    sql = f"SELECT id, guild FROM openmic_rounds WHERE due <= :now AND {OURS}"
    return await db.read(sql, now=now, **shards._asdict())


async def any_unfinished(db: Database) -> bool:
    return bool(await db.look_up("SELECT 1 FROM openmic_rounds WHERE due IS NOT NULL LIMIT 1"))


async def past_prompts(db: Database, guild: int) -> list[tuple[str, int]]:
    """Each one's kind and key, oldest first."""
    sql = "SELECT kind, prompt_key FROM openmic_rounds WHERE guild = :guild ORDER BY id"
    return await db.read(sql, guild=guild)


@writes
async def open_round(
    tx: Transaction,
    guild: int,
    channel: int,
    length: Length,
    prompt: Prompt,
    author: Player,
    entry: int,
    message: int | None,
    now: float,
) -> int | None:
    """None if the channel has one of this length. One with no message yet is the daily round."""
    sql = (
        f"SELECT 1 FROM openmic_rounds WHERE channel = :channel AND length = :length AND {_RUNNING}"
    )
    if await tx.fetch(sql, channel=channel, length=length):
        return None
    id = await meta.next_number(tx, "openmic")
    await tx.run(
        """INSERT INTO openmic_rounds (id, guild, channel, length, kind, prompt, prompt_key, tier,
                                       member, name, stage, deadline, due, message)
           VALUES (:id, :guild, :channel, :length, :kind, :text, :key, :tier,
                   :member, :name, 'writing', :deadline, :due, :message)""",
        **prompt._asdict(),
        id=id,
        guild=guild,
        channel=channel,
        length=length,
        member=await members.number(tx, author.member),
        name=author.name,
        deadline=now + SECONDS[length][Stage.WRITING],
        due=now + REDRAW_SECONDS if message else now,
        message=message,
    )
    if prompt.answer:
        await _save_entry(tx, Entry(entry, id, guild, BOT, prompt.answer, prompt.tier), now)
    if not message:
        sql = "UPDATE openmic_schedules SET since = :now WHERE guild = :guild"
        await tx.run(sql, guild=guild, now=now)
    return id


@writes
async def advance(tx: Transaction, round: Round, rank: Ranking, now: float) -> None:
    """On to the next stage, unless it has moved since it was read."""
    if not await _is_at(tx, round.id, round.stage):
        return
    sql = "SELECT id, member FROM openmic_entries WHERE round = :id AND removed = 0"
    authors = dict(await tx.fetch(sql, id=round.id))
    stage, deadline, votes = Stage.OVER, now, await tx.fetch(_VOTES, id=round.id)
    if not any(authors.values()):
        stage = Stage.EMPTY
    elif round.stage is Stage.WRITING and len(authors) > 1:
        stage, deadline = Stage.VOTING, now + SECONDS[round.length][Stage.VOTING]
    else:
        places = rank(authors, votes)
        await tx.run_many(
            "UPDATE openmic_entries SET place = :place, at = :now WHERE id = :id",
            ({"id": id, "place": places.get(id), "now": now} for id in authors),
        )
    await tx.run(
        """UPDATE openmic_rounds
           SET stage = :stage, deadline = :deadline, turnout = :turnout, due = :now
           WHERE id = :id""",
        id=round.id,
        stage=stage,
        deadline=deadline,
        turnout=len({voter for voter, _, _ in votes}),
        now=now,
    )


async def cancel(db: Database, id: int, now: float) -> None:
    sql = f"UPDATE openmic_rounds SET stage = 'cancelled', due = :now WHERE id = :id AND {_RUNNING}"
    await db.run(sql, id=id, now=now)


async def set_due(db: Database, round: Round, due: float | None) -> None:
    """Unless something has made it due since it was read."""
    sql = "UPDATE openmic_rounds SET due = :due WHERE id = :id AND stage = :stage AND due = :was"
    await db.run(sql, id=round.id, stage=round.stage, was=round.due, due=due)


@writes
async def redraw(tx: Transaction, id: int, now: float) -> None:
    await _redraw(tx, id, now)


async def save_message(db: Database, round: Round) -> None:
    await db.run(
        """UPDATE openmic_rounds
           SET channel = :channel, message = :message, shown = :shown, anchor = :anchor
           WHERE id = :id""",
        **vars(round),
    )


async def entries(db: Database, round: int) -> list[Entry]:
    sql = f"{_ENTRIES} WHERE round = :round ORDER BY id"
    return list(map(_entry, await db.read(sql, round=round)))


async def entry(db: Database, id: int) -> Entry | None:
    return next(map(_entry, await db.look_up(f"{_ENTRIES} WHERE id = :id", id=id)), None)


async def entry_by(db: Database, round: int, member: str) -> Entry | None:
    sql = f"{_ENTRIES} WHERE round = :round AND member = {MEMBER}"
    return next(map(_entry, await db.look_up(sql, round=round, member=member)), None)


@writes
async def enter(tx: Transaction, entry: Entry, now: float) -> str | None:
    """Add or change a member's line, or with no text withdraw it. Returns what prevented that."""
    if not await _is_at(tx, entry.round, Stage.WRITING):
        return "late"
    where = {"round": entry.round, "member": entry.author.member}
    sql = f"""SELECT text, member FROM openmic_entries WHERE round = :round AND removed = 0
              AND (member IS NULL OR member <> coalesce({MEMBER}, 0))"""
    others = await tx.fetch(sql, **where)
    if sum(bool(member) for _, member in others) >= MOST_ENTRIES:
        return "full"
    if entry.text.casefold() in (text.casefold() for text, _ in others):
        return "taken"
    if entry.text:
        await _save_entry(tx, entry, now)
    else:
        sql = f"""DELETE FROM openmic_entries
                  WHERE round = :round AND member = {MEMBER} AND removed = 0"""
        await tx.run(sql, **where)
    await _redraw(tx, entry.round, now)
    return None


@writes
async def remove(tx: Transaction, entry: Entry, now: float) -> None:
    """If it had a place, those behind it move up."""
    sql = "SELECT place FROM openmic_entries WHERE id = :id"
    for (place,) in await tx.fetch(sql, id=entry.id):
        sql = "UPDATE openmic_entries SET place = place - 1 WHERE round = :round AND place > :place"
        await tx.run(sql, round=entry.round, place=place)
    await tx.run("UPDATE openmic_entries SET removed = 1, place = NULL WHERE id = :id", id=entry.id)
    await _redraw(tx, entry.round, now)


async def votes(db: Database, round: int) -> Votes:
    return await db.read(_VOTES, id=round)


async def read_by(db: Database, round: int, member: str) -> set[int]:
    sql = f"SELECT entry FROM openmic_votes WHERE round = :round AND member = {MEMBER}"
    return {id for (id,) in await db.look_up(sql, round=round, member=member)}


async def reports(db: Database, round: int) -> dict[int, int]:
    """How many, by entry."""
    sql = """SELECT entry, count(*) FROM openmic_votes WHERE round = :round AND vote IS NULL
             GROUP BY entry"""
    return dict(await db.read(sql, round=round))


@writes
async def dismiss_reports(tx: Transaction, entry: Entry, now: float) -> None:
    sql = "DELETE FROM openmic_votes WHERE round = :round AND entry = :id AND vote IS NULL"
    await tx.run(sql, round=entry.round, id=entry.id)
    await _redraw(tx, entry.round, now)


@writes
async def vote(tx: Transaction, entry: Entry, member: str, vote: int | None, now: float) -> bool:
    """False if it came too late. With None it is a report, which never does."""
    if vote is not None and not await _is_at(tx, entry.round, Stage.VOTING):
        return False
    await tx.run(
        """INSERT INTO openmic_votes VALUES (:round, :member, :id, :guild, :vote, :now)
           ON CONFLICT (round, member, entry) DO UPDATE SET vote = excluded.vote""",
        **vars(entry),
        member=await members.number(tx, member),
        vote=vote,
        now=now,
    )
    await _redraw(tx, entry.round, now)
    return True


async def wins(db: Database, guild: int, since: float) -> list[tuple[str, str]]:
    """A member and their name for each, oldest first."""
    sql = """SELECT account, name FROM openmic_entries JOIN members USING (member)
             WHERE guild = :guild AND place = 1 AND at >= :since ORDER BY at"""
    return await db.read(sql, guild=guild, since=since)


@writes
async def sweep(tx: Transaction, before: float) -> None:
    for sql in (
        "DELETE FROM openmic_votes WHERE at < :before",
        "DELETE FROM openmic_entries WHERE at < :before AND coalesce(place, 0) <> 1",
    ):
        spared = "AND round NOT IN (SELECT id FROM openmic_rounds WHERE due IS NOT NULL)"
        await tx.run_many(f"{sql} {spared}", [{"before": before}])


async def is_barred(db: Database, guild: int, member: str) -> bool:
    sql = "SELECT 1 FROM openmic_bars WHERE guild = :guild AND digest = :digest"
    return bool(await db.look_up(sql, guild=guild, digest=_digest(guild, member)))


async def barred(db: Database, guild: int) -> dict[str, str | None]:
    """Their names, by digest. A member who has deleted their data has none."""
    bars = await db.read("SELECT digest FROM openmic_bars WHERE guild = :guild", guild=guild)
    sql = "SELECT account, name FROM names JOIN members USING (member) WHERE guild = :guild"
    names = {_digest(guild, member): name for member, name in await db.read(sql, guild=guild)}
    return {digest: names.get(digest) for (digest,) in bars}


async def bar(db: Database, guild: int, member: str) -> None:
    sql = "INSERT INTO openmic_bars VALUES (:guild, :digest) ON CONFLICT DO NOTHING"
    await db.run(sql, guild=guild, digest=_digest(guild, member))


async def unbar(db: Database, guild: int, digest: str) -> None:
    sql = "DELETE FROM openmic_bars WHERE guild = :guild AND digest = :digest"
    await db.run(sql, guild=guild, digest=digest)


def _digest(guild: int, member: str) -> str:
    """A bar is kept under this, so that deleting one's data does not lift it."""
    return hashlib.sha256(f"{guild}:{member}".encode()).hexdigest()


async def schedules(db: Database, shards: Shards) -> list[DailyRound]:
    rows = await db.read(f"SELECT * FROM openmic_schedules WHERE {OURS}", **shards._asdict())
    return list(map(DailyRound._make, rows))


async def schedule_of(db: Database, guild: int) -> DailyRound | None:
    rows = await db.look_up("SELECT * FROM openmic_schedules WHERE guild = :guild", guild=guild)
    return next(map(DailyRound._make, rows), None)


@writes
async def schedule(tx: Transaction, guild: int, daily: DailyRound | None) -> None:
    await tx.run("DELETE FROM openmic_schedules WHERE guild = :guild", guild=guild)
    if daily:
        sql = (
            "INSERT INTO openmic_schedules VALUES (:guild, :channel, :minute, :zone, :kind, :since)"
        )
        await tx.run(sql, **daily._asdict())


async def _is_at(tx: Transaction, id: int, stage: Stage) -> bool:
    """An update, so that on PostgreSQL it holds the round until the transaction ends."""
    sql = "UPDATE openmic_rounds SET stage = stage WHERE id = :id AND stage = :stage"
    return bool(await tx.run(sql, id=id, stage=stage))


async def _redraw(tx: Transaction, id: int, now: float) -> None:
    sql = "UPDATE openmic_rounds SET due = :soon WHERE id = :id AND (due IS NULL OR due > :soon)"
    await tx.run(sql, id=id, soon=now + REDRAW_SECONDS)


async def _save_entry(tx: Transaction, entry: Entry, now: float) -> None:
    await tx.run(
        """INSERT INTO openmic_entries (id, round, guild, member, name, handle, text, tier, at)
           VALUES (:id, :round, :guild, :member, :name, :username, :text, :tier, :now)
           ON CONFLICT (round, member) DO UPDATE SET text = excluded.text, tier = excluded.tier""",
        **vars(entry),
        member=await members.number(tx, entry.author.member),
        name=entry.author.name,
        username=entry.author.username,
        now=now,
    )


def _round(row: Any) -> Round:
    id, guild, channel, length, kind, prompt, tier, host, stage, *rest = row
    return Round(
        id,
        guild,
        channel,
        Length(length),
        Kind(kind),
        prompt,
        Tier(tier),
        host,
        Stage(stage),
        *rest,
    )


def _entry(row: Any) -> Entry:
    id, round, guild, member, name, username, text, tier, removed, place = row
    author = Player(member, name, username)
    return Entry(id, round, guild, author, text, Tier(tier), bool(removed), place)
