"""The one embedding model that specials and comics share.

A search reads `embedder` and ranks without it while that is None. The terminal awaits `load`
first; the bot runs it on a schedule, so that no reply waits for it.
"""

import asyncio
import logging

from bot.app import App
from bot.content.embedding import cached_folder, fetch, load_embedder
from bot.errors import Refusal
from models.search.embedder import Embedder

log = logging.getLogger(__name__)

RETRY_SECONDS = 3600


class Embedding:
    def __init__(self, app: App) -> None:
        self._app = app
        self._loading = asyncio.Lock()
        self.embedder: Embedder | None = None
        self.problem: str | None = None

    async def load(self) -> Embedder | None:
        """Read the model, fetching it if need be. The operator hears of a failure once."""
        async with self._loading:
            try:
                self.embedder = self.embedder or await self._obtain()
                self.problem = None
            except Refusal as refusal:
                if self.problem is None:
                    log.warning(
                        "%s Searches go by words alone until it is there. Allow the download,"
                        " or set `embedding_folder` in config.toml to a copy.",
                        refusal,
                    )
                self.problem = str(refusal)
        return self.embedder

    async def _obtain(self) -> Embedder:
        config = self._app.config
        folder = config.embedding_folder or await asyncio.to_thread(cached_folder)
        if folder is None and config.download:
            folder = await self._app.bulk(fetch)
        return await asyncio.to_thread(load_embedder, folder, download=False)
