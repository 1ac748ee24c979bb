"""A tier for a comic that nobody has labelled: the stricter of two opinions.

1. Word lists, one for each tier. A word ending in * stands for all that begin so.
2. Logistic regression on the sentence vector of the title and alt text, fitted to the labelled
   comics, which can only say "edgy". Its threshold holds back a fixed share of clean comics, as the
   price of caution.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from models.search.terms import words

HELD_BACK = 0.1
_RECENT = 1000  # xkcd has grown tamer, so the threshold is set on its latest comics


def listed(text: str, lists: Mapping[str, Sequence[str]]) -> str | None:
    """The name of the first list that has a word or phrase of the text."""
    plain = " ".join(words(text))
    for name, entries in lists.items():
        pattern = "|".join(re.escape(entry).replace(r"\*", r"\w*") for entry in entries)
        if re.search(rf"\b(?:{pattern})\b", plain):
            return name
    return None


@dataclass(frozen=True)
class Suspicion:
    weights: np.ndarray
    threshold: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray, unclean: np.ndarray) -> "Suspicion":
        """Oldest comic first."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import KFold, cross_val_predict

        model = LogisticRegression(class_weight="balanced", solver="liblinear", random_state=0)
        folds = KFold(5, shuffle=True, random_state=0)
        unseen = cross_val_predict(model, vectors, unclean, cv=folds, method="decision_function")
        threshold = np.quantile(unseen[-_RECENT:][~unclean[-_RECENT:]], 1 - HELD_BACK)
        model.fit(vectors, unclean)
        return cls(model.coef_[0].astype(np.float32), threshold - model.intercept_)

    def doubts(self, vector: np.ndarray) -> bool:
        return bool(vector @ self.weights > self.threshold[0])
