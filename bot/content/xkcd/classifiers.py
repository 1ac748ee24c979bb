"""The fitted numbers that give a text its topics and a new comic its tier."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bot.content.xkcd import labels
from bot.tiers import Tier
from models.xkcd.comic import Page
from models.xkcd.screen import Suspicion, listed
from models.xkcd.topics import Glossary, Ridge, TopicModel
from models.xkcd.vocabulary import Vocabulary

CLASSIFIERS = "classifiers.npz"


@dataclass(frozen=True)
class Classifiers:
    vocabulary: Vocabulary
    topics: TopicModel
    suspicion: Suspicion

    def topics_of(
        self, texts: Sequence[str], vectors: np.ndarray, *, guess: bool = True
    ) -> list[list[str]]:
        scores = self.topics.scores(self.vocabulary.weigh(texts), vectors)
        return [self.topics.name(row, guess=guess) for row in scores]

    def screen(self, page: Page, passages: np.ndarray) -> Tier:
        """The first of `passages` is the title and alt text. With none, words decide alone."""
        if tier := listed(page.own_words, labels.screen_words()):
            return Tier(tier)
        doubted = len(passages) and self.suspicion.doubts(passages[0])
        return Tier.EDGY if doubted else Tier.CLEAN

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            f"{type(part).__name__}.{name.name}": getattr(part, name.name)
            for part in (self.vocabulary, self.topics.glossary, self.topics.ridge, self.suspicion)
            for name in fields(part)
        }
        np.savez_compressed(path, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Classifiers":
        with np.load(path) as arrays:

            def read(kind: Any) -> Any:
                return kind(*(arrays[f"{kind.__name__}.{name.name}"] for name in fields(kind)))

            return cls(read(Vocabulary), TopicModel(read(Glossary), read(Ridge)), read(Suspicion))


@cache
def bundled_classifiers() -> Classifiers:
    return Classifiers.load(labels.BUNDLE / CLASSIFIERS)
