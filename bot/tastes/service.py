"""Taste profiles: a member's title, likes and mixture, what to try next, and a server's mixture."""

import asyncio
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from bot.app import App
from bot.errors import Refusal
from bot.jokes.catalogue import Joke, JokeCatalogue
from bot.jokes.subjects import subjects
from bot.jokes.wording import kind_name, kind_phrase
from bot.tastes import store
from bot.tiers import Place
from models.tastes.model import ENOUGH, HELD, TasteModel

SHOWN = 3  # loves, dislikes, favourites and suggestions
CHARTED = 5
LEAST_CHARTED = 0.04
REST = "everything else"
UNDECIDED = "Still a mystery"  # in place of a title
ONE_SIDED = 6  # a mean rating that earns a title by itself, either way

# A server's mixture must not give away a member's, even to someone who compares two of them.
GROUP = 5  # raters are taken in by whole groups, so that no change is one newcomer's
HOLDERS = 2  # a taste is named only if so many hold it
SERVER_STEP = 5  # per cent
SERVER_SECONDS = 3600  # between looks at the same raters' ratings
MOST_RATERS = 40 * GROUP


class Row(NamedTuple):
    name: str
    percent: int


@dataclass(frozen=True)
class Mixture:
    shares: dict[str, float]  # by name, largest first; the rest of 1 may not be named

    @property
    def unnamed(self) -> float:
        return max(0.0, 1 - sum(self.shares.values()))

    def rows(self, step: int = 1) -> list[Row]:
        """The largest few and then the rest, rounded to `step` so that they add up to 100."""
        large = {n: s for n, s in islice(self.shares.items(), CHARTED) if s >= LEAST_CHARTED}
        exact = np.array([*large.values(), max(0, 1 - sum(large.values()))]) * 100 / step
        whole = exact.astype(int)
        whole[np.argsort(whole - exact, kind="stable")[: 100 // step - whole.sum()]] += 1
        return [Row(n, step * int(w)) for n, w in zip([*large, REST], whole, strict=True) if w]


@dataclass(frozen=True)
class Suggestion:
    joke: Joke
    kind: str  # empty if it is not for one of their tastes
    why: str


@dataclass(frozen=True)
class Profile:
    needed: int  # more ratings; while any are, the rest is empty
    ratings: int = 0
    title: str | None = None
    confident: bool = False  # some kind stands out in their ratings by more than chance
    mixture: Mixture = field(default_factory=lambda: Mixture({}))
    loves: list[str] = field(default_factory=list)  # names, by their ratings or their own word
    dislikes: list[str] = field(default_factory=list)
    favourites: list[tuple[Joke, float]] = field(default_factory=list)
    suggestions: list[Suggestion] = field(default_factory=list)


class Tastes:
    """The first profile after a start may have to wait for the model: see `ready`."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._servers: dict[int, tuple[object, dict[str, float]]] = {}

    @property
    def ready(self) -> bool:
        return self._app.fitted_tastes.model is not None

    async def needed(self, member: str) -> int:
        return max(0, ENOUGH - len(await self._app.jokes.ratings(member)))

    async def profile(self, member: str, place: Place) -> Profile:
        jokes = self._app.jokes
        history = await jokes.history(member)
        ratings, said = history.ratings, history.preferences
        if len(ratings) < ENOUGH:
            return Profile(ENOUGH - len(ratings))
        catalogue, model = await self._app.fitted_jokes.get(), await self._app.fitted_tastes.get()
        named, opinions = await self._named(place), catalogue.opinions(ratings)
        # What they have said themselves overrules what their ratings suggest.
        shown = {one.kind: one.mean > 0 for one in opinions if one.kind in named}
        shown = {kind: liked for kind, liked in shown.items() if said.get(kind, liked) == liked}
        loves = [kind for kind, liked in (shown | said).items() if liked and kind in named]
        dislikes = [kind for kind, liked in (shown | said).items() if not liked and kind in named]

        unseen = await jokes.allowed(place) & ~catalogue.mask(history.jokes)
        unseen &= catalogue.fitting(place, [*dislikes, *history.nevers])
        return Profile(
            0,
            len(ratings),
            _title(shown, ratings.values()),
            bool(opinions),
            _mixture(model.mixture(ratings), named),
            list(map(kind_name, loves[:SHOWN])),
            list(map(kind_name, dislikes[:SHOWN])),
            (await jokes.favourites(member, place))[:SHOWN],
            _suggest(catalogue, ratings, loves, unseen, place),
        )

    async def raters(self, guild: int) -> tuple[str, ...]:
        """The raters who make up a server's taste."""
        raters = await store.raters(self._app.db, guild, ENOUGH)
        if len(raters) < GROUP:
            raise Refusal(
                f"A server's taste takes {GROUP} members who reacted to {ENOUGH} jokes here,"
                " so that it gives nobody's away. This one is not there yet."
            )
        return tuple(sorted(raters[: len(raters) // GROUP * GROUP][-MOST_RATERS:]))

    async def server(self, place: Place, raters: tuple[str, ...]) -> list[Row]:
        """From their ratings in that server, with each rater counting the same."""
        assert place.guild
        state = (hash(raters), self._app.clock() // SERVER_SECONDS)
        if self._servers.get(place.guild, [None])[0] != state:
            model = await self._app.fitted_tastes.get()
            ratings = await store.ratings_in(self._app.db, place.guild, raters)
            self._servers[place.guild] = state, await asyncio.to_thread(_blend, ratings, model)
        return _mixture(self._servers[place.guild][1], await self._named(place)).rows(SERVER_STEP)

    async def _named(self, place: Place) -> set[str]:
        return set((await self._app.joke_topics.kinds(place)).values())


def _title(opinions: Mapping[str, bool], scores: Iterable[float]) -> str | None:
    """For the kind that they most surely love, or else for how they rate everything."""
    if loved := next((kind for kind, liked in opinions.items() if liked), None):
        return subjects()[loved].title if loved in subjects() else "Specialist"
    if abs(mean := fmean(scores)) >= ONE_SIDED:
        return "Easy Audience" if mean > 0 else "Tough Crowd"
    return "Discerning Critic" if opinions else None


def _mixture(shares: Mapping[str, float], named: Collection[str]) -> Mixture:
    """The shares are not scaled up to make good what is left out."""
    largest_first = sorted(shares.items(), key=lambda pair: -pair[1])
    return Mixture({kind_name(kind): share for kind, share in largest_first if kind in named})


def _blend(ratings: Sequence[Mapping[str, float]], model: TasteModel) -> dict[str, float]:
    mixtures = np.array([[*model.mixture(own).values()] for own in ratings])
    return {
        name: float(shares.mean())
        for name, shares in zip(model.names, mixtures.T, strict=True)
        if (shares >= HELD).sum() >= HOLDERS
    }


def _suggest(
    catalogue: JokeCatalogue,
    ratings: Mapping[str, float],
    loves: list[str],
    unseen: np.ndarray,
    place: Place,
) -> list[Suggestion]:
    """The best joke left of each kind that they love, in turn, and then of any kind."""
    recommender = catalogue.recommender
    merit = np.where(unseen, recommender.predict(ratings, place.guild), -np.inf)
    suggestions: list[Suggestion] = []
    for kind in loves * SHOWN + [""] * SHOWN:
        choices = np.where(catalogue.kinds[kind], merit, -np.inf) if kind else merit
        if choices[best := int(choices.argmax())] > -np.inf:
            merit[best] = -np.inf
            why = f"because you like {kind_phrase(kind)}" if kind else "among my best bets for you"
            suggestions.append(Suggestion(catalogue.jokes[recommender.ids[best]], kind, why))
        if len(suggestions) == SHOWN:
            break
    return suggestions
