"""Content tiers, and the one rule for what a place may show."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Tier(StrEnum):
    CLEAN = "clean"
    EDGY = "edgy"
    ADULT = "adult"
    NEVER = "never"

    def admits(self, item: "Tier") -> bool:
        """Whether a place at this tier may show an item of that one."""
        return item is not Tier.NEVER and _RANK[item] <= _RANK[self]


_RANK = {tier: rank for rank, tier in enumerate(Tier)}


@dataclass(frozen=True)
class Place:
    """Where something is about to be shown. The default is a terminal or a DM."""

    tier: Tier = Tier.CLEAN
    guild: int | None = None
    channel: int | None = None
    overrides: Mapping[str, Tier] = field(default_factory=dict)  # the server's own tiers, by item

    def shows(self, item: str, tier: Tier) -> bool:
        """Whether an item, such as `jester:50` or `xkcd:327`, labelled `tier` may be shown here."""
        return tier is not Tier.NEVER and self.tier.admits(self.overrides.get(item, tier))
