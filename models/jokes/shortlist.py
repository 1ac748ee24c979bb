"""The few hundred jokes among which a member's best nearly always is, so that only they are scored.

It joins the heads of lists that are ranked once for everybody: the best jokes overall, and the best
of each of the kinds that are worth most to the member now. The more they have seen, the further
down it reads. Jokes that their server rates well above the rest of the world are added.
"""

import numpy as np

from models.jokes.loves import LOVE, Loves
from models.jokes.recommender import Recommender

KINDS = 12  # whose lists are read
OVERALL, OF_A_KIND, FOR_EACH_SEEN = 128, 12, 2  # jokes from the head of a list
SERVER_LIFT = 0.5  # points
ENOUGH = 32  # if a place and the rules leave fewer, all that they allow is scored


class Shortlist:
    def __init__(self, model: Recommender, loves: Loves) -> None:
        self._model, means, none = model, model.means[0], np.empty(0, np.intp)
        newcomer = loves.points(loves.chances(model.posterior({}, None), ()), none, none)
        exploring = loves.bonus(newcomer, np.arange(len(means)))
        # The bonus for exploring fades, so a joke may be among the best with it or without.
        ranks = np.argsort([-means, -means - exploring], kind="stable").argsort()
        self._overall = ranks.min(axis=0).argsort(kind="stable")
        self._of_kind = []
        for mask, points in zip(loves.jokes, LOVE * np.eye(len(loves.names)), strict=True):
            jokes = np.flatnonzero(mask)
            merit = means[jokes] + exploring[jokes] / 2 + loves.bonus(points, jokes)
            self._of_kind.append(jokes[np.argsort(-merit, kind="stable")])

    def among(
        self, allowed: np.ndarray, points: np.ndarray, seen: int, server: int | None
    ) -> np.ndarray:
        """Positions of allowed jokes, given what each kind is worth to the member."""
        local, here, further = self._model.local, self._model.entries(server), FOR_EACH_SEEN * seen
        heads = [
            self._overall[: OVERALL + further],
            *(self._of_kind[k][: OF_A_KIND + further] for k in points.argsort()[-KINDS:].tolist()),
            local.jokes[here][local.shifts[here] > SERVER_LIFT],
        ]
        listed = np.zeros(len(allowed), bool)
        listed[np.concatenate(heads)] = True
        (jokes,) = (listed & allowed).nonzero()
        return jokes if len(jokes) >= ENOUGH else allowed.nonzero()[0]
