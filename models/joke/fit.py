"""Fit the recommender: item-item covariance from ratings, blended with text."""

from collections.abc import Mapping, Sequence

import numpy as np

from models.joke.inputs import JokeFacts, Lexicon, Ratings
from models.joke.recommender import Recommender
from models.joke.text import embed

FACTORS = 16


def fit(
    jokes: Sequence[JokeFacts], history: Mapping[str, Ratings], members: Ratings, lexicon: Lexicon
) -> Recommender:
    size = len(jokes)
    texts = embed(jokes, lexicon)
    prior = np.array([0.5 + 0.8 * ((joke.quality or 3) - 3) for joke in jokes])
    counts, sums = np.zeros(size), np.zeros(size)
    for ratings in [*history.values(), members]:
        counts += np.bincount(ratings.jokes, minlength=size)
        sums += np.bincount(ratings.jokes, ratings.scores, minlength=size)
    means = (sums + 30 * prior) / (counts + 30)
    factors = np.zeros((size, FACTORS))
    factors[:, -1] = 2.7
    core = np.flatnonzero(counts >= 100)[:300]
    if history and len(core) > FACTORS:
        products, pairs = np.zeros((2, len(core), len(core)))
        for ratings in history.values():
            kept = np.isin(ratings.jokes, core)
            at = ratings.users[kept], np.searchsorted(core, ratings.jokes[kept])
            centred, seen = np.zeros((2, ratings.users.max(initial=0) + 1, len(core)), np.float32)
            centred[at], seen[at] = (ratings.scores - means[ratings.jokes])[kept], 1
            products += centred.T @ centred
            pairs += seen.T @ seen
        values, vectors = np.linalg.eigh((products + 100 * 7) / (pairs + 100))
        factors[core] = (vectors * np.sqrt((values - 15).clip(0)))[:, -FACTORS:]
        factors[core] *= np.sign(factors[core, -1].sum())
    fade = np.sqrt(100 / (100 + counts))[:, None]
    loadings = np.hstack([factors, 2 * fade * texts])
    ids = [joke.id for joke in jokes]
    return Recommender(ids, means, loadings, np.full(size, 16.0), counts, texts)
