"""Ranking by meaning: a document is as near to a query as its nearest passage.

    score(d) = max over passages p of d of  cos(query, p)

A vector is stored as 384 signed bytes, scaled to its largest entry. Cosines ignore the scale.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.search.embedder import DIMENSIONS, unit

_BLOCK = 512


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
    def centres(self) -> np.ndarray:
        """A unit vector for each whole document; zeros for one with no passages."""
        sums = [self.of(document).sum(axis=0) for document in range(len(self))]
        return unit(np.array(sums, dtype=np.float32).reshape(len(self), DIMENSIONS))

    def cosines(self, query: np.ndarray) -> np.ndarray:
        """Each document's best cosine with a unit vector, or each column; NaN if it has none."""
        query, filled = query.astype(np.float32), self.sizes > 0
        dots = np.concatenate([block @ query for block in self._blocks()])
        best = np.full((len(self), *query.shape[1:]), np.nan, dtype=np.float32)
        best[filled] = np.maximum.reduceat((dots.T / self._lengths).T, self._starts[filled])
        return best

    def of(self, document: int) -> np.ndarray:
        rows = slice(self._starts[document], self._starts[document] + self.sizes[document])
        return self.codes[rows] / self._lengths[rows, None]

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def _lengths(self) -> np.ndarray:
        squares = [np.einsum("ij,ij->i", block, block) for block in self._blocks()]
        return np.sqrt(np.concatenate(squares)).clip(1e-9)

    def _blocks(self) -> Iterator[np.ndarray]:
        """As floats, a cacheful at a time. Keeping them so would take four times the memory."""
        for start in range(0, len(self.codes) + 1, _BLOCK):
            yield self.codes[start : start + _BLOCK].astype(np.float32)

    def arrays(self) -> dict[str, np.ndarray]:
        return {"codes": self.codes, "sizes": self.sizes}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "VectorIndex":
        return cls(arrays["codes"], arrays["sizes"])
