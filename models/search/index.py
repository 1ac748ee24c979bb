"""Words and meaning, fused. With z the standard score over all documents,

    score = (1 − m) · z(BM25F) + m · z(cosine of the nearest passage)

Without a query vector, or for a document that has no vectors, words rank alone.

    index = SearchIndex.build([Document({"title": ..., "body": ...}, vectors)], ["title", "body"])
    match = index.search(text, embedder.embed([text])[0], Weights({"title": 3, "body": 1}))
    best = match.best(5)
    index += SearchIndex.build(new_documents, index.words.fields)
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np

from models.search.bm25 import WordIndex, WordMatch
from models.search.embedder import DIMENSIONS
from models.search.vectors import VectorIndex


@dataclass(frozen=True)
class Document:
    fields: Mapping[str, str]
    vectors: np.ndarray = field(default_factory=lambda: np.empty((0, DIMENSIONS)))
    """A row for each passage, from `embedder.embed(passages(text))`."""


@dataclass(frozen=True)
class Weights:
    fields: Mapping[str, float]
    meaning: float = 0.5
    k1: float = 1.2
    b: float = 0.75
    strong_cosine: float = 0.4
    strong_coverage: float = 0.75
    """A match is weak when it reaches neither this share of the query's words nor that cosine."""


@dataclass(frozen=True)
class Match:
    """Each array has an entry for every document, in the order of indexing."""

    scores: np.ndarray
    weak: np.ndarray
    words: WordMatch
    cosines: np.ndarray
    """NaN where meaning could not be compared."""

    def best(self, count: int, allowed: np.ndarray | None = None) -> list[int]:
        """The best documents, among those that the mask `allowed` lets through."""
        return highest(self.scores, count, allowed)


@dataclass(frozen=True)
class SearchIndex:
    words: WordIndex
    vectors: VectorIndex

    @classmethod
    def build(cls, documents: Sequence[Document], fields: Sequence[str]) -> "SearchIndex":
        return cls(
            WordIndex.build([document.fields for document in documents], fields),
            VectorIndex.build([document.vectors for document in documents]),
        )

    def __len__(self) -> int:
        return len(self.words)

    def __add__(self, other: "SearchIndex") -> "SearchIndex":
        """Both sets of documents, scoring as if they had been indexed together."""
        return SearchIndex(self.words + other.words, self.vectors + other.vectors)

    def search(self, text: str, vector: np.ndarray | None, weights: Weights) -> Match:
        words = self.words.match(text, weights.fields, weights.k1, weights.b)
        cosines = np.full(len(self), np.nan) if vector is None else self.vectors.cosines(vector)
        scores = blend(standard(words.scores), cosines, weights.meaning)
        strong = (words.coverage >= weights.strong_coverage) | (cosines >= weights.strong_cosine)
        # Gibberish still lands near something in vector space, so it is told by its words.
        gibberish = len(words.unknown) > len(words.words)
        return Match(scores, ~strong | gibberish, words, cosines)

    def arrays(self) -> dict[str, np.ndarray]:
        return self.words.arrays() | self.vectors.arrays()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "SearchIndex":
        return cls(WordIndex.from_arrays(arrays), VectorIndex.from_arrays(arrays))

    def save(self, file: Path | IO[bytes], **extra: np.ndarray) -> None:
        """Write an .npz file, with any arrays of the caller's own beside the index."""
        arrays: dict[str, Any] = self.arrays() | extra
        np.savez_compressed(file, allow_pickle=False, **arrays)


def highest(scores: np.ndarray, count: int, allowed: np.ndarray | None = None) -> list[int]:
    """The positions of the highest scores within a mask, best first. A tie goes to the earlier."""
    among = np.arange(len(scores)) if allowed is None else np.flatnonzero(allowed)
    if 0 < count < len(among):
        among = among[scores[among] >= np.partition(scores[among], -count)[-count]]
    return among[np.argsort(-scores[among], kind="stable")][:count].tolist()


def blend(scores: np.ndarray, cosines: np.ndarray, share: float) -> np.ndarray:
    """Standard scores with a share of the cosines' mixed in, wherever there is a cosine."""
    blended, compared = scores.copy(), ~np.isnan(cosines)
    blended[compared] += share * (standard(cosines[compared]) - scores[compared])
    return blended


def standard(values: np.ndarray) -> np.ndarray:
    """Standard scores; zeros when the values do not differ."""
    spread = values.std() if len(values) else 0.0
    return (values - values.mean()) / spread if spread > 1e-6 else np.zeros(len(values))
