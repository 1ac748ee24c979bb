"""What tastes need to know of the ratings."""

import json
from collections.abc import Sequence

from bot.db.database import Database


async def count_ratings(db: Database) -> int:
    ((count,),) = await db.read("SELECT count(*) FROM ratings")
    return int(count)


async def raters(db: Database, guild: int, least: int) -> list[str]:
    """Members with at least so many public ratings in a server, in the order they got there."""
    rows = await db.read(
        """SELECT account FROM (
               SELECT member, at, row_number() OVER (PARTITION BY member ORDER BY at) AS nth
               FROM public_ratings WHERE guild = :guild) AS numbered
           JOIN members USING (member) WHERE nth = :least ORDER BY at, account""",
        guild=guild,
        least=least,
    )
    return [member for (member,) in rows]


async def ratings_in(db: Database, guild: int, members: Sequence[str]) -> list[dict[str, float]]:
    """What each of these members has rated in public in a server."""
    sql = """SELECT account, json_group_object(joke, score)
             FROM public_ratings JOIN members USING (member)
             WHERE guild = :guild GROUP BY account"""
    ratings = dict(await db.read(sql, guild=guild))
    return [json.loads(ratings.get(member, "{}")) for member in members]
