"""Choose a member's next joke, and say why.

A joke's merit is its predicted rating plus a bonus for what the member may love. Two rules come
before merit, each giving way if no joke meets it: the first jokes are short, good and unlike each
other, and `LONGEST_RUN` in a row of one kind, or of what they love, are followed by something else.
Of the jokes that remain, those on the `Shortlist` are scored.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import compress

import numpy as np

from models.jokes.inputs import QUORUM
from models.jokes.loves import PROVEN, RECENCY, Loves
from models.jokes.recommender import Recommender, Server
from models.jokes.shortlist import Shortlist

RELEVANCE = 12.0  # points between the joke most on a topic and one that is barely on it
SKIPS = 100  # the last jokes, among which an unrated one is remembered

OPENING = 5  # jokes
SHORT = 160  # characters, or about 30 words
CHARACTERS_A_POINT = 15  # what length costs the much-rated joke among them
OPENERS = 0.03  # the share of labelled jokes that are good enough
LONGEST_RUN = 5
LOVED = 0.25  # the chance at which a kind counts as loved in a run

# Once a member has rated enough, some of their jokes are those that operators and members added.
AUDITION_AFTER, AUDITION_SHARE = 10, 0.1

LIKED = 2.0  # mean score, counting one 0 more than they gave, at which a kind is one they like
SMALLEST_REASON = 0.15  # points by which a rating must lift a joke to be cited
BEST = 0.15  # the share of jokes that may be called the best


@dataclass(frozen=True)
class Member:
    ratings: Mapping[str, float] = field(default_factory=dict)
    seen: Sequence[str] = ()  # oldest first, rated or not
    likes: Collection[str] = ()  # kinds that they say they like


class Reason(StrEnum):
    STATED = "stated"  # the member says that they like `kind`
    KIND = "kind"  # they rate `kind` highly
    SIMILAR = "similar"  # they liked the joke `because`, and that lifts this one
    UNTRIED = "untried"  # they have rated other jokes, but none of `kind`
    FAVOURITE = "favourite"  # many have rated it, and highly
    NEW = "new"  # an operator or member added it, and few have rated it
    BEST_LEFT = "best_left"  # none of those: it is among the best that remain
    UNSEEN = "unseen"  # or not even that


@dataclass(frozen=True)
class Pick:
    joke: str
    predicted: float
    reason: Reason
    kind: str | None = None
    because: str | None = None


class Chooser:
    def __init__(self, model: Recommender) -> None:
        self._model = model
        self._loves = Loves(model)
        self._shortlist = Shortlist(model, self._loves)
        self._of_kind = self._loves.jokes
        self._kinds = [tuple(row.nonzero()[0].tolist()) for row in self._of_kind.T]  # of each joke
        self._subjects = set(np.flatnonzero(~model.is_form).tolist())
        rated, means, short = model.counts >= QUORUM, model.means[0], model.lengths <= SHORT
        good, best = np.quantile([0, *means[rated]], [0.6, 0.8]).clip(1)
        graded_best = model.quality >= np.quantile(model.quality, 1 - OPENERS).clip(1)
        self._favourite = rated & (means >= good)
        self._openers = short & np.where(rated, means >= best, graded_best)
        self._proven = set(np.flatnonzero(model.counts >= PROVEN).tolist())
        self._one_liners = model.belongs @ np.isin(model.kinds, "one-liner")
        proven = np.flatnonzero(short & (model.counts >= PROVEN) & (means > 0))
        cost = model.lengths / CHARACTERS_A_POINT - means
        self._proven_openers = proven[cost[proven].argsort()]
        self._added = ~rated & (model.quality == 0)
        self._average = np.hstack([model.loadings[0].mean(axis=0), model.content.mean(axis=0)])

    def choose(
        self,
        member: Member,
        allowed: np.ndarray,
        rng: np.random.Generator,
        server: int | None = None,
        relevance: np.ndarray | None = None,  # from 0 to 1, if they asked for a topic
    ) -> str:
        """The next joke among those allowed, of which there must be one."""
        model, loves = self._model, self._loves
        posterior = model.posterior(member.ratings, server)
        if relevance is not None:
            (jokes,) = allowed.nonzero()
            bonus = RELEVANCE * relevance[jokes]
        else:
            last = model.locate(member.seen[-len(RECENCY) :])
            skipped = model.locate(id for id in member.seen[-SKIPS:] if id not in member.ratings)
            love = loves.chances(posterior, member.likes)
            points = loves.points(love, last, skipped)
            allowed = _narrow(allowed, self._rules(member, last, love, rng, posterior.server))
            jokes = self._shortlist.among(allowed, points, len(member.seen), posterior.server)
            bonus = loves.bonus(points, jokes)
        return model.ids[jokes[(model.expect(posterior, jokes) + bonus).argmax()]]

    def explain(self, member: Member, id: str, server: int | None = None) -> Pick:
        """Why this joke suits the member, leaving out their own rating of it.

        The prediction is the shared model's: the server's could give away a neighbour's rating.
        """
        model, joke = self._model, self._model.positions[id]
        posterior = model.posterior({j: r for j, r in member.ratings.items() if j != id}, None)
        predictions, scores = model.expect(posterior, model.everything), posterior.scores
        predicted = predictions.item(joke)
        kinds = np.flatnonzero(model.belongs[joke])
        for name in compress(self._loves.names, self._of_kind[:, joke]) if member.likes else ():
            if name in member.likes:
                return Pick(id, predicted, Reason.STATED, name)
        if len(scores) and len(kinds):
            # A kind is liked if its scores are high, and higher than the member's other scores.
            rated = self._of_kind[kinds].take(posterior.rated, axis=1)
            tried, totals = rated.sum(axis=1), rated.dot(scores)
            inside, outside = (
                totals / (tried + 1),
                (scores.sum() - totals) / (len(scores) - tried + 1),
            )
            lead = (inside >= LIKED) * (inside - outside)
            if lead.max() >= 1:
                return Pick(id, predicted, Reason.KIND, model.kinds[kinds[lead.argmax()]])
            # A high rating raises every joke. It is a reason only for those that it raises most.
            row = np.concatenate([model.loadings[posterior.view, joke], model.content[joke]])
            lifts = posterior.weights * posterior.loadings.dot(row - self._average)
            lifts *= (scores > 0) & (posterior.weights > 0)
            if lifts.max() >= SMALLEST_REASON:
                because = model.ids[posterior.rated[lifts.argmax()]]
                return Pick(id, predicted, Reason.SIMILAR, because=because)
            untried = kinds[(tried == 0) & ~model.is_form[kinds]]
            if len(untried) and model.quality[joke] and not self._favourite[joke]:
                return Pick(id, predicted, Reason.UNTRIED, model.kinds[untried[0]])
        if self._favourite[joke]:
            return Pick(id, predicted, Reason.FAVOURITE)
        if self._added[joke] and self._new(model.server(server))[joke]:
            return Pick(id, predicted, Reason.NEW)
        best = np.count_nonzero(predictions > predicted) <= BEST * len(model.ids)
        return Pick(id, predicted, Reason.BEST_LEFT if best else Reason.UNSEEN)

    def _rules(
        self,
        member: Member,
        last: np.ndarray,
        love: np.ndarray,
        rng: np.random.Generator,
        server: Server,
    ) -> Iterator[np.ndarray]:
        """Masks that the next joke should be in, the most important first."""
        model, kinds = self._model, [set(self._kinds[joke]) for joke in last.tolist()]
        if len(member.seen) < OPENING:
            for kind in sorted(self._subjects & set().union(*kinds)):
                if model.kinds[kind] not in member.likes:
                    yield ~self._of_kind[kind]
            if len(last) and self._proven.isdisjoint(last.tolist()):
                yield from (model.everything == joke for joke in self._proven_openers)
            yield self._openers
            if not (len(last) and self._one_liners[last[-1]]):
                yield self._openers & self._one_liners
        if len(run := kinds[-LONGEST_RUN:]) == LONGEST_RUN:
            loved = set((love >= LOVED).nonzero()[0].tolist())
            only_loves = all(loved & one for one in run)
            for kind in sorted(set.intersection(*run).union(loved if only_loves else ())):
                yield ~self._of_kind[kind]
            if only_loves:  # or the change would be a joke that merely lacks the label
                texts = model.content[:, len(model.kinds) :]
                yield texts @ texts[last[-LONGEST_RUN:]].sum(axis=0) <= 0
        if len(member.ratings) >= AUDITION_AFTER and rng.random() < AUDITION_SHARE:
            yield self._new(server)

    def _new(self, server: Server) -> np.ndarray:
        new = self._added.copy()
        new[server.jokes[server.raters >= QUORUM]] = False
        return new


def _narrow(allowed: np.ndarray, rules: Iterable[np.ndarray]) -> np.ndarray:
    """Each rule in turn is applied, unless it would leave nothing."""
    for rule in rules:
        if left := np.count_nonzero(narrower := allowed & rule):
            allowed = narrower
        if left == 1:
            break
    return allowed
