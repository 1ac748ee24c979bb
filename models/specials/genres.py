"""Genres and an estimate of tone, both from a special's bag of words.

With X the TF-IDF matrix of the catalogue, NMF finds X ≈ W·H with W, H ≥ 0. A row of H is a genre,
and a row of W, squared and scaled to sum to one, is a special's share of each. H starts from a few
seed words a genre, which keeps names and topics together from one build to the next. A ridge
regression from X to the labelled tones stands in for labels when an operator adds a special.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge

from models.search.bm25 import WordIndex
from models.search.embedder import unit
from models.specials.special import TONES, Special
from models.words import WordList

LABEL_WEIGHT = 0.4  # of the subjects and summary, beside 1 for the transcript
MIN_COMEDIANS = 12  # a word used by fewer marks a person, not a genre
MAX_SHARE = 0.95
COMMON_WORD_DISCOUNT = 0.7  # of the 1 that scikit-learn adds to every idf
SELF_EVIDENT = 0.75  # a share that needs no backing from the labels
RIDGE = 0.1


@dataclass(frozen=True)
class Profiler:
    terms: np.ndarray
    idf: np.ndarray
    genres: np.ndarray
    evidence: np.ndarray  # for each genre, the pattern that backs it
    topics: np.ndarray  # genres × terms
    tone_weights: np.ndarray  # tones × terms
    tone_base: np.ndarray

    @classmethod
    def fit(
        cls,
        words: WordIndex,
        specials: Sequence[Special],
        genres: Mapping[str, Mapping[str, str]],
        swearing: WordList,
    ) -> "Profiler":
        terms, idf = _vocabulary(words, specials, swearing)
        bags = _tfidf(words, terms, idf)
        start = np.full((len(genres), len(terms)), 0.002)
        for row, genre in zip(start, genres.values(), strict=True):
            known = [
                term for word in genre["seeds"].split() if (term := words.term(word)) is not None
            ]
            row[np.isin(terms, np.take(words.terms, known))] = 0.3
        balanced = bags * fair_weights(specials)[:, None]
        nmf = NMF(len(genres), init="custom", max_iter=500)
        nmf.fit(balanced, W=balanced @ start.T, H=start)
        tones = [[one.tone[tone] for tone in TONES] for one in specials]
        ridge = Ridge(RIDGE).fit(spoken_bags(words, terms, idf), tones)
        return cls(
            terms,
            idf,
            np.array(list(genres)),
            np.array([genre.get("evidence", "") for genre in genres.values()]),
            unit(nmf.components_).astype(np.float32),
            ridge.coef_.astype(np.float32),
            ridge.intercept_,
        )

    def bags(self, words: WordIndex) -> np.ndarray:
        return _tfidf(words, self.terms, self.idf)

    def shares(self, words: WordIndex, specials: Sequence[Special]) -> list[dict[str, float]]:
        shares = _to_one(np.array([nnls(self.topics.T, bag)[0] ** 2 for bag in self.bags(words)]))
        return self.backed(shares, specials, shares > SELF_EVIDENT)

    def backed(
        self, shares: np.ndarray, specials: Sequence[Special], evident: np.ndarray | bool = False
    ) -> list[dict[str, float]]:
        """The shares that are evident, or that the labels bear out."""
        labels = [f"{one.country} {', '.join(one.subjects)} {one.summary}" for one in specials]
        backed = [[bool(re.search(sign, text)) for sign in self.evidence] for text in labels]
        shares = _to_one(shares * (np.array(backed) | evident)).round(3)
        return [dict(zip(self.genres.tolist(), row, strict=True)) for row in shares.tolist()]

    def tones(self, words: WordIndex) -> list[dict[str, float]]:
        said = spoken_bags(words, self.terms, self.idf)  # labels are what an added special lacks
        tones = (said @ self.tone_weights.T + self.tone_base).clip(0, 10)
        return [dict(zip(TONES, row, strict=True)) for row in tones.round(1).tolist()]


def fair_weights(specials: Sequence[Special]) -> np.ndarray:
    """Row weights under which a comedian with a dozen specials does not become a genre."""
    count = Counter(special.comedian for special in specials)
    return np.array([count[special.comedian] ** -0.5 for special in specials])


def _vocabulary(
    words: WordIndex, specials: Sequence[Special], swearing: WordList
) -> tuple[np.ndarray, np.ndarray]:
    used = words.table(words.terms, {"transcript": 1}) > 0
    comedians = np.array([special.comedian for special in specials])
    users = sum(used[comedians == comedian].any(axis=0) for comedian in set(comedians))
    share = used.mean(axis=0)
    # Swearing and a subtitler's spelling of an accent ("goin", "y'all") are not subjects.
    topical = [
        len(term) > 2
        and term.isalpha()
        and not (term.endswith("in") and term + "g" in words.forms)
        and not swearing.found_in(term)
        for term in words.terms
    ]
    kept = (users >= MIN_COMEDIANS) & (share <= MAX_SHARE) & topical
    idf = TfidfTransformer().fit(used[:, kept]).idf_
    return np.array(words.terms)[kept], idf - COMMON_WORD_DISCOUNT


def spoken_bags(words: WordIndex, terms: np.ndarray, idf: np.ndarray) -> np.ndarray:
    tfidf = TfidfTransformer()
    tfidf.idf_ = idf
    counts = words.table(terms.tolist(), {"transcript": 1})
    return np.asarray(tfidf.transform(np.log1p(counts)).todense())


def _tfidf(words: WordIndex, terms: np.ndarray, idf: np.ndarray) -> np.ndarray:
    labelled = unit(np.log1p(words.table(terms.tolist(), {"subjects": 1, "summary": 0.5})))
    return unit(spoken_bags(words, terms, idf) + LABEL_WEIGHT * labelled)


def _to_one(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-12)
