"""Predict a member's ratings as a Gaussian conditional mean.

A member's ratings are jointly Gaussian with mean m and item-item covariance L Lᵀ + diag(noise).
Given their ratings r of the jokes O, the expected rating of joke i is

    m[i] + L[i] L[O]ᵀ C⁻¹ (r - m[O])        C = L[O] L[O]ᵀ + diag(noise[O])

which is a sum with one term for each rated joke. L is the learnt loadings beside the content.

Jester's crowds, years apart, disagree about some jokes by two points. So m, the loadings and the
noise are kept in several views, the first for everybody and one for each crowd, and a member is
read through the view of the crowd most likely to have rated the jokes that they did. What a
server's own ratings add to m and the loadings is applied in that server alone.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

import numpy as np

from models.jokes.inputs import FACTORS

LIMIT = np.float32(10)


class Server(NamedTuple):
    """One server's row of `Local`."""

    jokes: np.ndarray
    shifts: np.ndarray
    raters: np.ndarray
    detailed: np.ndarray  # the jokes, in order, whose loadings it shifts too
    loading_shifts: np.ndarray


class Local(NamedTuple):
    """What each server adds to the shared model: a sparse matrix of servers by jokes."""

    servers: np.ndarray
    starts: np.ndarray  # where each server's entries begin, and the last one's end
    jokes: np.ndarray  # for each entry, in order within its server
    shifts: np.ndarray  # to the mean
    raters: np.ndarray
    detailed: np.ndarray  # the entries with enough raters to shift the loadings too
    loading_shifts: np.ndarray

    @classmethod
    def empty(cls) -> Self:
        return cls._make([*np.empty((6, 0), int), np.empty((0, FACTORS), np.float32)])

    def between(self, start: int, stop: int) -> Server:
        at = slice(start, stop)
        detailed = slice(*self.detailed.searchsorted((start, stop)).tolist())
        return Server(
            self.jokes[at],
            self.shifts[at],
            self.raters[at],
            self.jokes.take(self.detailed[detailed]),
            self.loading_shifts[detailed],
        )


class Posterior(NamedTuple):
    """What one member's ratings imply."""

    view: int
    server: Server
    rated: np.ndarray
    scores: np.ndarray
    residuals: np.ndarray  # r - m[O]
    loadings: np.ndarray  # L[O]
    weights: np.ndarray  # C⁻¹ (r - m[O])
    taste: np.ndarray  # L[O]ᵀ times the weights
    means: np.ndarray  # m for every joke, and all that the server adds to its prediction


@dataclass(frozen=True, eq=False)
class Recommender:
    ids: list[str]
    kinds: list[str]  # subjects and forms
    interests: list[str]
    means: np.ndarray  # views by jokes
    loadings: np.ndarray  # views by jokes by factors
    noise: np.ndarray  # views by jokes
    affinity: np.ndarray  # jokes by views: log odds that a rater of the joke is of that crowd
    content: np.ndarray  # jokes by more factors: one for each kind, and then the text's
    strengths: np.ndarray  # jokes by kinds: how plainly the joke is of the kind, from 0 to 1
    mentions: np.ndarray  # jokes by interests: the same for those
    is_form: np.ndarray  # for each kind
    counts: np.ndarray  # the ratings behind each joke's shared mean
    lengths: np.ndarray  # in characters
    quality: np.ndarray  # its label, or 0 for a joke that an operator or member added
    local: Local

    @cached_property
    def positions(self) -> dict[str, int]:
        return {joke: position for position, joke in enumerate(self.ids)}

    @cached_property
    def everything(self) -> np.ndarray:
        return np.arange(len(self.ids))

    @cached_property
    def belongs(self) -> np.ndarray:
        return self.strengths > 0

    @cached_property
    def _entries(self) -> dict[int | None, tuple[int, int]]:
        spans = pairwise(self.local.starts.tolist())
        return dict(zip(self.local.servers.tolist(), spans, strict=True))

    def server(self, server: int | None) -> Server:
        return self.local.between(*self._entries.get(server, (0, 0)))

    def save(self, file: BinaryIO) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        np.savez(file, **arrays.pop("local")._asdict(), **arrays)

    @classmethod
    def load(cls, file: Path | BinaryIO) -> Self:
        with np.load(file) as saved:
            arrays = dict(saved)
        local = Local(*map(arrays.pop, Local._fields))
        names = {key: arrays.pop(key).tolist() for key in ("ids", "kinds", "interests")}
        return cls(**names, **arrays, local=local)

    def locate(self, jokes: Iterable[str]) -> np.ndarray:
        """The positions of those that the model has."""
        positions = self.positions
        return np.array([positions[joke] for joke in jokes if joke in positions], np.intp)

    def arrays(self, ratings: Mapping[str, float]) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the rated jokes that the model has, and their scores."""
        positions = self.positions
        scores = [score for joke, score in ratings.items() if joke in positions]
        return self.locate(ratings), np.array(scores, np.float32)

    def predict(self, ratings: Mapping[str, float], server: int | None = None) -> np.ndarray:
        """The member's expected rating of every joke, in the order of `ids`."""
        return self.expect(self.posterior(ratings, server), self.everything)

    def expect(self, posterior: Posterior, jokes: np.ndarray) -> np.ndarray:
        """The same from a posterior, for the jokes at these positions."""
        loadings, taste = self.loadings[posterior.view], posterior.taste
        expected = posterior.means[jokes] + dot_rows(loadings, jokes, taste[: loadings.shape[1]])
        expected += dot_rows(self.content, jokes, taste[loadings.shape[1] :])
        return np.minimum(np.maximum(expected, -LIMIT), LIMIT)

    def posterior(self, ratings: Mapping[str, float], server: int | None) -> Posterior:
        rated, scores = self.arrays(ratings)
        view = int(np.add.reduce(self.affinity.take(rated, 0)).argmax())
        rows = np.concatenate([self.loadings[view].take(rated, 0), self.content.take(rated, 0)], 1)
        means, here = self.means[view].copy(), self.server(server)
        means.put(here.jokes, means.take(here.jokes) + here.shifts)
        if len(here.detailed):
            at = here.detailed.searchsorted(rated).clip(max=len(here.detailed) - 1)
            rows[:, :FACTORS] += here.loading_shifts[at] * (here.detailed[at] == rated)[:, None]

        residuals = scores - means[rated]
        weights = _solve(rows, self.noise[view][rated], residuals)
        taste = weights.dot(rows)
        if len(here.detailed):
            means[here.detailed] += here.loading_shifts.dot(taste[:FACTORS])
        return Posterior(view, here, rated, scores, residuals, rows, weights, taste, means)


def dot_rows(matrix: np.ndarray, rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """`matrix[rows] @ vector`. Copying the rows out first pays only if they are few."""
    if len(rows) < len(matrix) / 4:
        return matrix.take(rows, 0).dot(vector)
    return matrix.dot(vector)[rows]


def _solve(loadings: np.ndarray, noise: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """C⁻¹ times the residuals, by the smaller of two systems that Woodbury's identity equates."""
    count, width = loadings.shape
    if count <= width:
        system = loadings.dot(loadings.T)
        system.ravel()[:: count + 1] += noise
        return np.linalg.solve(system, residuals)
    scale = noise**-0.5
    loadings, scaled = loadings * scale[:, None], residuals * scale
    system = loadings.T.dot(loadings)
    system.ravel()[:: width + 1] += 1
    return (scaled - loadings.dot(np.linalg.solve(system, loadings.T.dot(scaled)))) * scale
