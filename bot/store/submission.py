"""Members' jokes, while they wait for a manager."""

from typing import NamedTuple

from bot.store.database import Database
from bot.store.joke import StoredJoke, adding


class Submission(NamedTuple):
    id: int
    guild: int
    member: str
    text: str
    category: str | None


async def add(
    db: Database, guild: int, member: str, text: str, category: str | None, at: float
) -> Submission:
    """Ids follow the clock, so that not even a restore gives an old button's id to a new joke."""
    async with db.transaction() as writer:
        (row,) = await writer.execute_fetchall(
            """INSERT INTO submissions
               SELECT max(?, coalesce(max(seq), 0) + 1), ?, ?, ?, ?
               FROM sqlite_sequence WHERE name = 'submissions' RETURNING *""",
            (int(at), guild, member, text, category),
        )
    return Submission(*row)


async def pending(db: Database, guild: int) -> list[Submission]:
    rows = await db.read("SELECT * FROM submissions WHERE guild = ? ORDER BY id", (guild,))
    return [Submission(*row) for row in rows]


async def approved(db: Database, guild: int) -> dict[str, str]:
    """Texts by id, those that the recommender has yet to take in among them."""
    return dict(await db.read("SELECT id, text FROM jokes WHERE guild = ?", (guild,)))


async def close(db: Database, submission: Submission, joke: StoredJoke | None) -> bool:
    """Turn a submission into a joke, or into nothing. False if someone got there first."""
    async with db.transaction() as writer:
        removed = await writer.execute("DELETE FROM submissions WHERE id = ?", (submission.id,))
        if removed.rowcount and joke:
            await writer.execute(*adding(joke))
    return bool(removed.rowcount)
