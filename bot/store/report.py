"""Reports, while they wait for a manager."""

from typing import NamedTuple

from bot.store.database import Database


class Report(NamedTuple):
    guild: int
    item: str
    member: str | None
    reason: str
    channel: int
    message: int | None


async def add(db: Database, report: Report) -> bool:
    """True if it is the item's first. A member's second report of an item replaces their first."""
    async with db.transaction() as writer:
        earlier = await writer.execute_fetchall(
            "SELECT 1 FROM reports WHERE guild = ? AND item = ? LIMIT 1", report[:2]
        )
        await writer.execute("REPLACE INTO reports VALUES (?, ?, ?, ?, ?, ?)", report)
    return not earlier


async def about(db: Database, guild: int, item: str) -> list[Report]:
    """Newest first."""
    rows = await db.read(
        "SELECT * FROM reports WHERE guild = ? AND item = ? ORDER BY rowid DESC", (guild, item)
    )
    return [Report(*row) for row in rows]


async def pending(db: Database, guild: int) -> dict[str, int]:
    """How many reports each item has, most first."""
    return dict(
        await db.read(
            """SELECT item, count(*) FROM reports WHERE guild = ?
               GROUP BY item ORDER BY count(*) DESC, min(rowid)""",
            (guild,),
        )
    )


async def headline(db: Database, guild: int, id: str) -> str | None:
    rows = await db.read("SELECT text FROM headlines WHERE guild = ? AND id = ?", (guild, id))
    return rows[0][0] if rows else None


async def close(db: Database, guild: int, item: str) -> None:
    await db.write(("DELETE FROM reports WHERE guild = ? AND item = ?", (guild, item)))
