"""The relevant comic: the shared search, tilted towards what people are likely to mean.

    search = 0.3 · z(BM25F) + 0.3 · z(cosine of the nearest passage) + 0.4 · z(cosine of the whole)
    fame   = log(1 + nicknames) + 0.2 · log(1 + explanations of other comics that cite it)
    score  = search + 1.1 · fame + 3.5 · quotes

z is the standard score, so fame decides near ties and a clear match outweighs it. A query that is
nothing but a title or nickname puts that comic first.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.search.embedder import Embedder
from models.search.index import Match, SearchIndex, Weights, blend
from models.search.terms import opening, words
from models.search.vectors import VectorIndex

WEIGHTS = Weights(
    {"title": 3, "nicknames": 2, "summary": 2.5, "alt": 1.3, "transcript": 1, "explanation": 0.8},
    meaning=0.5,
    k1=1.5,
    strong_cosine=0.45,
)

_EMBEDDED = 32  # words of a query; more take longer, and fewer miss the point of a chatty message
_QUOTED, _QUOTED_AT_MOST = 1.5, 2.5  # a quote score that is no accident, and one that is certain
_NAMED = 100.0  # above any standard score
_MISSPELT = 88  # how alike, of 100, a query that looks mistyped must be to a name
_HASH_MASK = 2**28 - 1  # a run of words matches by accident about once in a thousand
_ASKING = re.compile(
    r"\b(?:(?:the|that|an?|relevant|obligatory) )*"
    r"(?:(?:xkcd comic|xkcd|comic|strip|one) (?:about|with|where|called)|xkcd comic|xkcd)\b"
    r"|^(?:the|that) (?=.+ (?:one|comic)\W*$)| comic\W*$",
    re.IGNORECASE,
)


def fame(nicknames: int, citations: int) -> float:
    return float(np.log1p(nicknames) + 0.2 * np.log1p(citations))


def subject(query: str) -> str:
    """A query without its way of asking: "the xkcd about velociraptors" is "velociraptors"."""
    return _ASKING.sub("", query).strip() or query


@dataclass(frozen=True)
class Quotes:
    """Remembered lines, which are often made of words too common for a bag of words to notice.

    Every run of three words in a comic is kept as a hash. For a query with n runs,

        held(comic) = Σ over the query's runs in the comic of  1 / √(comics that have the run)
        score       = held² / n

    Squaring makes one shared run, which is chance, count for little beside several.
    """

    hashes: np.ndarray
    """In rising order."""
    rows: np.ndarray
    size: int

    @classmethod
    def build(cls, texts: Sequence[str]) -> "Quotes":
        runs = [_runs(text) for text in texts]
        rows = np.repeat(np.arange(len(texts)), [len(own) for own in runs])
        return cls._sorted(np.concatenate(runs), rows, len(texts))

    def __add__(self, other: "Quotes") -> "Quotes":
        hashes = np.concatenate([self.hashes, other.hashes])
        rows = np.concatenate([self.rows, other.rows + self.size])
        return self._sorted(hashes, rows, self.size + other.size)

    def scores(self, query: str) -> np.ndarray:
        runs, held = _runs(query), np.zeros(self.size)
        spans = np.searchsorted(self.hashes, np.column_stack([runs, runs + 1]))
        for start, end in spans[spans[:, 0] < spans[:, 1]].tolist():
            held[self.rows[start:end]] += (end - start) ** -0.5
        return held**2 / max(len(runs), 1)

    def arrays(self) -> dict[str, np.ndarray]:
        # Gaps are small numbers, which compress well.
        gaps = np.diff(self.hashes, prepend=0).astype(np.int32)
        return {"quote_gaps": gaps, "quote_rows": self.rows}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], size: int) -> "Quotes":
        gaps = arrays["quote_gaps"]
        return cls(np.cumsum(gaps, dtype=np.int32), arrays["quote_rows"], size)

    @classmethod
    def _sorted(cls, hashes: np.ndarray, rows: np.ndarray, size: int) -> "Quotes":
        order = np.argsort(hashes, kind="stable")
        return cls(hashes[order], rows[order].astype(np.uint16), size)


def _runs(text: str) -> np.ndarray:
    said = [word.replace("'", "") for word in words(text)]
    runs = {" ".join(said[start : start + 3]) for start in range(len(said) - 2)}
    return np.array(sorted({zlib.crc32(run.encode()) & _HASH_MASK for run in runs}), np.int32)


class Finder:
    def __init__(
        self,
        search: SearchIndex,
        wholes: VectorIndex,
        quotes: Quotes,
        names: Sequence[Sequence[str]],
        fames: np.ndarray,
    ) -> None:
        """`wholes` has one vector for each comic, and `names` its title and nicknames."""
        self._search, self._wholes, self._quotes, self._fames = search, wholes, quotes, fames
        self._rows_by_name: dict[str, list[int]] = {}  # the most famous first
        for row in np.argsort(-fames, kind="stable").tolist():
            for key in dict.fromkeys(map(_key, names[row])):
                self._rows_by_name.setdefault(key, []).append(row)

    def search(self, query: str, embedder: Embedder | None) -> Match:
        wanted = query if self.named(query) else subject(query)
        vector = embedder.embed([opening(wanted, _EMBEDDED)])[0] if embedder else None
        match = self._search.search(wanted, vector, WEIGHTS)
        scores = match.scores
        if vector is not None:
            scores = blend(scores, self._wholes.cosines(vector), 0.4)
        rows = self.named(wanted) or self.named(wanted.removesuffix(" one"))
        if not rows and (match.words.unknown or match.weak.all()):
            rows = self._nearly_named(wanted)
        named = np.zeros(len(scores), dtype=bool)
        named[rows] = True
        quoted = np.minimum(self._quotes.scores(wanted), _QUOTED_AT_MOST)
        scores = scores + 1.1 * self._fames + 3.5 * quoted + _NAMED * named
        return replace(match, scores=scores, weak=match.weak & ~named & (quoted < _QUOTED))

    def named(self, name: str) -> list[int]:
        return self._rows_by_name.get(_key(name), [])

    def _nearly_named(self, name: str) -> list[int]:
        from rapidfuzz import fuzz, process  # slow to import, and seldom needed

        names = self._rows_by_name.keys()
        near = process.extractOne(_key(name), names, scorer=fuzz.ratio, score_cutoff=_MISSPELT)
        return self._rows_by_name[near[0]] if near else []

    def complete(self, typed: str) -> list[int]:
        """Comics with a name that holds what was typed: whole names, then beginnings, by fame."""
        part = _key(typed)
        keys = [key for key in self._rows_by_name if part in key and f" {part}" in f" {key}"]
        keys.sort(key=lambda key: (key != part, not key.startswith(part)))
        return list(dict.fromkeys(row for key in keys for row in self._rows_by_name[key]))


def _key(name: str) -> str:
    """A name without case, punctuation or a leading article. One title is only "("."""
    return " ".join(words(name)).removeprefix("the ") or name.strip()
