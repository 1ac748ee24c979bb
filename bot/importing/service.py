"""Importing content, removing it, and saying what is here."""

import asyncio
from collections import Counter, defaultdict
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bot.app import App
from bot.db import meta
from bot.errors import Refusal
from bot.home import Home
from bot.importing.files import File
from bot.importing.report import Imported, Kind, Outcome, Request
from bot.jokes import store as joke_store
from bot.jokes.catalogue import load_catalogue
from bot.ratings.history import Histories
from bot.specials import store as special_store
from bot.tiers import Tier

if TYPE_CHECKING:
    from bot.importing.intake import ImportResult
    from bot.importing.removal import Removal

HAS_HEADLINES = "known headlines"


@dataclass(frozen=True)
class Holding:
    name: str
    kind: Kind
    count: int
    detail: str = ""


class Imports:
    def __init__(self, app: App) -> None:
        self._app = app

    async def import_path(
        self, path: Path, kind: Kind | None = None, tier: Tier | None = None, **options: Any
    ) -> Outcome:
        """A file, an archive or a folder. Call `learn` when the last one is in."""
        if kind == "jokes" and not tier:
            raise Refusal("Say what your jokes may contain, with --tier clean, edgy or adult.")
        if tier and not kind:
            raise Refusal("--tier is for your own files. Say what they hold with --kind.")
        return await self.take(path, Request(kind, tier, **options))

    async def take(self, source: Path | File | list[File], request: Request) -> Outcome:
        app = self._app
        async with self._turn():
            folder = app.config.embedding_folder
            result = await app.run_in_worker(_take, app.home, folder, source, request)
            if not request.dry_run:
                await joke_store.save(app.db, result.jokes)
        outcome = Outcome(result.reports, result.skipped)
        for report, items in result.handed:
            try:
                outcome.reports.append(await self._hand_over(report, items, request))
            except Refusal as cause:
                outcome.skipped.append(str(cause))
        if result.known_headlines and not request.dry_run:
            await meta.put(app.db, HAS_HEADLINES, 1)
        return outcome

    async def remove(self, names: list[str], request: Request) -> "Removal":
        from bot.importing.removal import remove

        async with self._turn():
            removal = await remove(self._app, names, request)
            if removal.headlines and not await self._app.headlines.imported_lines():
                await meta.put(self._app.db, HAS_HEADLINES, 0)
        if removal.jokes or removal.ratings:
            await self.learn()
        return removal

    async def learn(self) -> None:
        await self._app.fitted_jokes.refresh()

    async def holdings(self) -> list[Holding]:
        held = await asyncio.to_thread(_jokes_and_ratings, self._app.home)
        headlines = await self._app.headlines.imported_lines()
        specials = len(await special_store.digests(self._app.db))
        held += [Holding("headlines", "headlines", headlines)] * bool(headlines)
        return held + [Holding("own", "specials", specials)] * bool(specials)

    def _turn(self) -> AbstractAsyncContextManager[object]:
        """An import depends on what is here, so they take turns, across processes too."""
        return self._app.db.lock("import")

    async def _hand_over(self, read: Imported, items: list[Any], request: Request) -> Imported:
        """Adds to what the reader reported the counts of the service that stores its kind."""
        request.progress(f"Working through {len(items):,} {read.kind}")
        if read.kind == "specials":
            done = await self._app.specials.import_records(
                read.name, items, dry_run=request.dry_run
            )
        else:
            done = await self._app.headlines.import_lines(read.name, items, dry_run=request.dry_run)
        return replace(
            read,
            added=done.added,
            unchanged=done.unchanged,
            duplicates=len(items) - done.added - done.unchanged - done.rejected,
            rejected=read.rejected + done.rejected,
            problems=(*read.problems, *done.problems),
            first=read.first or done.first,
            last=read.last or done.last,
        )


def summarise(report: Imported, verb: str = "added") -> str:
    counts = {
        "already here": report.unchanged,
        "duplicate" + "s" * (report.duplicates > 1): report.duplicates,
        "given a stricter tier": len(report.stricter),
        "rejected": report.rejected,
    }
    rest = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
    kind = report.kind.removesuffix("s" * (report.added == 1))
    return f"{report.name}: {report.added:,} {kind} {verb}{rest}"


def _take(*arguments: Any) -> "ImportResult":
    from bot.importing.intake import take  # the readers stay out of the process that serves

    return take(*arguments)


def _jokes_and_ratings(home: Home) -> list[Holding]:
    tiers: dict[str, Counter[Tier]] = defaultdict(Counter)
    for joke in load_catalogue(home.database).values():
        if joke.text:
            tiers[joke.id.partition(":")[0]][joke.tier] += 1
    held = [
        Holding(name, "jokes", n.total(), ", ".join(f"{n[t]:,} {t}" for t in Tier if n[t]))
        for name, n in tiers.items()
    ]
    histories = Histories(home)
    for name in histories.names():
        users = histories.load(name).ratings.users
        held.append(Holding(name, "ratings", len(users), f"{len(np.unique(users)):,} raters"))
    return held
