"""Keeps the taste model in step with the recommender."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from bot.app import App
from bot.fitted import Fitted
from bot.home import Home, replacing
from bot.jokes.training import members_ratings
from bot.ratings.shipped import SHIPPED, sources
from bot.tastes import store
from models.jokes.consensus import weigh
from models.jokes.inputs import Ratings
from models.tastes.model import TasteModel

JESTER_TOPICS = Path(__file__).parent / "data" / "jester.npz"

# New ratings are worth a fit once they have grown by a tenth. A member's own count at once.
GROWTH = 1.1
FEWEST = 1000  # added to the count, so that the first steps are of a hundred


class FittedTastes(Fitted[TasteModel]):
    title = "the tastes"
    packages = ("bot.tastes", "models.tastes")

    def __init__(self, app: App) -> None:
        super().__init__(app, "taste")
        self._follows = ""  # the recommender's version at the last look

    async def content(self) -> object:
        return await self.app.fitted_jokes.content_served()

    async def revision(self) -> object:
        """A rating that was changed or deleted must leave the model, however few are new."""
        count = await store.count_ratings(self.app.db)
        return await self.app.ratings.changes() - count, int(math.log(1 + count / FEWEST, GROWTH))

    async def fit(self, destination: Path) -> None:
        jokes = (await self.app.fitted_jokes.get()).recommender
        labelled = TasteModel(jokes.ids, jokes.kinds, jokes.belongs, jokes.means[0])
        await self.app.run_in_worker(train, self.app.home, labelled, destination)

    def load(self, file: BinaryIO) -> TasteModel:
        return TasteModel.load(file)

    async def on_schedule(self) -> None:
        """Looks at the ratings once for each refit of the recommender."""
        moved = self._follows != self.app.fitted_jokes.version
        self._follows = self.app.fitted_jokes.version
        await self.refresh(latest=moved)


def train(home: Home, model: TasteModel, destination: Path) -> None:
    """`model` has the jokes' labels for its leanings, and ratings refine them."""
    # These need scipy, which stays out of the process that only serves.
    from models.tastes.fit import JokeTopics, gather_likes, joke_topics, place_jokes

    positions = {joke: position for position, joke in enumerate(model.ids)}
    with np.load(JESTER_TOPICS) as saved:
        jokes = np.array([positions[id] for id in saved["jokes"].tolist()])
        found = [JokeTopics(jokes, saved["raters"], saved["shares"])]
    likes = gather_likes(_other_sources(home, positions, model.means), len(positions))
    if likes.liked.nnz:
        found.append(joke_topics(likes))
    model.leanings = place_jokes(model.leanings, found)
    with replacing(destination) as file:
        model.save(file)


def _other_sources(home: Home, positions: dict[str, int], means: np.ndarray) -> Iterator[Ratings]:
    """What the shipped topics were not fitted on. Members count as in the shared recommender."""
    for name, source in sources(home, positions):
        if name not in SHIPPED and isinstance(source, Ratings):
            yield source
    members = members_ratings(home, positions)
    ratings = members.ratings
    yield ratings.only(weigh(members, ratings.scores - means[ratings.jokes]) > 0)
