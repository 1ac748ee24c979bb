"""The chance that a member loves each kind or interest, and what that makes a joke worth.

Most people differ mildly over subjects, and the prediction allows for that. Some love one thing. If
they love k, they rate a joke `LOVE` points higher with the chance x[k] that it is of k. So each
rating, which is d above its joke's mean and the member's level outside k, multiplies the odds by

    1 - x[k] + x[k] N(d - LOVE) / N(d)

A miss on a joke that only touches on k thus costs little. With p the chance that results,

    bonus = Σ x[k] (LOVE p[k] + OPTIMISM (√p[k] - SPENT) (1 - max p))

The second term explores until a love is found. It is a sum, so it prefers a joke that tries several
untried things at once. What was served lately, or left unrated, earns less.
"""

from collections.abc import Collection

import numpy as np

from models.jokes.recommender import Posterior, Recommender, dot_rows

LOVE, VARIANCE = 11.0, 22.0  # in points, and of a rating about the member's level
SLOPE = LOVE / VARIANCE
SUREST = 0.97  # the most that x can be
PRIOR_LOVE, STATED_LOVE = 0.02, 0.7  # the chance before any rating, and if they say that they do
STATED_ODDS = STATED_LOVE / (1 - STATED_LOVE)
SMALL = 0.3  # the share of interests whose prior is lower, for having few jokes
OPTIMISM = 30.0
SPENT = 0.05  # the √p under which trying again counts against a joke
KIND_OPTIMISM = 0.2  # a share: subjects are also tried through their interests
COMMON, COMMON_SHARE = 0.05, 0.3  # of the bonus, for a form that this many of the jokes have
PROVEN, PROVEN_SHARE = 1000, 0.1  # and for a joke with far more ratings than this
BRIEF, LENGTH_POWER = 100, 0.15  # or a long story would win by mentioning most
VARIETY = 1.0  # points that a joke loses for sharing a subject with the last one
RECENCY = 0.7 ** np.arange(8, dtype=np.float32)[::-1]  # and its share, for those before


class Loves:
    """Arrays are in the order of `names`: the model's kinds, and then its interests."""

    def __init__(self, model: Recommender) -> None:
        self.names = [*model.kinds, *model.interests]
        self._strengths = SUREST * np.hstack([model.strengths, model.mentions], dtype=np.float32)
        self.jokes = (self._strengths > 0).T.copy()  # a mask for each
        is_form = np.pad(model.is_form, (0, len(model.interests)))
        common = is_form & (self.jokes.mean(axis=1) >= COMMON)
        is_kind = np.arange(len(self.names)) < len(model.kinds)
        sizes = self._strengths.sum(axis=0)
        enough = max(1, np.quantile(sizes[~is_kind], SMALL))
        prior = PRIOR_LOVE * np.where(is_kind, 1, (sizes / enough).clip(max=1) ** 2)
        self._odds = (prior / (1 - prior)).astype(np.float32)
        broad = is_kind & ~is_form | common
        self._optimism = np.where(broad, KIND_OPTIMISM * OPTIMISM, OPTIMISM).astype(np.float32)
        self._uncommon = np.flatnonzero(~common)
        self._weights = np.where(common, COMMON_SHARE, 1).astype(np.float32)
        shares = (PROVEN / (PROVEN + model.counts)).clip(PROVEN_SHARE)
        brevity = (BRIEF / model.lengths.clip(BRIEF)) ** LENGTH_POWER
        self._shares = (shares * brevity).astype(np.float32)

    def chances(self, posterior: Posterior, likes: Collection[str]) -> np.ndarray:
        inside, residuals = self._strengths.take(posterior.rated, 0), posterior.residuals
        outside = 1 - np.sign(inside)
        levels = residuals.dot(outside) / np.add.reduce(outside, initial=1)
        ratios = np.exp(SLOPE * (residuals[:, None] - (levels + LOVE / 2)))
        evidence = np.add.reduce(np.log(1 - inside + inside * ratios))
        odds = self._odds
        if likes:
            odds = np.where([name in likes for name in self.names], STATED_ODDS, odds)
        odds = odds * np.exp(np.minimum(evidence, 20))
        return odds / (1 + odds)

    def points(self, chances: np.ndarray, recent: np.ndarray, skipped: np.ndarray) -> np.ndarray:
        """What each is worth, given the member's last jokes and those that they left unrated."""
        skips = np.add.reduce(self._strengths.take(skipped, 0), initial=1)
        searching = (1 - np.maximum.reduce(chances[self._uncommon])) / skips
        points = LOVE * chances + searching * self._optimism * (np.sqrt(chances) - SPENT)
        recently = RECENCY[len(RECENCY) - len(recent) :].dot(
            np.sign(self._strengths.take(recent, 0))
        )
        return self._weights * (points - VARIETY * recently * (1 - chances))

    def bonus(self, points: np.ndarray, jokes: np.ndarray) -> np.ndarray:
        return self._shares[jokes] * dot_rows(self._strengths, jokes, points)
