"""Ranking by words: BM25F (Robertson, Zaragoza and Taylor, 2004).

    tf(t, d)  = Σ over fields f of  weight(f) · count(t, d, f) / (1 − b + b · length / mean length)
    score(d)  = Σ over query terms t of  idf(t) · tf / (k1 + tf)

It is written here because scikit-learn has no BM25, and a stored TF-IDF matrix cannot be added to.
Only counts are stored, so weights are chosen at query time and two indexes join exactly. Every
word form met while indexing is stored with its stem, so a query needs no stemmer.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.search.terms import content_words, stems

_SHORTEST_STEM = 4
_LONGEST_ENDING = 4


@dataclass(frozen=True)
class WordMatch:
    """What each word of a query adds to each document."""

    words: list[str]
    """The query's words as typed, one for each distinct term that the index knows."""
    unknown: list[str]
    idf: np.ndarray
    contributions: np.ndarray
    """Words × documents."""

    @property
    def scores(self) -> np.ndarray:
        return self.contributions.sum(axis=0)

    @property
    def coverage(self) -> np.ndarray:
        """The share of the query's information, by idf, that each document holds."""
        rarest = np.log(2 * self.contributions.shape[1] + 2)
        return (
            self.idf
            @ (self.contributions > 0)
            / max(self.idf.sum() + rarest * len(self.unknown), 1e-9)
        )

    def found_in(self, document: int) -> list[str]:
        """The query's words that a document holds, those that add most first."""
        contributions = self.contributions[:, document]
        return [
            self.words[row]
            for row in np.argsort(-contributions, kind="stable")
            if contributions[row] > 0
        ]


@dataclass(frozen=True)
class WordIndex:
    fields: list[str]
    packed_terms: np.ndarray
    """As bytes, since a search never reads them and as strings they take megabytes."""
    forms: dict[str, int]
    """The term of every word form."""
    starts: np.ndarray
    """Term t owns the postings from starts[t] to starts[t + 1]."""
    slots: np.ndarray
    """For each posting, document · len(fields) + field."""
    counts: np.ndarray
    lengths: np.ndarray
    """Documents × fields, in words."""

    @classmethod
    def build(cls, documents: Sequence[Mapping[str, str]], fields: Sequence[str]) -> "WordIndex":
        bags = [Counter(content_words(doc.get(field, ""))) for doc in documents for field in fields]
        stem = stems(sorted(set().union(*bags)))
        terms = sorted(set(stem.values()))
        number = {term: at for at, term in enumerate(terms)}
        forms = {form: number[term] for form, term in stem.items()}
        postings: Counter[tuple[int, int]] = Counter()
        for slot, bag in enumerate(bags):
            for form, count in bag.items():
                postings[forms[form], slot] += count
        owners, slots = np.array(list(postings), dtype=np.int32).reshape(-1, 2).T
        counts = np.minimum(list(postings.values()), 255).astype(np.uint8)
        lengths = np.array([bag.total() for bag in bags], dtype=np.int32).reshape(-1, len(fields))
        return cls(
            list(fields),
            _packed(terms),
            forms,
            *_by_term(owners, slots, counts, len(terms)),
            lengths,
        )

    @property
    def terms(self) -> list[str]:
        return _unpacked(self.packed_terms)

    def __len__(self) -> int:
        return len(self.lengths)

    def __add__(self, other: "WordIndex") -> "WordIndex":
        if self.fields != other.fields:
            raise ValueError(f"Cannot join indexes of fields {self.fields} and {other.fields}")
        number = {term: at for at, term in enumerate(dict.fromkeys(self.terms + other.terms))}
        moved = np.array([number[term] for term in other.terms], dtype=np.int32)
        postings = _by_term(
            np.concatenate([self._owners(), moved[other._owners()]]),
            np.concatenate([self.slots, other.slots + self.lengths.size]),
            np.concatenate([self.counts, other.counts]),
            len(number),
        )
        forms = self.forms | {form: int(moved[term]) for form, term in other.forms.items()}
        lengths = np.concatenate([self.lengths, other.lengths])
        return WordIndex(self.fields, _packed(list(number)), forms, *postings, lengths)

    def term(self, word: str) -> int | None:
        """A word's term. A form never indexed takes that of its longest indexed beginning."""
        shortest = max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)
        beginnings = [word[:end] for end in range(len(word) - 1, shortest - 1, -1)]
        for form in (word, word + "s", *beginnings):
            if form in self.forms:
                return self.forms[form]
        return None

    def match(
        self, text: str, weights: Mapping[str, float], k1: float = 1.2, b: float = 0.75
    ) -> WordMatch:
        """Score every document. A field that `weights` leaves out is not searched."""
        known: dict[int, str] = {}
        unknown = []
        for word in dict.fromkeys(content_words(text)):
            if (term := self.term(word)) is None:
                unknown.append(word)
            else:
                known.setdefault(term, word)

        weight = np.array([weights.get(field, 0.0) for field in self.fields])
        scale = (weight / np.maximum(1 - b + b * self._relative_lengths, 1e-9)).ravel()
        tf = np.zeros((len(known), len(self)))
        for row, term in enumerate(known):
            postings = slice(self.starts[term], self.starts[term + 1])
            slots = self.slots[postings]
            tf[row] = np.bincount(
                slots // len(self.fields), self.counts[postings] * scale[slots], len(self)
            )
        holders = (tf > 0).sum(axis=1)
        idf = np.log(1 + (len(self) - holders + 0.5) / (holders + 0.5))
        return WordMatch(list(known.values()), unknown, idf, idf[:, None] * tf / (k1 + tf))

    def table(self, terms: Sequence[str], weights: Mapping[str, float]) -> np.ndarray:
        """Weighted counts, documents × `terms`, for models that want a plain bag of words."""
        column_of = {term: column for column, term in enumerate(terms)}
        columns = np.array([column_of.get(term, -1) for term in self.terms], int)[self._owners()]
        documents, fields = np.divmod(self.slots, len(self.fields))
        weight = np.array([weights.get(field, 0.0) for field in self.fields])
        table = np.zeros((len(self), len(terms) + 1), dtype=np.float32)
        np.add.at(table, (documents, columns), self.counts * weight[fields])
        return table[:, :-1]

    @cached_property
    def _relative_lengths(self) -> np.ndarray:
        filled = np.maximum((self.lengths > 0).sum(axis=0), 1)
        return self.lengths / np.maximum(self.lengths.sum(axis=0) / filled, 1)

    def _owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "fields": _packed(self.fields),
            "terms": self.packed_terms,
            "forms": _packed(list(self.forms)),
            "form_terms": np.array(list(self.forms.values()), dtype=np.int32),
            "starts": self.starts,
            # Gaps are small numbers, which compress to half the size.
            "slot_gaps": np.diff(self.slots, prepend=0).astype(np.int32),
            "counts": self.counts,
            "lengths": self.lengths,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "WordIndex":
        return cls(
            _unpacked(arrays["fields"]),
            arrays["terms"],
            dict(zip(_unpacked(arrays["forms"]), arrays["form_terms"].tolist(), strict=True)),
            arrays["starts"],
            np.cumsum(arrays["slot_gaps"], dtype=np.int32),
            arrays["counts"],
            arrays["lengths"],
        )


def _by_term(
    owners: np.ndarray, slots: np.ndarray, counts: np.ndarray, terms: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    order = np.argsort(owners, kind="stable")
    return np.searchsorted(owners[order], np.arange(terms + 1)), slots[order], counts[order]


def _packed(strings: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(strings).encode(), dtype=np.uint8)


def _unpacked(array: np.ndarray) -> list[str]:
    return array.tobytes().decode().splitlines()
