"""The files that ship with the package: tiers, nicknames, and the fitted classifiers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bot.screening import listed_tier
from bot.tiers import Tier
from models.comics.classifiers import TierClassifier, TopicModel, Vocabulary
from models.comics.comic import Page
from models.words import WordList

DATA = Path(__file__).parent / "data"
TIERS, NICKNAMES = DATA / "tiers.tsv", DATA / "nicknames.tsv"
INDEX, CLASSIFIERS = DATA / "index.npz", DATA / "classifiers.npz"

BY_SEVERITY = list(Tier)

# The labels call a comic with these clean, so the shared lists must not hold a new one back.
_OFFICE_OATHS = WordList(["hell", "crap", "crappy", "damn", "damned", "dammit", "damnit"])


class Tiers(NamedTuple):
    drawing: Tier
    alt: Tier


@cache
def tiers() -> dict[int, Tiers]:
    return {num: Tiers(*map(Tier, cells)) for num, cells in read_numbered(TIERS).items()}


@cache
def nicknames() -> dict[int, list[str]]:
    return {num: names.split("; ") for num, (names,) in read_numbered(NICKNAMES).items()}


def read_table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def read_numbered(path: Path) -> dict[int, list[str]]:
    return {int(num): cells for num, *cells in read_table(path)}


@dataclass(frozen=True)
class Classifiers:
    """A `vector` is all zeros without the embedding model, and then words decide alone."""

    vocabulary: Vocabulary
    topics: TopicModel
    tier_by_meaning: TierClassifier
    tier_by_words: TierClassifier

    def topic_scores(self, text: str, vector: np.ndarray) -> np.ndarray:
        return self.topics.scores(self.vocabulary.weigh(text), vector)

    def screen(self, page: Page, vector: np.ndarray) -> Tier:
        """The tier of a comic that has no label. `vector` is that of its title and alt text."""
        if vector.any():
            fitted = self.tier_by_meaning.severity(vector)
        else:
            fitted = self.tier_by_words.severity(self.vocabulary.weigh(page.own_words))
        return BY_SEVERITY[max(fitted, listed_severity(page))]

    def save(self, path: Path) -> None:
        np.savez_compressed(path, allow_pickle=False, **dict(_flattened(self)))

    @classmethod
    def load(cls, path: Path) -> "Classifiers":
        with np.load(path) as arrays:
            return _assembled(cls, arrays)


@cache
def classifiers() -> Classifiers:
    return Classifiers.load(CLASSIFIERS)


def listed_severity(page: Page) -> int:
    return BY_SEVERITY.index(listed_tier(_OFFICE_OATHS.replace(page.own_words, "oh")))


def _flattened(part: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """The arrays in nested dataclasses, under names such as ".topics.bias"."""
    if not is_dataclass(part):
        yield path, part
        return
    for field in fields(part):
        yield from _flattened(getattr(part, field.name), f"{path}.{field.name}")


def _assembled(kind: Any, arrays: Mapping[str, np.ndarray], path: str = "") -> Any:
    if kind is np.ndarray:
        return arrays[path]
    return kind(*(_assembled(field.type, arrays, f"{path}.{field.name}") for field in fields(kind)))
