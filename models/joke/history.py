"""Learn the most rated jokes from trusted history, through statistics of pairs of jokes.

Generous raters stay longer, so they are over-counted among those who rated any late joke.
Each rater's bias b is therefore taken out of the means and of the products of ratings x:

    cov[i, j] = mean over the raters of both (x[i] x[j] - b²) + var(b)

Such a matrix is far from positive definite where few rated both. It is not inverted: loadings
W are fitted to it, minimising Σ pairs[i, j] (cov[i, j] - W[i]·W[j])² over i ≠ j.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.joke.inputs import Ratings
from models.joke.profile import FACTORS, GENEROSITY, NOISE, Profiles

BIAS_DAMPING = NOISE / GENEROSITY**2
POOL_RIDGE = 1000.0
CROWD_RIDGE = 10_000.0
CROWD_DAMPING = 30  # ratings at which a source's own mean or variance counts for half
LEAST_NOISE = 4.0


@dataclass(frozen=True)
class Summary:
    """All that is kept of one source."""

    raters: int
    means: np.ndarray
    pairs: np.ndarray  # how many rated both; the diagonal counts each joke's ratings
    products: np.ndarray  # pairs times covariance
    shares: np.ndarray  # each joke's share of a typical rater's ratings


def summarise(ratings: Ratings, core: np.ndarray) -> Summary:
    """The statistics of the jokes that `core` marks."""
    width = core.sum()
    # Ratings of other jokes land in a spare last column, which is quicker than filtering them.
    column = np.where(core, core.cumsum() - 1, width)
    cells = column[ratings.jokes]
    cells += ratings.users * (width + 1)
    scores, seen = np.zeros((2, ratings.users.max() + 1, width + 1), np.float32)
    scores.ravel()[cells], seen.ravel()[cells] = ratings.scores, 1
    scores, seen = scores[:, :width], seen[:, :width]

    ones = np.ones(width, np.float32)
    given, totals = seen @ ones, scores @ ones
    shrink = 1 / (given + BIAS_DAMPING)
    pairs = _gram(seen)
    scratch = seen * np.sqrt(shrink)[:, None]
    means = np.linalg.solve(
        np.diag(pairs.diagonal() + 1e-3) - _gram(scratch),
        np.ones_like(given) @ scores - (shrink * totals) @ seen,
    ).astype(np.float32)

    bias_squared = (shrink * (totals - seen @ means)) ** 2 + NOISE * shrink
    scores -= np.multiply(seen, means, out=scratch)
    biases = _gram(np.multiply(seen, np.sqrt(bias_squared)[:, None], out=scratch))
    raters = np.count_nonzero(given)
    products = _gram(scores) - biases + pairs * bias_squared[given > 0].sum() / max(raters, 1)
    return Summary(raters, means, pairs, products, (1 / given.clip(1)) @ seen / max(raters, 1))


def pool(sources: Sequence[Summary]) -> Profiles:
    """Every source together, each with its own overall level."""
    counts = np.array([source.pairs.diagonal() for source in sources])
    own = np.array([source.means for source in sources])
    levels = np.zeros((len(sources), 1))
    for _ in range(20):
        means = np.average(own - levels, axis=0, weights=counts)
        levels = np.average(own - means, axis=1, weights=counts + 1e-9, keepdims=True)

    pairs = np.sum([source.pairs for source in sources], axis=0)
    products = np.sum([source.products for source in sources], axis=0)
    prior = np.zeros((len(means), FACTORS))
    prior[:, 0] = GENEROSITY
    covariance = (products + 10 * GENEROSITY**2) / (pairs + 10)
    values, vectors = np.linalg.eigh(covariance)
    leading = (vectors * np.sqrt((values - NOISE).clip(1)))[:, ::-1][:, :FACTORS]
    start = np.zeros_like(prior)
    start[:, : leading.shape[1]] = leading * np.copysign(1, leading[:, 0].sum())
    loadings = _factorise(products, pairs, start, prior, POOL_RIDGE, rounds=8)
    variances = (products.diagonal() + 10 * (NOISE + GENEROSITY**2)) / (pairs.diagonal() + 10)
    return Profiles(means, loadings, _unexplained(variances, loadings))


def specialise(pooled: Profiles, source: Summary) -> tuple[float, Profiles]:
    """A source's level above the pool, and its own view of the jokes about that level."""
    counts = source.pairs.diagonal()
    trust = counts / (counts + CROWD_DAMPING)
    level = np.average(source.means - pooled.means, weights=counts)
    means = pooled.means + trust * (source.means - level - pooled.means)
    loadings = _factorise(
        source.products, source.pairs, pooled.loadings, pooled.loadings, CROWD_RIDGE, rounds=3
    )
    variances = pooled.noise + (pooled.loadings**2).sum(axis=1)
    variances += trust * (source.products.diagonal() / counts.clip(1) - variances)
    return level, Profiles(means, loadings, _unexplained(variances, loadings))


def _factorise(
    products: np.ndarray,
    pairs: np.ndarray,
    loadings: np.ndarray,
    prior: np.ndarray,
    ridge: float,
    rounds: int,
) -> np.ndarray:
    apart = 1 - np.eye(len(pairs))
    products, pairs = products * apart, pairs * apart
    for _ in range(rounds):
        outer = (loadings[:, :, None] * loadings[:, None, :]).reshape(len(pairs), -1)
        normal = (pairs @ outer).reshape(-1, FACTORS, FACTORS) + ridge * np.eye(FACTORS)
        best = np.linalg.solve(normal, (products @ loadings + ridge * prior)[..., None])[..., 0]
        # Every row moves at once, so a full step would overshoot and oscillate.
        loadings = (loadings + best) / 2
    return loadings


def _gram(matrix: np.ndarray) -> np.ndarray:
    return (matrix.T @ matrix).astype(float)


def _unexplained(variances: np.ndarray, loadings: np.ndarray) -> np.ndarray:
    return (variances - (loadings**2).sum(axis=1)).clip(LEAST_NOISE)
