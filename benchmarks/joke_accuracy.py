"""Ways to measure a scorer on users that it has never seen."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.joke_data import JESTER, without
from models.jokes.choice import Chooser, Member
from models.jokes.recommender import Recommender

Scorer = Callable[[Mapping[str, float]], np.ndarray]
Server = Callable[[dict[str, float], np.ndarray], int]

GAUGE = [number - 1 for number in (5, 7, 8, 13, 15, 16, 17, 18, 19, 20)]


class Trial(NamedTuple):
    given: list[dict[str, float]]  # one for each user
    hidden: np.ndarray  # users by jokes

    def errors(self, score: Scorer) -> np.ndarray:
        width = self.hidden.shape[1]
        return np.array([score(given)[:width] for given in self.given]).clip(-10, 10) - self.hidden


def given_random(users: np.ndarray, count: int) -> Trial:
    """Everyone with more than `count` ratings gives that many at random; the rest are hidden."""
    hidden = users[(~np.isnan(users)).sum(axis=1) > count]
    shuffled = (np.random.default_rng(count).random(hidden.shape) + np.isnan(hidden)).argsort()
    given = [_pick(row, jokes) for row, jokes in zip(hidden, shuffled[:, :count], strict=True)]
    np.put_along_axis(hidden, shuffled[:, :count], np.nan, axis=1)
    return Trial(given, hidden)


def given_others(users: np.ndarray, jokes: Sequence[int], count: int) -> Trial:
    """Ratings of `jokes` are hidden, and `count` ratings of other jokes given."""
    others = without(users, jokes)
    enough = (~np.isnan(others)).sum(axis=1) > count
    hidden = np.where(np.isnan(others), users, np.nan)[enough]
    return Trial(given_random(others, count).given, hidden)


def given_gauge(users: np.ndarray) -> Trial:
    users = users[~np.isnan(users[:, GAUGE]).any(axis=1)]
    return Trial([_pick(row, GAUGE) for row in users], without(users, GAUGE))


def rmse(errors: np.ndarray) -> float:
    return float(np.sqrt(np.nanmean(errors**2)))


def nmae(errors: np.ndarray) -> float:
    """Eigentaste's measure: each user's mean absolute error, averaged, over the scale's range."""
    return float(np.nanmean(np.abs(errors), axis=1).mean() / 20)


def own_mean(ratings: Mapping[str, float]) -> np.ndarray:
    return np.full(len(JESTER), np.mean(list(ratings.values())))


def replay(serve: Server, users: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """For each user who rated everything, the mean of the first ten served, rated one by one."""
    means = []
    for row in users[~np.isnan(users).any(axis=1)]:
        ratings, unseen = {}, allowed.copy()
        for _ in range(10):
            joke = serve(ratings, unseen)
            ratings[JESTER[joke]], unseen[joke] = float(row[joke]), False
        means.append(np.mean(list(ratings.values())))
    return np.array(means)


def best_of(score: Scorer) -> Server:
    return lambda ratings, unseen: int(np.where(unseen, score(ratings), -np.inf).argmax())


def choice_of(recommender: Recommender) -> Server:
    chooser, rng = Chooser(recommender), np.random.default_rng(0)

    def serve(ratings: dict[str, float], unseen: np.ndarray) -> int:
        allowed = np.zeros(len(recommender.ids), bool)
        allowed[: len(unseen)] = unseen
        return JESTER.index(chooser.choose(Member(ratings, list(ratings)), allowed, rng))

    return serve


def _pick(row: np.ndarray, jokes: Sequence[int]) -> dict[str, float]:
    return {JESTER[joke]: float(row[joke]) for joke in jokes}
