"""Everything about one member or one server. A test checks these lists against the schema."""

from collections.abc import Collection
from itertools import compress
from typing import Any

from bot.db import meta
from bot.db.database import Database, Transaction, writes
from bot.db.members import MEMBER
from bot.shards import OURS, Shards

# What a table's rows of one member are, where `member = ...` alone would have to scan it.
_THEIRS = {
    "public_ratings": f"AND guild IN (SELECT guild FROM rating_inputs WHERE member = {MEMBER})"
}
OF_MEMBERS = (
    *("public_ratings", "ratings", "rating_inputs", "seen", "posts", "jokes", "submissions"),
    *("headline_votes", "headlines", "headline_consents"),
    *("openmic_rounds", "openmic_entries", "openmic_votes"),
    *("specials_seen", "preferences", "reports", "names", "members"),
)
OF_GUILDS = (
    *("posts", "jokes", "submissions", "headline_votes", "headlines", "reports", "names"),
    *("openmic_rounds", "openmic_entries", "openmic_votes", "openmic_bars", "openmic_schedules"),
    *("headline_consents", "headline_history", "daily_posts", "daily_schedules", "guilds"),
)
PERSONAL = (  # ids, names, what was typed
    *("members", "names", "jokes", "submissions", "reports"),
    *("openmic_rounds", "openmic_entries"),
)


async def rows_about(db: Database, member: str) -> dict[str, list[dict[str, Any]]]:
    """Most tables hold nothing of any one member, and one query finds out which."""
    tests = ", ".join(f"EXISTS (SELECT 1 FROM {_rows_of_member(table)})" for table in OF_MEMBERS)
    (held,) = await db.read(f"SELECT {tests}", member=member)
    rows: dict[str, list[dict[str, Any]]] = {table: [] for table in OF_MEMBERS}
    for table in compress(OF_MEMBERS, held):
        sql = f"SELECT * FROM {_rows_of_member(table)}"
        rows[table] = await db.read_records(sql, member=member)
    return rows


async def all_members(db: Database) -> list[str]:
    return [account for (account,) in await db.read("SELECT account FROM members")]


@writes
async def delete_member(tx: Transaction, member: str) -> bool:
    """False if nothing was stored about them."""
    if not await tx.fetch("SELECT 1 FROM members WHERE account = :member", member=member):
        return False
    wrote = await tx.fetch(f"SELECT 1 FROM jokes WHERE member = {MEMBER} LIMIT 1", member=member)
    for table in OF_MEMBERS:
        await tx.run_slow(f"DELETE FROM {_rows_of_member(table)}", member=member)
    await _note_deletion(tx, jokes=bool(wrote))
    return True


@writes
async def note_present(tx: Transaction, guilds: Collection[int]) -> None:
    await tx.run_many(
        """INSERT INTO guilds (guild) VALUES (:guild)
           ON CONFLICT (guild) DO UPDATE SET left_at = NULL""",
        ({"guild": guild} for guild in guilds),
    )


@writes
async def note_left(tx: Transaction, guilds: Collection[int], now: float) -> None:
    await tx.run_many(
        "UPDATE guilds SET left_at = :now WHERE guild = :guild AND left_at IS NULL",
        ({"guild": guild, "now": now} for guild in guilds),
    )


async def left_at(db: Database, shards: Shards) -> dict[int, float | None]:
    """Every server of these shards that is on record, with when the bot left it, if it has."""
    return dict(
        await db.read(f"SELECT guild, left_at FROM guilds WHERE {OURS}", **shards._asdict())
    )


@writes
async def delete_guild(tx: Transaction, guild: int) -> None:
    """Its ratings must have been cut loose from it."""
    wrote = await tx.fetch("SELECT 1 FROM jokes WHERE guild = :guild LIMIT 1", guild=guild)
    for table in OF_GUILDS:
        await tx.run_slow(f"DELETE FROM {table} WHERE guild = :guild", guild=guild)
    await _note_deletion(tx, jokes=bool(wrote))


async def _note_deletion(tx: Transaction, *, jokes: bool) -> None:
    await meta.count(tx, "deletions")
    await meta.count(tx, "ratings")
    if jokes:
        await meta.next_number(tx, "jokes")


def _rows_of_member(table: str) -> str:
    return f"{table} WHERE member = {MEMBER} {_THEIRS.get(table, '')}"
