"""Showing and deleting what is stored about a member, and forgetting servers that were left."""

import asyncio
import logging
import math
import time
from collections.abc import Collection
from typing import Any

from bot.app import App
from bot.db import meta
from bot.errors import diagnose
from bot.privacy import store
from bot.ratings import store as rating_store

log = logging.getLogger(__name__)

GRACE_DAYS = 30
SCRUB_SHARE = 0.01  # of the time, at most: deletions that come close together share one scrub
RATINGS_A_WRITE = 100
SPREAD_SECONDS = 30  # by when every process has heard of an opt-out
_SCRUBBED = "scrubbed"  # how many deletions there had been at the last scrub


class Privacy:
    def __init__(self, app: App) -> None:
        self._app = app
        self._noting = asyncio.Lock()  # or an outage could tie up every thread
        self._scrub_after = 0.0
        self._checked_until = 0.0  # the latest choice that is known to have been carried out

    async def export(self, member: str) -> dict[str, Any]:
        tables = await store.rows_about(self._app.db, member)
        for row in (row for rows in tables.values() for row in rows):
            row["member"] = member
        for rating in tables["ratings"]:
            rating["rating"] = rating.pop("score")
        return {"member": member, "opted_out": self._app.consent.opted_out(member), **tables}

    async def forget(self, member: str, *, opt_out: bool = False) -> None:
        await self._note(member, opt_out or None)  # before, so that no read-back refills the rows
        if await store.delete_member(self._app.db, member):
            await self._note(member)  # and after, so that it covers a backup made between
        self._app.jokes.forget(member)
        await self._scrub()

    async def opt_in(self, member: str) -> None:
        """This counts as a deletion too, so that reactions made meanwhile are not read back."""
        if self._app.consent.opted_out(member):
            await self._note(member, opted_out=False)

    async def reload(self) -> None:
        """Take in the opt-outs and deletions of other processes."""
        consent, jokes = self._app.consent, self._app.jokes

        def newly_forgotten(members: list[str]) -> list[str]:
            before = {member: consent.forgotten_at(member) for member in members}
            consent.reload()
            return [member for member, at in before.items() if consent.forgotten_at(member) != at]

        for member in await asyncio.to_thread(newly_forgotten, jokes.members_in_memory()):
            jokes.forget(member)

    async def keep_up(self) -> None:
        """Finish any deletion that failed, had to wait, or crossed with another process's write."""
        await self.reload()
        consent, db = self._app.consent, self._app.db
        if not self._app.leads:
            return
        if (latest := consent.last_deletion()) != self._checked_until:
            settled = abs(self._app.clock() - latest) > SPREAD_SECONDS
            members = await store.all_members(db)
            for member in await asyncio.to_thread(list, filter(consent.opted_out, members)):
                await store.delete_member(db, member)
            if settled:
                self._checked_until = latest
        await self._scrub()

    async def note_joined(self, guild: int) -> None:
        await store.note_present(self._app.db, [guild])

    async def note_left(self, guild: int) -> None:
        await store.note_left(self._app.db, [guild], self._app.clock())

    async def review_guilds(self, present: Collection[int]) -> None:
        """The bot is in exactly these servers. The others' data goes when their time is up.

        Servers on other processes' shards are left to them.
        """
        db, shards, now = self._app.db, self._app.shards, self._app.clock()
        known, here = await store.left_at(db, shards), set(filter(shards.has, present))
        await store.note_present(db, [guild for guild in here if known.get(guild, now) is not None])
        await store.note_left(db, known.keys() - here, now)
        for guild, left_at in known.items():
            if guild not in here and left_at and left_at <= now - GRACE_DAYS * 86400:
                await self._delete_guild(guild)

    async def _delete_guild(self, guild: int) -> None:
        db = self._app.db
        rated = await rating_store.rated_in(db, guild)
        for start in range(0, len(rated), RATINGS_A_WRITE):
            await rating_store.leave(db, guild, rated[start : start + RATINGS_A_WRITE])
        await self._note(f"guild:{guild}")  # so that no backup is kept past its 30 days
        await store.delete_guild(db, guild)
        self._app.settings.forget(guild)

    async def _note(self, member: str, opted_out: bool | None = None) -> None:
        async with self._noting:
            await asyncio.to_thread(self._app.consent.note, member, self._app.clock(), opted_out)

    async def _scrub(self) -> None:
        """Leave no id, name or text of deleted rows in the data folder.

        The deletion itself has happened, so a failure here is logged and tried again.
        """
        db, started = self._app.db, time.perf_counter()
        deletions = await meta.counter(db, "deletions")
        if started < self._scrub_after or deletions == (await meta.get(db, _SCRUBBED) or 0):
            return
        self._scrub_after = math.inf
        try:
            await asyncio.to_thread(self._app.home.sweep)
            if await db.scrub(store.PERSONAL):
                await meta.put(db, _SCRUBBED, deletions)
        except Exception as error:
            if not (cause := diagnose(error)):
                raise
            log.warning("Traces of deleted rows will be overwritten later. %s", cause)
        finally:
            self._scrub_after = started + (time.perf_counter() - started) / SCRUB_SHARE
