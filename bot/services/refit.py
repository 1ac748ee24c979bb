"""Keeps the recommender in step with the catalogue and the ratings.

A fitted model is a file named for what it was fitted on, `CONTENT-REVISION.npz`, so the bot and the
terminal can each tell whether the other's will do.
"""

import asyncio
import hashlib
import logging
from pathlib import Path

import models.joke
from bot.app import App
from bot.content.joke import catalogue
from bot.content.joke.history import history_files
from bot.content.joke.training import train
from bot.services.repertoire import Repertoire
from bot.store import meta
from models.joke.recommender import Recommender

log = logging.getLogger(__name__)


class Refit:
    def __init__(self, app: App) -> None:
        self._app = app
        self._folder = app.home.cache / "joke"
        self._repertoire: Repertoire | None = None
        self._busy = asyncio.Lock()
        self._last_refit = 0.0
        self._failed_on: str | None = None
        self.fitted_on = ""  # changes with every swap

    async def repertoire(self) -> Repertoire:
        if self._repertoire is None:
            await self.refresh()
        assert self._repertoire
        return self._repertoire

    async def resume(self) -> None:
        """Serve from the last model at once, even if it is due for a refit."""
        for path in self._saved("*"):
            if await self._adopt(path):
                return
        await self.refresh()

    async def refresh(self, *, ratings: bool = False) -> None:
        """Take in new content and, if asked, new ratings. On failure the old model stays."""
        async with self._busy:
            content = await self._content()
            name = f"{content}-{await meta.get(self._app.db, 'ratings')}"
            wanted = name if ratings else f"{content}-*"
            if Path(self.fitted_on).match(wanted):
                return
            for path in self._saved(wanted):
                if await self._adopt(path):
                    return
            fresh = self._folder / f"{name}.npz"
            await self._app.bulk(train, self._app.home, fresh)
            await self._swap(fresh)
            for path in set(self._saved("*")) - {fresh}:
                path.unlink(missing_ok=True)
            log.info("Refitted the joke recommender")

    async def on_schedule(self) -> None:
        """New content is taken in at once; new ratings, and retries, wait for the interval."""
        now, content = self._app.clock(), await self._content()
        due = abs(now - self._last_refit) >= self._app.config.refit_minutes * 60
        if due:
            self._last_refit = now
        if due or content != self._failed_on:
            self._failed_on = content
            await self.refresh(ratings=due)
            self._failed_on = None

    async def _content(self) -> str:
        """A fingerprint of what a fit depends on, our code included, but for members' ratings."""
        files = [
            *history_files(self._app.home),
            *sorted(catalogue.FOLDER.iterdir()),
            *sorted(Path(models.joke.__file__).parent.glob("*.py")),
        ]
        state = [await meta.get(self._app.db, "jokes"), *(f.stat().st_mtime_ns for f in files)]
        return hashlib.blake2b(repr(state).encode(), digest_size=8).hexdigest()

    def _saved(self, pattern: str) -> list[Path]:
        return list(self._folder.glob(f"{pattern}.npz"))

    async def _adopt(self, path: Path) -> bool:
        try:
            await self._swap(path)
        except Exception as error:  # whatever is wrong with it, a model can be fitted again
            log.warning("The saved joke model cannot be used (%s); fitting a new one", error)
            return False
        return True

    async def _swap(self, path: Path) -> None:
        def load() -> Repertoire:
            jokes = catalogue.load_catalogue(self._app.home.database)
            return Repertoire(jokes, Recommender.load(path))

        self._repertoire = await asyncio.to_thread(load)
        self.fitted_on = path.stem
