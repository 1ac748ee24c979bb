"""An operator's own jokes, which a later import may change, and which they may remove."""

import json
from collections.abc import Sequence

from bot.store.database import Statement
from bot.tiers import Tier


def revising(
    id: str, text: str, tier: Tier, categories: Sequence[str], twin: str | None
) -> Statement:
    return (
        """INSERT INTO jokes (id, text, tier, categories, twin) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET text = excluded.text, tier = excluded.tier,
               categories = excluded.categories, twin = excluded.twin""",
        (id, text, tier, json.dumps(categories), twin),
    )


def removing(ids: Sequence[str]) -> list[Statement]:
    """A joke that anyone has met keeps its row, with no tier, so that its id stays its own."""
    named, values = "id IN (SELECT value FROM json_each(?))", (json.dumps(ids),)
    met = "SELECT joke FROM seen UNION SELECT joke FROM posts"
    return [
        (f"UPDATE jokes SET tier = NULL, twin = NULL WHERE {named}", values),
        (f"DELETE FROM jokes WHERE {named} AND id NOT IN ({met})", values),
    ]
