"""Content tiers, and the one rule for what a place may show."""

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


def ceiling(chosen: Tier, *, age_restricted: bool) -> Tier:
    """The tier in force where a manager chose `chosen`: adult needs an age-restricted channel."""
    return Tier.EDGY if chosen is Tier.ADULT and not age_restricted else chosen
