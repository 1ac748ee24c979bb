"""What to expect of a joke from its text and quality label, before anyone rates it.

A ridge regression carries the means and loadings of rated jokes over to jokes that read alike.
With no rated jokes, the quality label alone sets the mean.
"""

from collections.abc import Sequence

import numpy as np

from models.joke.inputs import JokeFacts
from models.joke.profile import FACTORS, GENEROSITY, QUORUM

AVERAGE_QUALITY = 3.0
AVERAGE_MEAN = 1.0
POINTS_PER_GRADE = 1.2
RIDGE = 2.0
HALF_WEIGHT = 30  # ratings at which a joke counts for half in the regression


class Prior:
    """Rows are a joke's mean followed by its loadings."""

    def __init__(self, jokes: Sequence[JokeFacts], texts: np.ndarray) -> None:
        grades = np.array([joke.quality or AVERAGE_QUALITY for joke in jokes]) - AVERAGE_QUALITY
        self._features = np.column_stack([np.ones(len(jokes)), grades, texts])
        self.default = np.zeros((len(jokes), 1 + FACTORS))
        self.default[:, 0] = AVERAGE_MEAN + POINTS_PER_GRADE * grades
        self.default[:, 1] = GENEROSITY

    def given(self, rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The expected row of every joke, from rows that rest on `counts` ratings each."""
        # Without the quorum, one member rating hundreds of jokes could lift a whole category.
        weights = np.where(counts >= QUORUM, counts / (counts + HALF_WEIGHT), 0)
        weighted = self._features.T * weights
        normal = weighted @ self._features + RIDGE * np.eye(len(weighted))
        effects = np.linalg.solve(normal, weighted @ (rows - self.default))
        return self.default + self._features @ effects
