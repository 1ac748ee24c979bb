"""Fetching whatever content is missing from its publishers."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING

from bot.app import App
from bot.db import meta
from bot.downloads.sources import RATINGS, TEXTS, Source
from bot.errors import Refusal
from bot.home import Home
from bot.importing.files import File
from bot.importing.report import Imported, Request
from bot.importing.service import HAS_HEADLINES, Outcome
from bot.jokes.catalogue import load_catalogue
from bot.ratings.history import Histories
from bot.tiers import Tier

if TYPE_CHECKING:
    from bot.downloads.download import Downloader, Progress

RETRY = "`tightfive data fetch`"
GATHER_SECONDS = 5  # that a finished download waits for others, to share their import and refit
_NOT_FETCHED = {f"jester:{n}" for n in range(151, 159)}  # jester_items.dat ends at 150


class Downloads:
    def __init__(self, app: App) -> None:
        self._app = app

    async def missing(self, *, ratings: bool = False) -> list[Source]:
        home = self._app.home
        missing = await asyncio.to_thread(missing_jokes, home)
        if not await meta.get(self._app.db, HAS_HEADLINES):
            missing += [source for source in TEXTS if source.key == "headlines"]
        if ratings:
            held = await asyncio.to_thread(Histories(home).names)
            missing += [source for source in RATINGS if source.key not in held]
        return missing

    async def fetch(
        self,
        tell: Callable[[str], None],
        progress: "Progress" = lambda *_: None,
        *,
        ratings: bool = False,
    ) -> Outcome:
        """Download, import and learn whatever is missing. `tell` is given the terms first.

        What could not be had is in the outcome, as one sentence for each cause.
        """
        wanted = await self.missing(ratings=ratings) if self._app.config.download else []
        for terms in dict.fromkeys(source.terms for source in wanted):
            tell(terms)
        causes: dict[Source, str] = {}
        files: dict[Source, File] = {}
        reports: list[Imported] = []

        async def download(source: Source) -> None:
            try:
                files[source] = await self._downloader.get(source, progress)
            except Refusal as cause:
                causes[source] = str(cause)

        downloads = [asyncio.create_task(download(source)) for source in wanted]
        try:
            async for _ in _batches(downloads):
                if arrived := {source: files.pop(source) for source in wanted if source in files}:
                    reports += await self._import(arrived, causes)
        finally:
            for task in downloads:
                task.cancel()
            await asyncio.gather(*downloads, return_exceptions=True)
        failed = {source: causes[source] for source in wanted if source in causes}
        return Outcome(reports, _explain(failed, ratings))

    @cached_property
    def _downloader(self) -> "Downloader":
        from bot.downloads.download import Downloader  # aiohttp is slow to import

        return Downloader(self._app.config.mirror, self._app.clock)

    async def _import(self, files: dict[Source, File], causes: dict[Source, str]) -> list[Imported]:
        try:
            outcome = await self._app.imports.take(list(files.values()), Request())
        except (Refusal, ChildProcessError) as cause:
            outcome = Outcome(skipped=[str(cause)])
        if outcome.skipped:
            for source in files.keys() & await self.missing(ratings=True):
                causes[source] = f"it could not be read ({' '.join(outcome.skipped).rstrip('.')})"
        if outcome.reports:
            await self._app.imports.learn()
        return outcome.reports


def missing_jokes(home: Home) -> list[Source]:
    """The collections with a joke that is labelled fit to tell, and has no text yet."""
    lacking = {
        id.partition(":")[0]
        for id, joke in load_catalogue(home.database).items()
        if not joke.text and joke.tier != Tier.NEVER and id not in _NOT_FETCHED
    }
    return [source for source in TEXTS if source.key in lacking]


async def _batches(pending: Collection[asyncio.Task[None]]) -> AsyncIterator[None]:
    """Yields each time that some of the tasks have ended."""
    while pending:
        await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
        done, pending = await asyncio.wait(pending, timeout=GATHER_SECONDS)
        await asyncio.gather(*done)  # raises a bug, if there was one
        yield


def _explain(causes: dict[Source, str], ratings: bool) -> list[str]:
    names = defaultdict(list)
    for source, cause in causes.items():
        names[cause].append(source.name)
    retry = "`tightfive data fetch --ratings`" if ratings else RETRY
    return [
        f"Could not fetch {', '.join(alike)}, as {cause}. Try again with {retry}."
        for cause, alike in names.items()
    ]
