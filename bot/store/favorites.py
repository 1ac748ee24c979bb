"""Where a member's ratings were given."""

from bot.store.database import Database


async def rated_in(db: Database, member: str, joke: str) -> int | None:
    rows = await db.read("SELECT guild FROM ratings WHERE member = ? AND joke = ?", (member, joke))
    return rows[0][0] if rows else None
