"""What text is fit for a tier: word lists and a fitted screen, for every feature."""

import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from bot.tiers import Tier, strictest
from models.screen import Screen
from models.search.embedder import Embedder
from models.words import WordList

Kind = Literal[
    "slur", "abuse", "minor", "strong", "sex", "frank", "mild", "crude", "suggestive", "dark"
]
KINDS: dict[Tier, tuple[Kind, ...]] = {  # strictest first
    Tier.NEVER: ("slur", "abuse"),
    Tier.ADULT: ("strong", "sex", "frank"),
    Tier.EDGY: ("mild", "crude", "suggestive", "dark"),
}
WORDS = Path(__file__).parent / "data" / "words.toml"
SCREEN = WORDS.with_name("screen.npz")

# Fitted numbers cannot prove a slur, so only a listed word makes a text `never`.
_BY_LEVEL = (Tier.CLEAN, Tier.EDGY, Tier.ADULT)


@cache
def word_list(*kinds: Kind) -> WordList:
    lists = {
        kind: [" ".join(entry.split()) for entry in entries.split(",")]
        for kind, entries in tomllib.loads(WORDS.read_text(encoding="utf-8")).items()
    }
    return WordList((entry for kind in kinds for entry in lists[kind]), lists["harmless"])


def one_line(typed: str) -> str:
    """Without control characters or padding."""
    letters = unicodedata.normalize("NFC", typed)
    kept = "".join(c for c in letters if c.isspace() or unicodedata.category(c) != "Cc")
    return " ".join(kept.split())


def listed_tier(text: str) -> Tier:
    """The tier of the strongest listed word in a text."""
    found = (tier for tier, kinds in KINDS.items() if word_list(*kinds).found_in(text))
    tier = next(found, Tier.CLEAN)
    if tier is Tier.ADULT and word_list("sex").found_in(text) and word_list("minor").found_in(text):
        return Tier.NEVER
    return tier


def tier_of(texts: Sequence[str], embedder: Embedder | None) -> list[Tier]:
    """The tier of each of other people's texts. This blocks for a few milliseconds a text.

    About one harmless text in ten is stopped too, so a person should be able to overrule it.
    """
    vectors = embedder.embed(texts) if embedder else [None] * len(texts)
    return [
        strictest(listed_tier(text), _BY_LEVEL[_screen().level(text, vector)])
        for text, vector in zip(texts, vectors, strict=True)
    ]


@cache
def _screen() -> Screen:
    with np.load(SCREEN) as saved:
        return Screen(**{name: saved[name].astype(np.float32) for name in saved})
