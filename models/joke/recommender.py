"""Predict a member's ratings as a Gaussian conditional mean, and choose their next joke.

A member's ratings are jointly Gaussian with mean m and item-item covariance L Lᵀ + diag(s²).
Given their ratings r of the jokes O, the expected rating of joke i is

    m[i] + L[i] L[O]ᵀ (L[O] L[O]ᵀ + diag(s[O]²))⁻¹ (r - m[O])

which is a sum with one term for each rated joke. The largest term is the reason given.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np

LIMIT = 10.0
WELL_KNOWN = 20  # ratings, below which a joke is new
EXPLORE_AFTER = 10  # ratings by the member
EXPLORE_SHARE = 0.1
VARIETY = 1.0
SMALLEST_REASON = 0.15  # points by which a rating must lift a joke to be cited

_RECENCY = 0.7 ** np.arange(8, dtype=np.float32)[::-1]


class Reason(StrEnum):
    SIMILAR = "similar"  # the member liked `because`, and that lifts this joke
    CONTRAST = "contrast"  # the member disliked `because`, and that lifts this joke
    FAVOURITE = "favourite"  # many have rated it, and highly
    NEW = "new"  # few have rated it, or none
    BEST_LEFT = "best_left"  # none of those: it is among the best that remain


@dataclass(frozen=True)
class Pick:
    joke: str
    predicted: float
    reason: Reason
    because: str | None = None


class Recommender:
    def __init__(
        self,
        ids: Sequence[str],
        means: np.ndarray,
        loadings: np.ndarray,
        noise: np.ndarray,
        counts: np.ndarray,
        texts: np.ndarray,
    ) -> None:
        self.ids = list(ids)
        self.means = means.astype(np.float32)
        self.loadings = loadings.astype(np.float32)
        self.noise = noise.astype(np.float32)
        self.counts = counts.astype(np.int64)
        self.texts = texts.astype(np.float32)
        self._index = {joke: i for i, joke in enumerate(self.ids)}
        self._doubt = np.sqrt(WELL_KNOWN / (WELL_KNOWN + self.counts)).astype(np.float32)
        self._new = self.counts < WELL_KNOWN
        known = self.means[~self._new]
        self._favourite = ~self._new & (self.means >= np.quantile([*known, 0], 0.6).clip(1))
        self._typical = self.loadings.mean(axis=0)

    def save(self, file: BinaryIO) -> None:
        np.savez(
            file,
            ids=np.array(self.ids, dtype=str),
            means=self.means,
            loadings=self.loadings,
            noise=self.noise,
            counts=self.counts,
            texts=self.texts,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            arrays = dict(saved)
        return cls(arrays.pop("ids").tolist(), **arrays)

    def predict(self, ratings: Mapping[str, float]) -> np.ndarray:
        """The member's expected rating of every joke, in the order of `ids`."""
        _, gain, surprise = self._condition(ratings)
        return (self.means + self.loadings @ (surprise @ gain)).clip(-LIMIT, LIMIT)

    def choose(
        self,
        ratings: Mapping[str, float],
        allowed: np.ndarray,
        rng: np.random.Generator,
        recent: Sequence[str] = (),
    ) -> Pick:
        """The next joke among those allowed. `recent` is what was last served, newest last."""
        predicted = self.predict(ratings)
        merit = np.where(allowed, predicted, -np.inf)
        if last := [self._index[j] for j in recent[-len(_RECENCY) :] if j in self._index]:
            echo = self.texts @ (_RECENCY[-len(last) :] @ self.texts[last])
            merit -= VARIETY * self._doubt * echo.clip(0)
        if len(ratings) >= EXPLORE_AFTER and rng.random() < EXPLORE_SHARE:
            new = np.flatnonzero(allowed & self._new)
            if len(new):
                joke = new[(merit[new] + rng.standard_normal(len(new))).argmax()]
                return Pick(self.ids[joke], float(predicted[joke]), Reason.NEW)
        return self.explain(ratings, self.ids[merit.argmax()])

    def explain(self, ratings: Mapping[str, float], joke_id: str) -> Pick:
        """Why this joke suits the member, leaving out their own rating of it."""
        joke = self._index[joke_id]
        ratings = {other: score for other, score in ratings.items() if other != joke_id}
        rated, gain, surprise = self._condition(ratings)
        predicted = self.means[joke] + self.loadings[joke] @ (surprise @ gain)
        predicted = float(predicted.clip(-LIMIT, LIMIT))
        if rated:
            lifts = surprise * (gain @ (self.loadings[joke] - self._typical))
            most = lifts.argmax()
            because = self.ids[rated[most]]
            if lifts[most] >= SMALLEST_REASON and ratings[because] * surprise[most] > 0:
                reason = Reason.SIMILAR if surprise[most] > 0 else Reason.CONTRAST
                return Pick(joke_id, predicted, reason, because)
        if self._favourite[joke]:
            return Pick(joke_id, predicted, Reason.FAVOURITE)
        return Pick(joke_id, predicted, Reason.NEW if self._new[joke] else Reason.BEST_LEFT)

    def _condition(self, ratings: Mapping[str, float]) -> tuple[list[int], np.ndarray, np.ndarray]:
        rated = [self._index[joke] for joke in ratings if joke in self._index]
        scores = np.array([ratings[self.ids[i]] for i in rated], dtype=np.float32)
        rows = self.loadings[rated]
        weighted = rows / self.noise[rated, None]
        precision = rows.T @ weighted + np.eye(rows.shape[1], dtype=np.float32)
        return rated, np.linalg.solve(precision, weighted.T).T, scores - self.means[rated]
