"""Single values that the bot keeps between runs, and counters of what has changed."""

import json
import random
from typing import Any

from bot.db.database import Database, Transaction

STRIPES = 64


async def get(db: Database, key: str) -> Any:
    rows = await db.look_up("SELECT value FROM meta WHERE key = :key", key=key)
    return json.loads(rows[0][0]) if rows else None


async def put(db: Database, key: str, value: object) -> None:
    await db.run(
        """INSERT INTO meta VALUES (:key, :value)
           ON CONFLICT (key) DO UPDATE SET value = excluded.value""",
        key=key,
        value=json.dumps(value),
    )


async def counter(db: Database, name: str) -> int:
    sql = "SELECT coalesce(sum(value), 0) FROM counters WHERE name = :name"
    return int((await db.look_up(sql, name=name))[0][0])


async def count(tx: Transaction, name: str, changes: int = 1) -> None:
    """Add to a counter, in a stripe that another process is unlikely to be changing."""
    await tx.run(
        """INSERT INTO counters VALUES (:name, :stripe, :changes)
           ON CONFLICT (name, stripe) DO UPDATE SET value = counters.value + excluded.value""",
        name=name,
        stripe=random.randrange(STRIPES),
        changes=changes,
    )


async def next_number(tx: Transaction, name: str, how_many: int = 1, *, least: int = 1) -> int:
    """The first of some numbers that have not been given out before. This moves the counter too."""
    sql = "SELECT value FROM counters WHERE name = :name AND stripe = 0"
    first = max([least, *(int(last) + 1 for (last,) in await tx.fetch(sql, name=name))])
    await tx.run(
        """INSERT INTO counters VALUES (:name, 0, :last)
           ON CONFLICT (name, stripe) DO UPDATE SET value = excluded.value""",
        name=name,
        last=first + how_many - 1,
    )
    return first
