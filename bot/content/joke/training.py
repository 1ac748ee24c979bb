"""Gathers everything that the recommender learns from, and fits it. This is bulk work."""

from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from bot.content.joke.catalogue import load_catalogue
from bot.content.joke.history import History, history_files
from bot.content.joke.lexicon import load_lexicon
from bot.home import Home, replacing
from bot.store.rating import all_ratings
from models.joke.inputs import JokeFacts, Ratings


def gather(home: Home) -> tuple[list[JokeFacts], dict[str, Ratings], Ratings]:
    """The jokes, each source's ratings of them, and the members' own."""
    jokes = [
        JokeFacts(joke.id, joke.text, joke.categories, joke.quality)
        for joke in load_catalogue(home.database).values()
    ]
    positions = {joke.id: position for position, joke in enumerate(jokes)}
    history = {path.stem: History.load(path).among(positions) for path in history_files(home)}
    return jokes, history, _members_ratings(home, positions)


def train(home: Home, destination: Path) -> None:
    from models.joke.fit import fit  # stays out of the process that only serves

    recommender = fit(*gather(home), load_lexicon())
    with replacing(destination) as file:
        recommender.save(file)


def _members_ratings(home: Home, positions: Mapping[str, int]) -> Ratings:
    rows = np.fromiter(
        (
            (user, positions[joke], score)
            for user, (_, theirs) in enumerate(groupby(all_ratings(home.database), itemgetter(0)))
            for _, joke, score in theirs
            if joke in positions
        ),
        dtype=[("users", np.int32), ("jokes", np.int32), ("scores", np.float32)],
    )
    return Ratings(rows["users"], rows["jokes"], rows["scores"])
