"""Fit the recommender: item-item covariance from ratings, blended with text.

    covariance = W Wᵀ + T Tᵀ + diag(noise)

W holds the loadings learnt from ratings. T holds the text vectors, and fades as a joke's
ratings come in. Text also sets the prior that each joke's mean and loadings start from.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from models.joke.history import Summary, pool, specialise, summarise
from models.joke.inputs import JokeFacts, Lexicon, Ratings
from models.joke.members import improve
from models.joke.prior import Prior
from models.joke.profile import FACTORS, NOISE, QUORUM, Profiles
from models.joke.recommender import Recommender
from models.joke.text import embed

# Pair statistics are dense, so they cover only the jokes most rated in the history: the core.
CORE_RATINGS = 50
CORE_JOKES = 200
CROWD_RATERS = 1000  # a source this large also gets a view of its own

# How many ratings the text prior is worth.
MEAN_STRENGTH = 20.0
TASTE_STRENGTH = 100.0
TEXT_VARIANCE = 4.0
ROUNDS = 8


def fit(
    jokes: Sequence[JokeFacts], history: Mapping[str, Ratings], members: Ratings, lexicon: Lexicon
) -> Recommender:
    """Learn from each trusted source in `history` and from the untrusted `members`."""
    size = len(jokes)
    sources = [ratings for _, ratings in sorted(history.items()) if len(ratings.scores)]
    tallies = [np.bincount(ratings.jokes, minlength=size) for ratings in sources]
    vouched = sum(tallies, np.zeros(size, int))
    counts = vouched + np.bincount(members.jokes, minlength=size)
    core = np.zeros(size, bool)
    core[np.argsort(-vouched, kind="stable")[:CORE_JOKES]] = True
    core &= vouched >= CORE_RATINGS

    texts = embed(jokes, lexicon)
    prior = Prior(jokes, texts)
    rows, noise = prior.default.copy(), np.full(size, NOISE)
    crowds: list[tuple[Summary, float, Profiles]] = []
    if core.any():
        summaries = [summarise(ratings, core) for ratings in sources]
        pooled = pool(summaries)
        rows[core], noise[core] = np.column_stack([pooled.means, pooled.loadings]), pooled.noise
        large = [summary for summary in summaries if summary.raters >= CROWD_RATERS]
        crowds = [(summary, *specialise(pooled, summary)) for summary in large]

    beyond_core = [
        _matrix(ratings, size)[np.unique(ratings.users[~core[ratings.jokes]])]
        for ratings, tally in zip(sources, tallies, strict=True)
        if tally[~core].any()
    ]
    rest = sparse.vstack([_matrix(members, size), *beyond_core], format="csr")
    rows = _learn(rows, noise, vouched * core, counts, rest, prior)

    fade = np.sqrt(TEXT_VARIANCE * TASTE_STRENGTH / (TASTE_STRENGTH + counts))
    views = 1 + len(crowds)
    means = np.tile(rows[:, 0], (views, 1))
    loadings = np.tile(np.hstack([rows[:, 1:], fade[:, None] * texts]), (views, 1, 1))
    noises = np.tile(noise, (views, 1))
    affinity = np.zeros((size, views))
    for view, (summary, level, own) in enumerate(crowds, start=1):
        means[view] += level
        means[view, core] += own.means - pooled.means
        loadings[view, core, :FACTORS] += own.loadings - pooled.loadings
        noises[view, core] = own.noise
        affinity[:, view] = np.log(1e-4)
        usual = np.average([s.shares for s in summaries], 0, [s.raters for s in summaries])
        affinity[core, view] = np.log(summary.shares / usual + 1e-2)
    ids = [joke.id for joke in jokes]
    return Recommender(ids, means, loadings, noises, affinity, counts, texts)


def _learn(
    known: np.ndarray,
    noise: np.ndarray,
    support: np.ndarray,
    counts: np.ndarray,
    ratings: sparse.csr_array,
    prior: Prior,
) -> np.ndarray:
    """Combine rows `known` from `support` ratings each, the text prior and further ratings."""
    doubt = np.array([MEAN_STRENGTH, *[TASTE_STRENGTH] * FACTORS])
    strength = doubt + support[:, None]
    earned = support[:, None] * known
    expected = prior.given(known, support)
    rows = (earned + doubt * expected) / strength
    if not ratings.nnz:
        return rows

    # A factor on which every joke loads zero would stay at zero.
    rows[:, 2:] += (
        np.random.default_rng(0).normal(0, 0.2, (len(rows), FACTORS - 1)) * (support == 0)[:, None]
    )
    for _ in range(ROUNDS):
        rows = improve(rows, noise, ratings, (earned + doubt * expected) / strength, strength)
        expected = prior.given(rows, counts)
    ceiling = np.maximum(expected[:, 0], np.quantile(expected[:, 0], 0.9))
    rows[:, 0] = np.where(counts < QUORUM, rows[:, 0].clip(max=ceiling), rows[:, 0])
    return rows


def _matrix(ratings: Ratings, size: int) -> sparse.csr_array:
    shape = (ratings.users.max(initial=-1) + 1, size)
    return sparse.csr_array((ratings.scores, (ratings.users, ratings.jokes)), shape=shape)
