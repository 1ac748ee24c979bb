"""Indexing comics: the bundled ones, and those published since."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from bot.app import App
from bot.comics import bundle, store
from bot.comics.index import ComicIndex, Entry, bundled_index, last_bundled
from bot.fitted import Fitted
from bot.home import replacing
from models.comics.comic import Page
from models.comics.finder import WEIGHTS, Quotes
from models.comics.layout import place_among
from models.search.embedder import DIMENSIONS, Embedder, unit
from models.search.index import Document, SearchIndex
from models.search.terms import opening, passages
from models.search.vectors import VectorIndex

_TRANSCRIPT_EMBEDDED, _EXPLANATION_EMBEDDED, _DIALOGUE_QUOTED = 240, 360, 300  # words

_SPEAKER_OR_SCENE = re.compile(r"\[[^\]]*\]|^[^\n:\[\]]{1,30}:", re.MULTILINE)
_SPEAKER_OR_BRACKET = re.compile(r"^[^\n:\[\]]{1,30}:|\[Caption[^\]]*\]|[\[\]]", re.MULTILINE)


class FittedComics(Fitted[ComicIndex]):
    """The bundled comics, and those stored since."""

    title = "the index of new comics"
    packages = ("bot", "bot.comics", "models.comics", "models.search")

    def __init__(self, app: App) -> None:
        super().__init__(app, "xkcd")

    async def open(self) -> None:
        """Serve the bundled comics until the first refresh, so that no reply waits for one."""
        self.model = await asyncio.to_thread(bundled_index)

    async def new_pages(self) -> list[Page]:
        return await store.after(self.app.db, last_bundled())

    async def refresh(self, *, latest: bool = False) -> ComicIndex:
        """New comics get their vectors once the embedding model is there."""
        if await self.new_pages():
            return await super().refresh(latest=latest or bool(self.app.embedding.embedder))
        self.model = self.model or await asyncio.to_thread(bundled_index)
        return self.model

    async def content(self) -> object:
        return await self.new_pages()

    async def revision(self) -> object:
        return bool(self.app.embedding.embedder)

    async def fit(self, destination: Path) -> None:
        pages, embedder = await self.new_pages(), self.app.embedding.embedder
        embedded = await asyncio.to_thread(lambda: [embed(page, embedder) for page in pages])
        await self.app.run_in_worker(_save_with_bundled, embedded, destination)

    def load(self, file: BinaryIO) -> ComicIndex:
        bundled_index.cache_clear()  # or the bundled comics would be held twice
        return ComicIndex.load(file)


@dataclass(frozen=True)
class Embedded:
    """A page with its vectors. Without the embedding model it has no passages, and zeros."""

    page: Page
    passages: np.ndarray
    """The title with the alt text, then the summary, the occasion and each nickname."""
    whole: np.ndarray
    """The mean of those and of the passages of the transcript and the explanation."""

    @property
    def head(self) -> np.ndarray:
        return self.passages[:1].sum(axis=0)


def embed(page: Page, embedder: Embedder | None) -> Embedded:
    if embedder is None:
        return Embedded(page, np.empty((0, DIMENSIONS)), np.zeros(DIMENSIONS))
    title, nicknames = page.comic.title, bundle.nicknames().get(page.comic.num, [])
    short = [f"{title}. {page.alt}", *filter(None, [page.summary, page.occasion]), *nicknames]
    long = [
        *passages(opening(_SPEAKER_OR_BRACKET.sub(" ", page.transcript), _TRANSCRIPT_EMBEDDED)),
        *passages(opening(page.explanation, _EXPLANATION_EMBEDDED)),
    ]
    vectors = embedder.embed(short + [f"{title}. {passage}" for passage in long])
    return Embedded(page, vectors[: len(short)], unit(vectors.sum(axis=0)))


def build_index(entries: list[Entry], embedded: Sequence[Embedded]) -> ComicIndex:
    documents = [Document(_fields(one.page), one.passages) for one in embedded]
    return ComicIndex(
        entries,
        SearchIndex.build(documents, list(WEIGHTS.fields)),
        VectorIndex.build([one.whole[None][: len(one.passages)] for one in embedded]),
        Quotes.build([_quotable(one.page) for one in embedded]),
    )


def _fields(page: Page) -> dict[str, str]:
    return {
        "title": page.comic.title,
        "nicknames": "\n".join(bundle.nicknames().get(page.comic.num, [])),
        "summary": f"{page.summary}\n{page.occasion}",
        "alt": page.alt,
        "transcript": page.transcript,
        "explanation": page.gist,
    }


def _quotable(page: Page) -> str:
    dialogue = opening(_SPEAKER_OR_SCENE.sub(" ", page.transcript), _DIALOGUE_QUOTED)
    return f"{page.comic.title} {page.alt} {dialogue}"


def _save_with_bundled(embedded: Sequence[Embedded], destination: Path) -> None:
    """Give each new comic a tier, topics and a place on the bundled map. This imports nltk."""
    known, classifiers = bundled_index(), bundle.classifiers()
    regions = np.array([entry.region for entry in known.entries])
    points = np.array([entry.point for entry in known.entries])
    entries = []
    for one in embedded:
        text, vector = one.page.own_words, one.whole
        similarity = known.search.search(text, vector if vector.any() else None, WEIGHTS).scores
        topics = tuple(classifiers.topics.best(classifiers.topic_scores(text, vector)))
        region, point = place_among(similarity, points, regions)
        tier = classifiers.screen(one.page, one.head)
        entries.append(Entry(one.page.comic, topics, region, point, screened=tier))
    with replacing(destination) as file:
        (known + build_index(entries, embedded)).save(file)
