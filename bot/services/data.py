"""Importing content, fetching it from its publishers, and saying what is here."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from filelock import AsyncFileLock

from bot.app import App
from bot.content.files import File
from bot.content.intake import Kind, Passage, Request, take
from bot.content.joke.catalogue import load_catalogue
from bot.content.joke.history import History, history_files, history_path
from bot.content.joke.removal import Removal, plan_removal
from bot.content.report import Imported
from bot.content.sources import SOURCES, Source
from bot.errors import Refusal
from bot.home import Home
from bot.services.headline import Headlines
from bot.services.refit import Refit
from bot.store import meta
from bot.store import special as special_store
from bot.tiers import Tier

if TYPE_CHECKING:
    from bot.content.download import Progress
    from bot.services.special import Specials

RETRY = "`tightfive data fetch`"
_NOT_FETCHED = {f"jester:{n}" for n in range(151, 159)}  # Dataset 2's archive ends at 150
_HAS_HEADLINES = "known headlines"


@dataclass
class Outcome:
    reports: list[Imported] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # a sentence each: what, and why


@dataclass(frozen=True)
class Holding:
    name: str
    kind: Kind
    count: int
    detail: str = ""


class Data:
    def __init__(self, app: App) -> None:
        self._app = app

    async def import_path(
        self, path: Path, kind: Kind | None = None, tier: Tier | None = None
    ) -> Outcome:
        """A file, an archive or a folder. Call `learn` when the last one is in."""
        if kind == "jokes" and not tier:
            raise Refusal("Say what your jokes may contain, with --tier clean, edgy or adult.")
        if tier and not kind:
            raise Refusal("--tier is for your own files. Say what they hold with --kind.")
        return await self._take(path, Request(kind, tier or Tier.NEVER))

    async def remove(self, names: Sequence[str]) -> Removal:
        """The operator's own jokes, sets of ratings and specials. Members' ratings stay."""
        async with self._turn():
            specials = list(await special_store.digests(self._app.db))
            removal = await self._app.bulk(plan_removal, self._app.home, names, specials)
            await self._app.db.write(*removal.statements)
            for path in removal.ratings:
                path.unlink()
            for id in removal.specials:
                await self._specials().remove(id)
        await self.learn()
        return removal

    async def learn(self) -> None:
        await self._app.service(Refit).refresh()

    async def fetch(
        self, tell: Callable[[str], None], progress: "Progress" = lambda *_: None
    ) -> Outcome:
        """Download, import and learn whatever is missing. `tell` is given the terms first.

        What could not be had is in the outcome, as one sentence for each cause.
        """
        from bot.content.download import download  # aiohttp is slow to import

        wanted = await self.missing() if self._app.config.download else []
        for terms in dict.fromkeys(source.terms for source in wanted):
            tell(terms)
        # All at once, so that a publisher who is down costs one timeout.
        mirror = self._app.config.mirror
        downloads = [asyncio.create_task(download(one, mirror, progress)) for one in wanted]
        outcome, failed = Outcome(), defaultdict(list)
        try:
            for source, arriving in zip(wanted, downloads, strict=True):
                try:
                    outcome.reports += await self._take_download(source, await arriving)
                except Refusal as cause:
                    failed[str(cause)].append(source.name)
        finally:
            for arriving in downloads:
                arriving.cancel()
            await asyncio.gather(*downloads, return_exceptions=True)
        outcome.skipped = [
            f"Could not fetch {', '.join(names)}, as {cause}. Try again with {RETRY}."
            for cause, names in failed.items()
        ]
        if outcome.reports:
            await self.learn()
        return outcome

    async def missing(self) -> list[Source]:
        jokes = await asyncio.to_thread(load_catalogue, self._app.home.database)
        untold = {id for id, joke in jokes.items() if not joke.text} - _NOT_FETCHED
        lacking = {id.partition(":")[0] for id in untold}
        histories = {source.key for source in SOURCES if source.key.startswith("jester-")}
        lacking |= {key for key in histories if not history_path(self._app.home, key).exists()}
        if not await meta.get(self._app.db, _HAS_HEADLINES):
            lacking.add("headlines")
        return [source for source in SOURCES if source.key in lacking]

    async def holdings(self) -> list[Holding]:
        held = await asyncio.to_thread(_jokes_and_ratings, self._app.home)
        headlines = await self._app.service(Headlines).imported_lines()
        specials = len(await special_store.digests(self._app.db))
        held += [Holding("headlines", "headlines", headlines)] * bool(headlines)
        return held + [Holding("own", "specials", specials)] * bool(specials)

    def _turn(self) -> AsyncFileLock:
        """An import depends on what is here, so they take turns, across processes too."""
        return AsyncFileLock(self._app.home.root / "import.lock")

    async def _take_download(self, source: Source, file: File) -> list[Imported]:
        try:
            outcome = await self._take(file, Request(only=source.only))
        except (Refusal, ChildProcessError) as cause:
            outcome = Outcome(skipped=[str(cause)])
        if not outcome.reports:
            raise Refusal(f"it could not be read ({' '.join(outcome.skipped).rstrip('.')})")
        return outcome.reports

    async def _take(self, source: Path | File, request: Request) -> Outcome:
        async with self._turn():
            haul = await self._app.bulk(take, self._app.home, source, request)
            await self._app.db.write(*haul.statements)
        outcome = Outcome(haul.reports, haul.skipped)
        for passage in haul.texts:
            try:
                outcome.reports.append(await self._hand_over(passage))
            except Refusal as cause:
                outcome.skipped.append(str(cause))
        return outcome

    def _specials(self) -> "Specials":
        from bot.services.special import Specials  # seldom needed, and slow to import

        return self._app.service(Specials)

    async def _hand_over(self, passage: Passage) -> Imported:
        if passage.kind == "specials":
            return await self._specials().import_file(passage.name, passage.text)
        report = await self._app.service(Headlines).import_corpus(passage.name, passage.text)
        if passage.known:
            await meta.put(self._app.db, _HAS_HEADLINES, 1)
        return report


def summarise(report: Imported) -> str:
    counts = [f"{report.added:,} {report.kind.removesuffix('s' * (report.added == 1))} added"]
    counts += [f"{report.unchanged:,} already here"] * bool(report.unchanged)
    counts += [f"{report.rejected:,} rejected"] * bool(report.rejected)
    return f"{report.name}: {', '.join(counts)}"


def _jokes_and_ratings(home: Home) -> list[Holding]:
    tiers: dict[str, Counter[Tier]] = defaultdict(Counter)
    for joke in load_catalogue(home.database).values():
        if joke.text:
            tiers[joke.id.partition(":")[0]][joke.tier] += 1
    held = [
        Holding(name, "jokes", n.total(), ", ".join(f"{n[t]:,} {t}" for t in Tier if n[t]))
        for name, n in tiers.items()
    ]
    for path in history_files(home):
        users = History.load(path).ratings.users
        held.append(Holding(path.stem, "ratings", len(users), f"{len(np.unique(users)):,} raters"))
    return held
