"""A generated catalogue and its raters, whose truth is known."""

import numpy as np

from bot.jokes.training import features
from models.jokes.choice import Chooser, Member
from models.jokes.fit import fit
from models.jokes.inputs import TRUSTED, JokeFacts, MemberRatings, Ratings

KINDS = ("animals", "food", "school", "work")
FORMS = ("riddle", "story", "one-liner")
JOKES = [
    JokeFacts(f"j{i}", f"A joke of {KINDS[i % 4]}.", (KINDS[i % 4],), (FORMS[i % 3],), 3.0)
    for i in range(120)
]
IDS = [joke.id for joke in JOKES]
OLD, EVERY = np.arange(60), np.arange(120)  # only the old jokes have a history
MEANS = np.random.default_rng(0).normal(1, 1.5, 120)
# A taste that nothing in the text gives away: people like one side or the other.
SIDE = np.where(EVERY // 4 % 2, 2.0, -2.0)


def ratings(users=(), jokes=(), scores=()):
    return Ratings(*map(np.ravel, (np.int32(users), np.int32(jokes), np.float32(scores))))


def rate(people, jokes, each=30, means=MEANS, seed=0):
    rng = np.random.default_rng(seed)
    rated = jokes[rng.random((people, len(jokes))).argsort()[:, :each]]
    generosity, taste = rng.standard_normal((2, people, 1))
    scores = means[rated] + 2.7 * generosity + taste * SIDE[rated] + rng.normal(0, 3, rated.shape)
    return ratings(np.arange(people).repeat(each), rated, scores.clip(-10, 10))


HISTORY = [rate(1500, OLD)]


def fitted(history=(), members=None, places=TRUSTED, jokes=JOKES):
    """The server at place n has the id 100 + n."""
    members = members or ratings()
    places = np.broadcast_to(np.int32(places), members.users.shape)
    servers = list(range(100, 101 + places.max(initial=0)))
    return fit(jokes, features(jokes, {}), history, MemberRatings(members, places, servers))


def serve(model, count, given=(), score=None, likes=(), seed=0):
    """The next jokes for a member, who rates each by `score` if there is one."""
    chooser, rng, given = Chooser(model), np.random.default_rng(seed), dict(given)
    seen, picks = list(given), []
    for _ in range(count):
        member, unseen = Member(given, seen, likes), ~np.isin(model.ids, seen)
        picks.append(chooser.explain(member, chooser.choose(member, unseen, rng)))
        seen.append(picks[-1].joke)
        if score:
            given[seen[-1]] = score(int(seen[-1][1:]))
    return picks


def kinds_among(catalogue, jokes):
    return [name for name, mask in catalogue.kinds.items() if (mask & jokes).any()]


def side_learnt(model, jokes, server=None):
    """How well liking one side's jokes, and not the other's, carries over to the rest."""
    given = {IDS[i]: 4 * SIDE[i] for i in jokes[:8]}
    shift = model.predict(given, server) - model.predict({}, server)
    return np.corrcoef(shift[jokes[8:]], SIDE[jokes[8:]])[0, 1]
