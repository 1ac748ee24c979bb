"""Predictions for people who are not members, from ratings that are not stored."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bot.app import App
from bot.content.columns import Problems
from bot.content.files import File, unpack
from bot.content.joke.ratings import read_rated
from bot.errors import Refusal
from bot.services.refit import Refit


class Predictions:
    def __init__(self, app: App) -> None:
        self._app = app

    async def for_file(self, file: File) -> tuple[list[str], Iterator[tuple[str, np.ndarray]]]:
        """Every joke's id, and each user with their expected ratings in that order."""
        repertoire = await self._app.service(Refit).repertoire()
        problems = Problems()
        users: dict[str, dict[str, float]] = defaultdict(dict)
        for member in unpack(file):
            for user, joke, score in read_rated(member, repertoire.jokes, problems):
                users[user][joke] = score
        if problems.rejected:
            more = f" ({problems.rejected:,} bad rows in all)" if problems.rejected > 1 else ""
            raise Refusal(f"{file.name}, {problems.rejections[0]}{more}.")
        model = repertoire.recommender
        return model.ids, ((user, model.predict(ratings)) for user, ratings in users.items())
