"""The other processes on a PostgreSQL database: what they have changed, and the limits they share.

One process leads, and it alone refits on schedule, backs up, syncs the commands, fetches content
and checks xkcd. Each serves its own shards' servers, with their daily posts and open mics.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import TYPE_CHECKING

from bot.app import App
from bot.errors import Unavailable
from bot.home import CACHE, CONSENT

if TYPE_CHECKING:
    from bot.db.postgres.cluster import Membership

log = logging.getLogger(__name__)

RENEW_SECONDS = 1


class Peers:
    def __init__(self, app: App) -> None:
        self._app = app
        self._consent: int | None = None
        self._models: dict[str, int] = {}

    async def take(self, key: str, most: int, seconds: float) -> bool:
        """One of `most` uses in `seconds`, among several processes. One alone counts for itself."""
        if self._app.shards.share == 1:
            return True
        from bot.db.postgres.cluster import lease

        return await lease(self._app.db, key, most, seconds)

    @asynccontextmanager
    async def joined(self) -> AsyncIterator[asyncio.Task[None]]:
        """Holds this process's shards. The task ends, with a refusal, only if it has lost them."""
        from bot.db.postgres.cluster import Membership

        assert self._app.home.url
        with closing(Membership(self._app.home.url, self._app.shards)) as membership:
            self._app.leads = False
            self._lead(await membership.renew())
            staying = asyncio.create_task(self._stay(membership))
            try:
                yield staying
            finally:
                await self._app.db.finish_writing()  # while the task still watches for silence
                staying.cancel()

    async def take_in_choices(self) -> None:
        """Members' opt-outs and deletions, and managers' settings."""
        await self._app.settings.load()
        if (version := (await self._files()).get(CONSENT)) != self._consent:
            await self._app.privacy.reload()
            self._consent = version

    async def take_in_models(self) -> None:
        app = self._app
        models = {name: n for name, n in (await self._files()).items() if name.startswith(CACHE)}
        if models != self._models:
            jokes = (app.fitted_jokes, app.fitted_topics, app.fitted_tastes)
            for fitted in (*jokes, app.fitted_headlines, app.fitted_comics):
                await fitted.resume()
            self._models = models

    async def prune(self) -> None:
        from bot.db.postgres.cluster import prune_leases

        await prune_leases(self._app.db)

    async def _files(self) -> dict[str, int]:
        from bot.db.postgres.files import all_versions

        return await all_versions(self._app.db)

    async def _stay(self, membership: "Membership") -> None:
        away = False
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            try:
                leads = await membership.renew()
            except Unavailable as error:
                if not away:
                    log.warning("%s The bot keeps trying.", error)
                leads, away = False, True
            else:
                if away:
                    log.info("The database is back")
                away = False
            self._lead(leads)

    def _lead(self, leads: bool) -> None:
        if leads != self._app.leads:
            log.info("This process %s", "leads" if leads else "no longer leads")
        self._app.leads = leads
