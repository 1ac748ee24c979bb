"""All contact with xkcd: an alt text when a comic is first shown, and a check for new comics."""

import asyncio
import logging
from itertools import islice

from bot.app import App
from bot.content.xkcd.site import fetch_page
from bot.errors import Refusal
from bot.services.xkcd_library import Library
from bot.store import meta
from bot.store import xkcd as store
from models.xkcd.comic import Page

log = logging.getLogger(__name__)

REST_SECONDS = 300  # how long a failing site is left alone
PAUSE_SECONDS = 1.0  # between the requests of one check
MOST_A_CHECK = 200

_CHECKED = "xkcd_checked"


class Site:
    def __init__(self, app: App) -> None:
        self._app = app
        self._turn = asyncio.Lock()  # one request at a time
        self._failed_at: float | None = None

    async def alt(self, num: int) -> str | None:
        """A comic's alt text, fetched at most once. None if it cannot be had just now."""
        async with self._turn:
            if (stored := await store.alt(self._app.db, num)) is not None:
                return stored
            page = await self._fetch(num)
        return page.alt if page else None

    async def check(self) -> None:
        """Store the comics that have been published since the last check, if one is due."""
        app, library = self._app, self._app.service(Library)
        checked = await meta.get(app.db, _CHECKED)
        if checked and 0 <= app.clock() - checked < app.config.xkcd_check_hours * 3600:
            return
        async with self._turn:
            latest = await self._fetch(None)
        if latest is None:
            return
        stored = {page.comic.num for page in await library.new_pages()}
        newer = range(latest.comic.num, await library.last_bundled(), -1)
        for num in islice((num for num in newer if num not in stored), MOST_A_CHECK):
            await asyncio.sleep(PAUSE_SECONDS)
            await self.alt(num)
            if self._failed_at is not None:
                return
        await meta.put(app.db, _CHECKED, app.clock())

    async def _fetch(self, num: int | None) -> Page | None:
        config, clock = self._app.config, self._app.clock
        resting = self._failed_at is not None and 0 <= clock() - self._failed_at < REST_SECONDS
        if resting or not config.download:
            return None
        try:
            page = await fetch_page(config.xkcd_url, num)
        except Refusal as refusal:
            if self._failed_at is None:
                log.warning("%s Alt texts and new comics will follow when it is back.", refusal)
            self._failed_at = clock()
            return None
        self._failed_at = None
        if page:
            await store.save(self._app.db, page)
        return page
