"""Ranking by meaning: a document is as near to a query as its nearest passage.

    score(d) = max over passages p of d of  cos(query, p)

A vector is stored as 384 signed bytes, scaled to its largest entry. Cosines ignore the scale.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.search.embedder import DIMENSIONS, unit


@dataclass(frozen=True)
class VectorIndex:
    codes: np.ndarray
    """Passages × dimensions, a document's passages side by side."""
    sizes: np.ndarray
    """How many passages each document has. One indexed without an embedder has none."""

    @classmethod
    def build(cls, documents: Sequence[np.ndarray], levels: int = 31) -> "VectorIndex":
        """From each document's passage vectors. Fewer `levels` (127 at most) compress better."""
        vectors = np.concatenate([np.empty((0, DIMENSIONS)), *documents])
        largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
        sizes = np.array([len(document) for document in documents], dtype=np.int32)
        return cls(np.rint(vectors / largest * levels).astype(np.int8), sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __add__(self, other: "VectorIndex") -> "VectorIndex":
        return VectorIndex(
            np.concatenate([self.codes, other.codes]), np.concatenate([self.sizes, other.sizes])
        )

    @cached_property
    def passages(self) -> np.ndarray:
        vectors = self.codes.astype(np.float32)  # scaled in place: `unit` would make two more
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(1e-9)[:, None]
        return vectors

    @cached_property
    def centres(self) -> np.ndarray:
        """A unit vector for each whole document; zeros for one with no passages."""
        return unit(self._by_document(np.add, self.passages, empty=0))

    def cosines(self, query: np.ndarray) -> np.ndarray:
        """Each document's best cosine with a unit vector, or each column; NaN if it has none."""
        return self._by_document(np.maximum, self.passages @ query.astype(np.float32), empty=np.nan)

    def of(self, document: int) -> np.ndarray:
        start = self.sizes[:document].sum()
        return self.passages[start : start + self.sizes[document]]

    def _by_document(self, combine: np.ufunc, values: np.ndarray, empty: float) -> np.ndarray:
        filled = self.sizes > 0
        result = np.full((len(self), *values.shape[1:]), empty, dtype=np.float32)
        result[filled] = combine.reduceat(values, (np.cumsum(self.sizes) - self.sizes)[filled])
        return result

    def arrays(self) -> dict[str, np.ndarray]:
        return {"codes": self.codes, "sizes": self.sizes}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "VectorIndex":
        return cls(arrays["codes"], arrays["sizes"])
