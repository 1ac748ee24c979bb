"""An operator's own jokes, which a later import may change."""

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
