"""The shelf in use: the bundled comics and those stored since, as one snapshot."""

import asyncio
import zlib
from pathlib import Path
from zipfile import BadZipFile

from bot.app import App
from bot.content.xkcd import labels
from bot.content.xkcd.classifiers import CLASSIFIERS
from bot.content.xkcd.indexing import document, shelve
from bot.content.xkcd.shelf import Shelf, bundled_shelf
from bot.home import replacing
from bot.services.embedding import Embedding
from bot.store import xkcd as store
from models.xkcd.comic import Page


class Library:
    def __init__(self, app: App) -> None:
        self._app = app
        self._refreshing = asyncio.Lock()
        self._shelf: Shelf | None = None
        self._last_bundled = 0
        self._holds: tuple[list[Page], bool] | None = None

    async def open(self) -> None:
        """Serve the bundled comics until the first refresh, so that no reply waits for one."""
        self._shelf = await asyncio.to_thread(bundled_shelf)

    async def shelf(self) -> Shelf:
        return self._shelf or await self.refresh()

    async def last_bundled(self) -> int:
        self._last_bundled = self._last_bundled or (await asyncio.to_thread(bundled_shelf)).newest
        return self._last_bundled

    async def new_pages(self) -> list[Page]:
        return await store.after(self._app.db, await self.last_bundled())

    async def refresh(self) -> Shelf:
        """Take in newly stored comics, and give them vectors once the embedding model is there."""
        async with self._refreshing:
            pages = await self.new_pages()
            holds = (pages, self._app.service(Embedding).embedder is not None)
            if self._shelf is None or holds != self._holds:
                shelf = await asyncio.to_thread(bundled_shelf)
                if pages:
                    shelf = await asyncio.to_thread(shelf.__add__, await self._shelved(pages))
                    bundled_shelf.cache_clear()  # or its 40 MB would be held twice
                self._shelf, self._holds = shelf, holds
            return self._shelf

    async def _shelved(self, pages: list[Page]) -> Shelf:
        """Indexing needs nltk, so it is bulk work and its result is kept."""
        embedder = self._app.service(Embedding).embedder
        path = self._app.home.cache / f"xkcd-{await asyncio.to_thread(_stamp, pages)}.npz"
        shelf = await asyncio.to_thread(_kept, path)
        if shelf is None or (embedder and not shelf.index.vectors.sizes.all()):
            documents = await asyncio.to_thread(lambda: [document(one, embedder) for one in pages])
            shelf = await self._app.bulk(shelve, pages, documents)
            await asyncio.to_thread(_keep, shelf, path)
        return shelf


def _stamp(pages: list[Page]) -> int:
    """Changes with the comics, and with an upgrade that would screen or place them differently."""
    makings = repr((pages, labels.screen_words())).encode()
    return zlib.crc32(makings + (labels.BUNDLE / CLASSIFIERS).read_bytes())


def _kept(path: Path) -> Shelf | None:
    try:
        return Shelf.load(path)
    except (OSError, ValueError, KeyError, EOFError, BadZipFile, zlib.error):
        return None


def _keep(shelf: Shelf, path: Path) -> None:
    for stale in path.parent.glob("xkcd-*.npz"):
        stale.unlink(missing_ok=True)
    with replacing(path) as file:
        shelf.save(file)
