"""A server's ratings, added up."""

from typing import NamedTuple

from bot.store.database import Database


class Tally(NamedTuple):
    joke: str
    raters: int
    total: float


async def tallies(db: Database, guild: int, since: float, fewest: int) -> list[Tally]:
    rows = await db.read(
        """SELECT joke, count(*), sum(score) FROM ratings WHERE guild = ? AND at >= ?
           GROUP BY joke HAVING count(*) >= ?""",
        (guild, since, fewest),
    )
    return [Tally(*row) for row in rows]
