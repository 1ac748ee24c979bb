"""Fit, cache and swap: once, for every model.

A fitted model is a file in the cache named for what it was fitted on, `CONTENT-REVISION.model`, so
each process can tell whether another's will do. A new one replaces the old in one assignment, and
if a fit fails the old one keeps serving.
"""

import asyncio
import hashlib
import logging
import math
import shutil
import zlib
from abc import ABC, abstractmethod
from functools import cache
from pathlib import Path, PurePosixPath
from typing import BinaryIO, ClassVar, Generic, TypeVar

from bot.app import App
from bot.errors import Refusal, Unavailable
from bot.home import CACHE, drafting

T = TypeVar("T")
log = logging.getLogger(__name__)

FIRST_PAUSE, LONGEST_PAUSE = 60, 3600  # seconds after a failed fit, doubling with each failure
LEADER_SECONDS = 600  # that another process waits for the leader's fit


class Fitted(ABC, Generic[T]):
    title: ClassVar[str]  # as the log calls it
    packages: ClassVar[tuple[str, ...]]  # an upgrade of their code or data calls for a new fit

    def __init__(self, app: App, folder: str) -> None:
        self.app = app
        self.model: T | None = None
        self.version = ""  # the stem of its file
        self._name, self._folder = folder, f"{CACHE}/{folder}"
        self._busy = asyncio.Lock()
        self._failed_at, self._pause = -math.inf, 0

    @abstractmethod
    async def content(self) -> object:
        """Quick to get, and different whenever a saved model would be out of date."""

    async def revision(self) -> object:
        """Different whenever a saved model could be improved on, but would still do."""
        return None

    @abstractmethod
    async def fit(self, destination: Path) -> None: ...

    @abstractmethod
    def load(self, file: BinaryIO) -> T:
        """This runs in a thread."""

    async def get(self) -> T:
        return await self.refresh() if self.model is None else self.model

    async def is_current(self) -> bool:
        return self.version.startswith(await self._content())

    async def resume(self) -> bool:
        """Serve from the last saved model, if there is one, even if it is due for a refit."""
        async with self._busy:
            return await self._load_saved("")

    async def refresh(self, *, latest: bool = False) -> T:
        """Take in new content and, if asked, the latest revision."""
        async with self._busy:
            await self._wait_for_leader()
            content = await self._content()
            wanted = await self._version(content) if latest else content
            if not (self.version.startswith(wanted) or await self._load_saved(wanted)):
                async with self.app.db.lock(f"fit-{self._name}"):
                    if not await self._load_saved(wanted):  # from whoever had the lock
                        await self._refit(wanted if latest else await self._version(content))
        if self.model is None:
            raise Refusal(f"I could not get {self.title} ready. Please try again later.")
        return self.model

    async def _wait_for_leader(self) -> None:
        """Unless there is no model to serve from meanwhile."""
        for _ in range(LEADER_SECONDS):
            if self.app.leads or self.model is None or await self.is_current():
                return
            await asyncio.sleep(1)
            await self._load_saved("")

    async def _refit(self, version: str) -> None:
        if 0 <= self.app.clock() - self._failed_at < self._pause:
            return
        try:
            with drafting(self.app.home.root) as folder:
                await self.fit(folder / "model")
                model = await asyncio.to_thread(self._save, folder / "model", version)
        except Unavailable:  # no fault of the fit's, so it may be tried again at once
            raise
        except Exception:
            self._failed_at = self.app.clock()
            self._pause = min(max(2 * self._pause, FIRST_PAUSE), LONGEST_PAUSE)
            raise
        self.model, self.version, self._pause = model, version, 0
        log.info("Refitted %s", self.title)

    def _save(self, draft: Path, version: str) -> T:
        files, name = self.app.files, f"{self._folder}/{version}.model"
        with draft.open("rb") as fitted, files.replacing(name) as saved:
            shutil.copyfileobj(fitted, saved)
            fitted.seek(0)
            model = self.load(fitted)
        for stale in files.versions(self._folder).keys() - {name}:
            files.delete(stale)
        return model

    async def _load_saved(self, prefix: str) -> bool:
        saved = await asyncio.to_thread(self.app.files.versions, self._folder)
        for name in sorted(saved, key=saved.__getitem__, reverse=True):
            if not (version := PurePosixPath(name).stem).startswith(prefix):
                continue
            try:
                if version != self.version:
                    self.model, self.version = await asyncio.to_thread(self._open, name), version
                    log.debug("Loaded %s", self.title)
                return True
            except Unavailable:
                raise
            except Exception as error:  # whatever is wrong with it, it can be fitted again
                log.warning("Cannot use the saved copy of %s (%s)", self.title, error)
        return False

    def _open(self, name: str) -> T:
        with self.app.files.open(name) as file:
            return self.load(file)

    async def _content(self) -> str:
        return digest(_installed(self.packages), await self.content())

    async def _version(self, content: str) -> str:
        return f"{content}-{digest(await self.revision())}"


@cache
def _installed(packages: tuple[str, ...]) -> str:
    root = Path(__file__).parents[1]
    folders = [root / package.replace(".", "/") for package in packages]
    files = sorted(f for folder in folders for f in [*folder.glob("*.py"), *folder.glob("data/*")])
    return digest([checksum(file) for file in files])


def checksum(path: Path) -> int:
    """Of its content, because its date differs from one machine to the next."""
    return zlib.crc32(path.read_bytes())


def digest(*values: object) -> str:
    return hashlib.blake2b(repr(values).encode(), digest_size=8).hexdigest()
