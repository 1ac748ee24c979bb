"""What a member means by "a joke about ...", and the index that tells."""

import asyncio
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from bot.app import App
from bot.fitted import Fitted
from bot.home import replacing
from bot.jokes.catalogue import FOLDER, Joke, Topic, interests
from bot.jokes.subjects import find_subject, subjects
from models.jokes.topics import TopicIndex, build_index, terms
from models.search.embedder import Embedder

VECTORS = FOLDER / "vectors.npz"


class FittedTopics(Fitted[TopicIndex]):
    title = "the search for jokes"
    packages = ("bot.jokes", "models.jokes")

    def __init__(self, app: App) -> None:
        super().__init__(app, "topic")

    async def content(self) -> object:
        return await self.app.fitted_jokes.content_served()

    async def fit(self, destination: Path) -> None:
        # The child imports no more than the model, since scikit-learn takes most of its memory.
        jokes = (await self.app.fitted_jokes.get()).jokes.values()
        inputs = await asyncio.to_thread(index_inputs, jokes)
        index = await self.app.run_in_worker(build_index, *inputs)
        await asyncio.to_thread(_save, index, destination)

    def load(self, file: BinaryIO) -> TopicIndex:
        return TopicIndex.load(file)

    async def find(self, text: str) -> Topic:
        """Any text gives a topic, though perhaps one with no jokes."""
        kinds = (await self.app.fitted_jokes.get()).kinds
        if (name := text.strip().lower()) in kinds and not find_subject(name):
            return Topic(name)
        index, embedder = await self.get(), self.app.embedding.embedder
        return await asyncio.to_thread(find_topic, index, text, embedder)


def find_topic(index: TopicIndex, text: str, embedder: Embedder | None) -> Topic:
    topic = index.corrected(text)
    subject = find_subject(text) or find_subject(topic)
    if subject and subject.kind != "subject":  # a pun does not say that it is one
        return Topic(subject.key)
    interest = _interests_by_terms().get(tuple(terms(topic)))
    return Topic(subject.key if subject else interest, index.search(topic, embedder))


@cache
def _interests_by_terms() -> dict[tuple[str, ...], str]:
    return {tuple(terms(name)): name for name in reversed(interests())}  # the first listed wins


def index_inputs(catalogue: Iterable[Joke]) -> tuple[Any, ...]:
    """The arguments of `build_index`."""
    jokes = [joke for joke in catalogue if joke.text]
    # A handle names what the joke is about, and so does an added joke's own category.
    texts = [f"{joke.text} {joke.handle or ' '.join(joke.subjects)}" for joke in jokes]
    names = " ".join(" ".join([one.name, *one.aliases]) for one in subjects().values())
    with np.load(VECTORS) as saved:
        rows = {id: row for row, id in enumerate(saved["ids"].tolist())}
        vectors = np.pad(saved["vectors"], ((0, 1), (0, 0)))[[rows.get(j.id, -1) for j in jokes]]
        return [joke.id for joke in jokes], texts, vectors, saved["words"], names


def _save(index: TopicIndex, destination: Path) -> None:
    with replacing(destination) as file:
        index.save(file)
