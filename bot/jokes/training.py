"""Keeps the recommender in step with the catalogue and the ratings."""

import asyncio
from array import array
from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

import numpy as np

from bot.app import App
from bot.db import meta
from bot.fitted import Fitted
from bot.home import Home, replacing
from bot.jokes.catalogue import FOLDER, JokeCatalogue, interests, load_catalogue
from bot.jokes.store import all_jokes
from bot.ratings.history import Histories
from bot.ratings.shipped import sources
from bot.ratings.store import all_ratings, local_members
from models.jokes.features import Features, Meanings, describe, guess
from models.jokes.fit import fit
from models.jokes.inputs import NO_SERVER, TRUSTED, JokeFacts, Lexicon, MemberRatings, Ratings
from models.jokes.recommender import Recommender

MEANINGS = FOLDER / "meanings.npz"


class FittedJokes(Fitted[JokeCatalogue]):
    title = "the joke recommender"
    packages = ("bot.jokes", "models.jokes")

    def __init__(self, app: App) -> None:
        super().__init__(app, "joke")
        self._last_refit = 0.0

    async def content(self) -> object:
        histories = await asyncio.to_thread(Histories(self.app.home).versions)
        return await meta.counter(self.app.db, "jokes"), histories

    async def content_served(self) -> str:
        """For the models that are fitted on the catalogue that this one serves."""
        await self.get()
        return self.version.partition("-")[0]

    async def revision(self) -> object:
        return await self.app.ratings.changes()

    async def fit(self, destination: Path) -> None:
        home, guesses = self.app.home, {}
        # Only an added joke has a stored tier. Guessing takes scikit-learn, and so has a worker of
        # its own: its memory is back before the ratings are read.
        if await asyncio.to_thread(lambda: any(joke.tier for joke in all_jokes(home.database))):
            guesses = await self.app.run_in_worker(guess_added, home)
        await self.app.run_in_worker(train, home, guesses, destination)

    def load(self, file: BinaryIO) -> JokeCatalogue:
        return JokeCatalogue(load_catalogue(self.app.home.database), Recommender.load(file))

    async def on_schedule(self) -> None:
        """New content is taken in at once; new ratings wait for the interval."""
        now = self.app.clock()
        due = abs(now - self._last_refit) >= self.app.config.refit_minutes * 60
        if due:
            self._last_refit = now
        await self.refresh(latest=due)


def guess_added(home: Home) -> dict[str, np.ndarray]:
    return guess(joke_facts(home), meanings())


def train(home: Home, guesses: Mapping[str, np.ndarray], destination: Path) -> None:
    jokes = joke_facts(home)
    positions = {joke.id: position for position, joke in enumerate(jokes)}
    history = map(itemgetter(1), sources(home, positions))
    recommender = fit(jokes, features(jokes, guesses), history, members_ratings(home, positions))
    with replacing(destination) as file:
        recommender.save(file)


def joke_facts(home: Home) -> list[JokeFacts]:
    return [joke.facts for joke in load_catalogue(home.database).values()]


def features(jokes: list[JokeFacts], guesses: Mapping[str, np.ndarray]) -> Features:
    lexicon = Lexicon(_words("positive-words.txt"), _words("negative-words.txt"))
    shipped = meanings()
    return describe(jokes, shipped._replace(rows={**shipped.rows, **guesses}), lexicon, interests())


def members_ratings(home: Home, positions: Mapping[str, int]) -> MemberRatings:
    users, jokes, scores, places = array("i"), array("i"), array("f"), array("i")
    servers: dict[int, int] = {}
    trusted = local_members(home.database)
    for user, (member, rows) in enumerate(groupby(all_ratings(home.database), itemgetter(0))):
        outside = TRUSTED if member in trusted else NO_SERVER
        for _, joke, score, guild in rows:
            if joke in positions:
                users.append(user)
                jokes.append(positions[joke])
                scores.append(score)
                places.append(servers.setdefault(guild, len(servers)) if guild else outside)
    ratings = Ratings(np.asarray(users), np.asarray(jokes), np.asarray(scores))
    return MemberRatings(ratings, np.asarray(places), list(servers))


def meanings() -> Meanings:
    with np.load(MEANINGS) as saved:
        rows = dict(zip(saved["ids"].tolist(), saved["rows"] / np.float32(100), strict=True))
        return Meanings(saved["subjects"].tolist(), rows)


def _words(name: str) -> frozenset[str]:
    text = (FOLDER / name).read_text(encoding="utf-8")
    return frozenset(line for line in text.splitlines() if not line.startswith("#"))
