"""The few hundred jokes among which a member's best nearly always is, so that only they are scored.

It joins the heads of lists that are ranked once for everybody: the best jokes overall, and the best
of each of the kinds that are worth most to the member now. The more they have seen, the further
down it reads. Jokes that their server rates well above the rest of the world are added.

A regular gets no shortlist. By then their own taste outweighs any ranking made for everybody.
"""

import numpy as np

from models.jokes.loves import LOVE, Loves
from models.jokes.recommender import Recommender, Server

KINDS = 12  # whose lists are read
OVERALL, OF_A_KIND, FOR_EACH_SEEN = 128, 12, 2  # jokes from the head of a list
SERVER_LIFT = 0.5  # points
REGULAR = 30  # jokes seen
SHORT_ALREADY = 300  # jokes allowed
ENOUGH = 32  # listed jokes allowed; with fewer, all that are allowed are scored


class Shortlist:
    def __init__(self, model: Recommender, loves: Loves) -> None:
        means, none = model.means[0], np.empty(0, np.intp)
        newcomer = loves.points(loves.chances(model.posterior({}, None), ()), none, none)
        exploring = loves.bonus(newcomer, model.everything)
        # The bonus for exploring fades, so a joke may be among the best with it or without.
        ranks = np.argsort([-means, -means - exploring], kind="stable").argsort()
        self._overall = ranks.min(axis=0).argsort(kind="stable")
        self._of_kind = []
        one_love_each = LOVE * np.eye(len(loves.names), dtype=np.float32)
        for mask, points in zip(loves.jokes, one_love_each, strict=True):
            jokes = np.flatnonzero(mask)
            merit = means[jokes] + exploring[jokes] / 2 + loves.bonus(points, jokes)
            self._of_kind.append(jokes[np.argsort(-merit, kind="stable")])

    def among(
        self, allowed: np.ndarray, points: np.ndarray, seen: int, server: Server
    ) -> np.ndarray:
        """Positions of allowed jokes, given what each kind is worth to the member."""
        if np.count_nonzero(allowed) > SHORT_ALREADY and seen < REGULAR:
            further, kinds = FOR_EACH_SEEN * seen, points.argsort()[-KINDS:].tolist()
            heads = [self._of_kind[kind][: OF_A_KIND + further] for kind in kinds]
            heads += self._overall[: OVERALL + further], server.jokes[server.shifts > SERVER_LIFT]
            listed = np.zeros(len(allowed), bool)
            listed[np.concatenate(heads)] = True
            if len(jokes := (listed & allowed).nonzero()[0]) >= ENOUGH:
                return jokes
        return allowed.nonzero()[0]
