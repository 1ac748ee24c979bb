"""The tiers of tastes' names."""

import tomllib
from functools import cache

from bot.content import BUNDLED
from bot.tiers import Tier


def tier_of(name: str) -> Tier:
    return Tier(_tiers().get(name, Tier.CLEAN))


@cache
def _tiers() -> dict[str, str]:
    return tomllib.loads((BUNDLED / "taste" / "tiers.toml").read_text(encoding="utf-8"))
