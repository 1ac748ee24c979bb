"""Keeps the headline model in step with the corpus. Only its workers import nltk."""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from bot.app import App
from bot.fitted import Fitted, checksum
from bot.headlines import store
from bot.headlines.importer import unpacked_hashes
from bot.headlines.stylebook import known_copies, starter_lines, stylebook
from bot.home import Address, replacing
from bot.screening import WORDS
from models.headlines.ngram import HeadlineModel
from models.headlines.writer import Writer

if TYPE_CHECKING:
    from models.headlines.training import CorpusStats

DEFAULT_ORDER = 3


class FittedHeadlines(Fitted[Writer]):
    title = "the headline model"
    packages = ("bot.headlines", "models.headlines")

    def __init__(self, app: App, order: int = DEFAULT_ORDER) -> None:
        super().__init__(app, "headline" if order == DEFAULT_ORDER else f"headline-{order}")
        self._order = order
        self._word_lists = checksum(WORDS)

    async def content(self) -> object:
        return await store.corpus_version(self.app.db), self._word_lists

    async def is_ready(self) -> bool:
        """Whether `writer` will answer at once."""
        return self._is_refitting() or await self.is_current()

    async def writer(self) -> Writer:
        """The current model or, while that is being fitted, the one before."""
        return await (self.get() if self._is_refitting() else self.refresh())

    def _is_refitting(self) -> bool:
        return self.model is not None and self._busy.locked()

    async def fit(self, destination: Path) -> None:
        await self.app.run_in_worker(train_to, destination, self.app.home.database, self._order)

    def load(self, file: BinaryIO) -> Writer:
        return Writer(HeadlineModel.load(file), stylebook())


def train_to(path: Path, database: Address, order: int) -> None:
    from models.headlines.training import train

    copies = known_copies()
    for packed in store.rejected_hashes(database):
        copies.add(unpacked_hashes(packed))
    model = train([*starter_lines(), *store.lines(database)], stylebook(), order, copies)
    with replacing(path) as file:
        model.save(file)


def stats_of(database: Address) -> "CorpusStats":
    from models.headlines.training import corpus_stats

    return corpus_stats([*starter_lines(), *store.lines(database)], stylebook())
