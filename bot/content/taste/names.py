"""Where a taste may be named, and how it reads in a sentence."""

import tomllib
from functools import cache
from typing import Any

from bot.content import BUNDLED
from bot.tiers import Tier


def tier_of(name: str) -> Tier:
    return Tier(_bundled()["tiers"].get(name, Tier.CLEAN))


def phrase(name: str) -> str:
    return f"jokes about {name}" if name in _bundled()["subjects"] else name


@cache
def _bundled() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "taste" / "names.toml").read_text(encoding="utf-8"))
