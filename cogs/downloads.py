"""Fetches missing content and the embedding model in the background, until it has them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.client import TightFive
from bot.importing.service import summarise
from cogs.ui.cog import Cog
from cogs.ui.errors import log_failure

log = logging.getLogger(__name__)

FIRST_PAUSE, LONGEST_PAUSE = 180, 6 * 3600  # seconds between attempts, doubling each time


class DownloadsCog(Cog):
    async def cog_load(self) -> None:
        self._said: set[str] = set()
        self.fetching = asyncio.create_task(_retry("Fetching content", self._fetch))
        self._loading = asyncio.create_task(_retry("Loading the embedding model", self._load))

    async def cog_unload(self) -> None:
        await super().cog_unload()
        self.fetching.cancel()
        self._loading.cancel()
        await asyncio.wait([self.fetching, self._loading])

    async def _fetch(self) -> bool:
        if not self.app.leads:
            return False
        outcome = await self.app.downloads.fetch(self._say_once)
        for report in outcome.reports:
            log.info(summarise(report))
        for reason in outcome.skipped:
            self._say_once(f"{reason} The bot keeps trying too.", logging.WARNING)
        return not outcome.skipped

    async def _load(self) -> bool:
        await self.bot.wait_until_ready()
        return await self.app.embedding.load() is not None

    def _say_once(self, text: str, level: int = logging.INFO) -> None:
        if text not in self._said:
            self._said.add(text)
            log.log(level, text)


async def _retry(name: str, attempt: Callable[[], Awaitable[bool]]) -> None:
    pause = FIRST_PAUSE
    while True:
        try:
            if await attempt():
                return
        except Exception as error:
            log_failure(name, error)
        await asyncio.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE)


async def setup(bot: TightFive) -> None:
    await bot.add_cog(DownloadsCog(bot))
