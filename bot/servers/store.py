"""Servers' settings, daily posts, reports, submissions, boards and members' names."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.db import members, meta
from bot.db.database import Database, Transaction, writes
from bot.db.members import MEMBER
from bot.jokes import store as jokes
from bot.jokes.store import StoredJoke
from bot.shards import OURS, Shards

_STANDING = """
    SELECT s.*,
        (SELECT coalesce(max(slot), 0) FROM daily_posts WHERE guild = s.guild AND slot < :horizon),
        guild IN (SELECT guild FROM daily_posts WHERE message IS NULL)
    FROM daily_schedules s"""
_CLAIM = "guild = :guild AND slot = :slot"
_ITEM = "guild = :guild AND item = :item"


@dataclass(frozen=True)
class Schedule:
    guild: int
    channel: int | None = None
    minute: int = 9 * 60
    zone: str = "UTC"
    headline: bool = False
    xkcd: bool = False
    since: float = 0
    stopped: str | None = None
    recap: bool = False
    role: int | None = None

    @property
    def running(self) -> bool:
        return bool(self.channel and not self.stopped)


class Claim(NamedTuple):
    """A post that is about to be sent, or may have been."""

    guild: int
    slot: float
    channel: int
    anchor: int
    joke: str


class Standing(NamedTuple):
    schedule: Schedule
    last: float  # the slot of its latest post or claim, or 0
    in_doubt: bool  # a claim was never settled


class Report(NamedTuple):
    guild: int
    item: str
    member: str | None
    reason: str
    channel: int
    message: int | None


class Submission(NamedTuple):
    id: int
    guild: int
    member: str
    text: str
    category: str | None
    channel: int | None  # where it was offered


class Tally(NamedTuple):
    joke: str
    raters: int
    total: float


async def settings_revision(db: Database) -> int:
    return await meta.counter(db, "settings")


async def settings_since(db: Database, revision: int, shards: Shards) -> dict[int, str]:
    sql = f"SELECT guild, settings FROM guilds WHERE revision > :revision AND {OURS}"
    return dict(await db.read(sql, revision=revision, **shards._asdict()))


@writes
async def change_settings(tx: Transaction, guild: int, edit: Callable[[str], str]) -> str:
    """Reads and writes the JSON in one transaction, so that changes made at once both stand."""
    rows = await tx.fetch("SELECT settings FROM guilds WHERE guild = :guild", guild=guild)
    settings = edit(rows[0][0] if rows else "{}")
    await tx.run(
        """INSERT INTO guilds (guild, settings, revision) VALUES (:guild, :settings, :revision)
           ON CONFLICT (guild)
           DO UPDATE SET settings = excluded.settings, revision = excluded.revision""",
        revision=await meta.next_number(tx, "settings"),
        guild=guild,
        settings=settings,
    )
    return settings


async def name_of(db: Database, guild: int, member: str) -> str | None:
    sql = f"SELECT name FROM names WHERE guild = :guild AND member = {MEMBER}"
    return next((name for (name,) in await db.look_up(sql, guild=guild, member=member)), None)


@writes
async def save_name(tx: Transaction, guild: int, member: str, name: str) -> None:
    await tx.run(
        """INSERT INTO names VALUES (:member, :guild, :name)
           ON CONFLICT (member, guild) DO UPDATE SET name = excluded.name""",
        member=await members.number(tx, member),
        guild=guild,
        name=name,
    )


async def unnamed(db: Database) -> list[tuple[int, str]]:
    """The server and account of whoever is credited with something and has no name there."""
    return await db.read(
        """SELECT guild, account FROM members JOIN (
               SELECT guild, member FROM jokes WHERE member IS NOT NULL
               UNION SELECT guild, member FROM submissions
               UNION SELECT guild, member FROM headlines WHERE member IS NOT NULL
               EXCEPT SELECT guild, member FROM names) AS credited USING (member)"""
    )


async def standing(db: Database, guild: int, horizon: float) -> Standing:
    """Posts dated past the horizon are left out of `last`."""
    rows = await db.read(f"{_STANDING} WHERE guild = :guild", guild=guild, horizon=horizon)
    return _standing(*rows[0]) if rows else Standing(Schedule(guild), 0, False)


async def standings(db: Database, horizon: float, shards: Shards) -> list[Standing]:
    rows = await db.read(f"{_STANDING} WHERE {OURS}", horizon=horizon, **shards._asdict())
    return [_standing(*row) for row in rows]


@writes
async def change_schedule(
    tx: Transaction, guild: int, edit: Callable[[Schedule], Schedule]
) -> None:
    rows = await tx.fetch(
        "DELETE FROM daily_schedules WHERE guild = :guild RETURNING *", guild=guild
    )
    schedule = edit(Schedule(*rows[0]) if rows else Schedule(guild))
    await tx.run(
        """INSERT INTO daily_schedules
           VALUES (:guild, :channel, :minute, :zone, :headline, :xkcd, :since, :stopped,
                   :recap, :role)""",
        **{key: int(v) if isinstance(v, bool) else v for key, v in vars(schedule).items()},
    )


async def skip_missed_posts(db: Database, now: float) -> None:
    await db.run("UPDATE daily_schedules SET since = :now", now=now)


async def claim(db: Database, claim: Claim) -> None:
    sql = "INSERT INTO daily_posts VALUES (:guild, :slot, :channel, :anchor, :joke, NULL, NULL)"
    await db.run(sql, **claim._asdict())


async def in_doubt(db: Database, guild: int) -> list[Claim]:
    sql = "SELECT * FROM daily_posts WHERE guild = :guild AND message IS NULL"
    return [Claim(*row[:-2]) for row in await db.read(sql, guild=guild)]


async def settle(db: Database, claim: Claim, message: int) -> None:
    sql = f"UPDATE daily_posts SET message = :message, joke = :joke WHERE {_CLAIM}"
    await db.run(sql, **claim._asdict(), message=message)


async def release(db: Database, claim: Claim) -> None:
    await db.run(f"DELETE FROM daily_posts WHERE {_CLAIM}", **claim._asdict())


async def posted(db: Database, guild: int) -> list[str]:
    """The jokes of every daily post in a server and of its recent posts, the longest ago first."""
    rows = await db.read(
        """SELECT joke FROM (
               SELECT joke, message FROM posts WHERE guild = :guild
               UNION ALL
               SELECT joke, message FROM daily_posts WHERE guild = :guild AND message IS NOT NULL
           ) AS posted GROUP BY joke ORDER BY max(message)""",
        guild=guild,
    )
    return [joke for (joke,) in rows]


async def last_daily_joke(db: Database, guild: int) -> str | None:
    sql = """SELECT joke FROM daily_posts WHERE guild = :guild AND message IS NOT NULL
             ORDER BY slot DESC LIMIT 1"""
    return next((joke for (joke,) in await db.look_up(sql, guild=guild)), None)


async def last_comic(db: Database, guild: int) -> int:
    sql = "SELECT max(comic) FROM daily_posts WHERE guild = :guild"
    return (await db.read(sql, guild=guild))[0][0] or 0


async def note_comic(db: Database, claim: Claim, number: int) -> None:
    sql = f"UPDATE daily_posts SET comic = :number WHERE {_CLAIM}"
    await db.run(sql, **claim._asdict(), number=number)


async def recent_tastes(
    db: Database, guild: int, since: float, count: int
) -> list[dict[str, float]]:
    """The public ratings in a server of each of its latest raters."""
    rows = await db.read(
        """SELECT json_group_object(joke, score) FROM public_ratings WHERE guild = :guild
           GROUP BY member HAVING max(at) >= :since ORDER BY max(at) DESC LIMIT :count""",
        guild=guild,
        since=since,
        count=count,
    )
    return [json.loads(ratings) for (ratings,) in rows]


@writes
async def add_report(tx: Transaction, report: Report) -> bool:
    """True if it is the item's first. A member's second report of an item replaces their first."""
    values = report._asdict() | {"member": await members.number(tx, report.member)}
    earlier = await tx.fetch(f"SELECT 1 FROM reports WHERE {_ITEM} LIMIT 1", **values)
    await tx.run(f"DELETE FROM reports WHERE {_ITEM} AND member = :member", **values)
    await tx.run(
        """INSERT INTO reports
           VALUES (:guild, :item, :member, :reason, :channel, :message, :position)""",
        **values,
        position=await meta.next_number(tx, "reports"),
    )
    return not earlier


async def reports_about(db: Database, guild: int, item: str) -> list[Report]:
    """Newest first."""
    rows = await db.read(
        f"""SELECT guild, item, account, reason, channel, message
            FROM reports LEFT JOIN members USING (member) WHERE {_ITEM} ORDER BY position DESC""",
        guild=guild,
        item=item,
    )
    return list(map(Report._make, rows))


async def pending_reports(db: Database, guild: int) -> dict[str, int]:
    """How many reports each item has, most first."""
    sql = """SELECT item, count(*) FROM reports WHERE guild = :guild
             GROUP BY item ORDER BY count(*) DESC, min(position)"""
    return dict(await db.read(sql, guild=guild))


async def close_reports(db: Database, guild: int, item: str) -> None:
    await db.run(f"DELETE FROM reports WHERE {_ITEM}", guild=guild, item=item)


@writes
async def add_submission(
    tx: Transaction,
    guild: int,
    member: str,
    text: str,
    category: str | None,
    channel: int | None,
    at: float,
) -> Submission:
    """Ids follow the clock, so that not even a restore gives an old button's id to a new joke."""
    id = await meta.next_number(tx, "submissions", least=int(at))
    submission = Submission(id, guild, member, text, category, channel)
    await tx.run(
        "INSERT INTO submissions VALUES (:id, :guild, :member, :text, :category, :channel)",
        **submission._asdict() | {"member": await members.number(tx, member)},
    )
    return submission


async def pending_submissions(db: Database, guild: int) -> list[Submission]:
    sql = """SELECT id, guild, account, text, category, channel
             FROM submissions JOIN members USING (member) WHERE guild = :guild ORDER BY id"""
    return list(map(Submission._make, await db.read(sql, guild=guild)))


async def approved(db: Database, guild: int) -> dict[str, str]:
    """Texts by id, those that the recommender has yet to take in among them."""
    return dict(await db.read("SELECT id, text FROM jokes WHERE guild = :guild", guild=guild))


@writes
async def close_submission(
    tx: Transaction, submission: Submission, joke: StoredJoke | None
) -> bool:
    """Turn a submission into a joke, or into nothing. False if someone got there first."""
    removed = await tx.run("DELETE FROM submissions WHERE id = :id", id=submission.id)
    if removed and joke:
        await jokes.put(tx, [joke])
    return bool(removed)


async def tallies(db: Database, guild: int, since: float = 0) -> list[Tally]:
    rows = await db.read(
        """SELECT joke, count(*), sum(score) FROM public_ratings
           WHERE guild = :guild AND at >= :since GROUP BY joke""",
        guild=guild,
        since=since,
    )
    return list(map(Tally._make, rows))


async def ratings_of_own_jokes(db: Database, guild: int, since: float) -> list[Any]:
    """The joke, its author, the rater's number and the score. An author's own do not count."""
    return await db.read(
        """SELECT joke, account, r.member, score FROM public_ratings r
           JOIN jokes j ON j.id = r.joke JOIN members author ON author.member = j.member
           WHERE r.guild = :guild AND at >= :since AND r.member != j.member""",
        guild=guild,
        since=since,
    )


def _standing(*row: Any) -> Standing:
    *schedule, last, in_doubt = row
    return Standing(Schedule(*schedule), last, bool(in_doubt))
