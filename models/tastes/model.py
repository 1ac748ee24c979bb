"""Reads a member's mixture of tastes from their ratings, with numpy alone.

This is the person's half of LDA, with each joke's leaning held fixed:

    share[like, k] ∝ mixture[k] leaning[joke, k]
    mixture[k]     ∝ (α + Σ share[like, k]) / (DAMPING + Σ leaning[joke, k] over all they rated)

Dividing by what was rated makes it a mixture of what they like, not of what they were served.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np

ENOUGH = 10  # ratings that make a profile
HELD = 0.1  # the share at which a taste is one of a member's

WEAKEST_LIKE = 0.4  # of a whole like; anything less is none
GENEROSITY_DAMPING = 5  # ratings at which half of a high mean is put down to generosity

ALPHA = 0.01
DAMPING = 4.0  # jokes of each taste taken as rated and not liked, so that one like is no passion
ROUNDS = 20


class TasteModel:
    def __init__(
        self,
        ids: Sequence[str],
        names: Sequence[str],  # of the tastes: the recommender's kinds
        leanings: np.ndarray,  # jokes by tastes
        means: np.ndarray,  # what people give each joke on average
    ) -> None:
        self.ids, self.names, self.leanings, self.means = list(ids), list(names), leanings, means
        self._positions = {joke: position for position, joke in enumerate(self.ids)}

    def save(self, file: BinaryIO) -> None:
        np.savez(file, ids=self.ids, names=self.names, leanings=self.leanings, means=self.means)

    @classmethod
    def load(cls, file: Path | BinaryIO) -> Self:
        with np.load(file) as saved:
            ids, names = saved["ids"].tolist(), saved["names"].tolist()
            return cls(ids, names, saved["leanings"], saved["means"])

    def mixture(self, ratings: Mapping[str, float]) -> dict[str, float]:
        """Every taste's share, in the order of `names`. They sum to 1."""
        known = [joke for joke in ratings if joke in self._positions]
        rows = np.array([self._positions[joke] for joke in known], dtype=np.intp)
        scores = np.array([ratings[joke] for joke in known], dtype=float)
        # A score of 0 or less is a like only from someone who has given nothing higher.
        likes = liking(np.zeros_like(rows), scores - self.means[rows])
        likes *= (scores > 0) | (scores <= 0).all()
        if not likes.any():
            likes = (scores > 0).astype(float)
        leanings = self.leanings[rows]
        offered, mixture = DAMPING + leanings.sum(axis=0), np.ones(len(self.names))
        for _ in range(ROUNDS):
            shares = mixture * ((likes / (leanings @ mixture + 1e-12)) @ leanings)
            mixture = (ALPHA + shares) / offered
        return dict(zip(self.names, (mixture / mixture.sum()).tolist(), strict=True))


def liking(people: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """How much of a like each rating is, given its rater and its gap above the joke's mean.

        like = (gap - the person's mean gap) / (their highest gap - their mean gap)

    so a person's best rating is one whole like, whether they are harsh or generous.
    """
    counts = np.bincount(people)
    level = np.bincount(people, gaps) / counts.clip(1)
    level -= level.clip(0) * GENEROSITY_DAMPING / (GENEROSITY_DAMPING + counts)
    # The small margin makes likes of all the ratings of someone who told no joke from another.
    above = gaps - level[people] + 1e-3
    highest = np.zeros(len(counts))
    np.maximum.at(highest, people, above)
    likes = above / highest[people]
    return np.where(likes >= WEAKEST_LIKE, likes, 0)
