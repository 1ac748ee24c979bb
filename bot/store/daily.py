"""Each server's daily schedule, and the posts made or begun under it."""

from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

from bot.store.database import Database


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


_STANDING = """
    SELECT *,
        (SELECT coalesce(max(slot), 0) FROM daily_posts WHERE guild = s.guild AND slot < :horizon),
        guild IN (SELECT guild FROM daily_posts WHERE message IS NULL)
    FROM daily_schedules s"""


async def standing(db: Database, guild: int, horizon: float) -> Standing:
    """Posts dated past the horizon are left out of `last`."""
    rows = await db.read(f"{_STANDING} WHERE guild = :guild", {"guild": guild, "horizon": horizon})
    return _standing(*rows[0]) if rows else Standing(Schedule(guild), 0, False)


async def standings(db: Database, horizon: float) -> list[Standing]:
    return [_standing(*row) for row in await db.read(_STANDING, {"horizon": horizon})]


async def save(db: Database, schedule: Schedule) -> None:
    sql = "REPLACE INTO daily_schedules VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    await db.write((sql, astuple(schedule)))


async def claim(db: Database, claim: Claim) -> None:
    await db.write(("INSERT INTO daily_posts VALUES (?, ?, ?, ?, ?, NULL, NULL)", claim))


async def in_doubt(db: Database, guild: int) -> list[Claim]:
    rows = await db.read("SELECT * FROM daily_posts WHERE guild = ? AND message IS NULL", (guild,))
    return [Claim(*row[:-2]) for row in rows]


async def settle(db: Database, claim: Claim, message: int) -> None:
    sql = "UPDATE daily_posts SET message = ?, joke = ? WHERE guild = ? AND slot = ?"
    await db.write((sql, (message, claim.joke, claim.guild, claim.slot)))


async def release(db: Database, claim: Claim) -> None:
    await db.write(("DELETE FROM daily_posts WHERE guild = ? AND slot = ?", claim[:2]))


async def posted(db: Database, guild: int) -> list[str]:
    """Every joke that has been posted in a server, the longest ago first."""
    rows = await db.read(
        "SELECT joke FROM posts WHERE guild = ? GROUP BY joke ORDER BY max(message)", (guild,)
    )
    return [joke for (joke,) in rows]


async def last_comic(db: Database, guild: int) -> int:
    ((number,),) = await db.read("SELECT max(comic) FROM daily_posts WHERE guild = ?", (guild,))
    return number or 0


async def note_comic(db: Database, claim: Claim, number: int) -> None:
    sql = "UPDATE daily_posts SET comic = ? WHERE guild = ? AND slot = ?"
    await db.write((sql, (number, claim.guild, claim.slot)))


async def recent_raters(db: Database, guild: int, since: float, count: int) -> list[str]:
    rows = await db.read(
        """SELECT member FROM ratings WHERE guild = ? AND at >= ?
           GROUP BY member ORDER BY max(at) DESC LIMIT ?""",
        (guild, since, count),
    )
    return [member for (member,) in rows]


def _standing(*row: Any) -> Standing:
    *schedule, last, in_doubt = row
    return Standing(Schedule(*schedule), last, bool(in_doubt))
