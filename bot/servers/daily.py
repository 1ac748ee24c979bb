"""The daily post: each server's schedule, its joke, and the record that keeps it to one a day.

A post is claimed in the database, then sent, then settled. A claim that is found unsettled may or
may not have reached its channel, so the sender must look there, and then settle or release it.
"""

import asyncio
from dataclasses import replace
from typing import Any

import numpy as np

from bot.app import App
from bot.comics.service import Hit
from bot.errors import Refusal
from bot.jokes.catalogue import Joke, JokeCatalogue
from bot.servers import store
from bot.servers.boards import Ranked
from bot.servers.schedule import next_slot
from bot.servers.store import Claim, Schedule
from bot.tiers import Place
from models.jokes.choice import Member

DAY = 86_400
RECENT_DAYS = 30
NEWCOMERS, OPENING = 10, 10  # simulated members, and their first jokes, which are spared
AUDIENCE = 50  # the latest raters whose tastes choose the joke


class Daily:
    def __init__(self, app: App) -> None:
        self._app, self._db = app, app.db

    async def plan(self, guild: int) -> tuple[Schedule, float | None]:
        """A server's schedule and, if that is running, when its next post is due."""
        schedule, last, _ = await store.standing(self._db, guild, self._horizon())
        return schedule, next_slot(schedule, last, self._app.clock()) if schedule.running else None

    async def change(self, guild: int, **changes: Any) -> None:
        """After the schedule changes, missed posts are not made up."""

        def edit(old: Schedule) -> Schedule:
            new = replace(old, **changes)
            moved = not old.running or (new.minute, new.zone) != (old.minute, old.zone)
            return replace(new, since=self._app.clock()) if moved else new

        await store.change_schedule(self._db, guild, edit)

    async def waiting(self) -> list[int]:
        """The servers that have a post due or in doubt."""
        now = self._app.clock()
        standings = await store.standings(self._db, self._horizon(), self._app.shards)
        guilds = (
            schedule.guild
            for schedule, last, in_doubt in standings
            if schedule.running and (in_doubt or next_slot(schedule, last, now) <= now)
        )
        return await asyncio.to_thread(list, guilds)  # a tenth of a second for 2,500 servers

    async def joke(self, guild: int, place: Place) -> Joke:
        """The best new one for the server's recent raters, or else the one posted longest ago."""
        catalogue = await self._app.fitted_jokes.get()
        recommender, allowed = (
            catalogue.recommender,
            catalogue.fitting(place, self._app.settings.of(guild).subjects_off),
        )
        if not allowed.any():
            raise Refusal("every joke is blocked there")
        posted = await store.posted(self._db, guild)
        choices = allowed & ~catalogue.mask(posted)
        if not choices.any():
            choices = next(one for id in posted if (one := allowed & catalogue.mask([id])).any())
        since = self._app.clock() - RECENT_DAYS * DAY
        tastes = await store.recent_tastes(self._db, guild, since, AUDIENCE) or [{}]
        fresh = choices & ~await asyncio.to_thread(_openers, catalogue, allowed)
        choices = fresh if fresh.any() else choices
        # Not the server's own view of the model, which its members' private ratings move.
        merit = await asyncio.to_thread(sum, map(recommender.predict, tastes))
        return catalogue.jokes[recommender.ids[np.where(choices, merit, -np.inf).argmax()]]

    async def new_comic(self, guild: int, place: Place) -> Hit | None:
        """The newest comic that the place may show, unless the server has had it."""
        hit = await self._app.comics.latest(place)
        return hit if hit.comic.num > await store.last_comic(self._db, guild) else None

    async def note_comic(self, claim: Claim, number: int) -> None:
        await store.note_comic(self._db, claim, number)

    async def claim(self, claim: Claim) -> None:
        await store.claim(self._db, claim)

    async def in_doubt(self, guild: int) -> list[Claim]:
        return await store.in_doubt(self._db, guild)

    async def settle(self, claim: Claim, message: int) -> None:
        """The claim became this message."""
        await store.settle(self._db, claim, message)

    async def last_result(self, place: Place) -> Ranked | None:
        """How the previous daily joke did."""
        assert place.guild
        joke = await store.last_daily_joke(self._db, place.guild)
        return await self._app.boards.result(place, joke) if joke else None

    async def release(self, claim: Claim) -> None:
        """The claim never became a message, so its post is owed again."""
        await store.release(self._db, claim)

    def _horizon(self) -> float:
        """A post dated past this was made under a wrong clock, and must not hold up the rest."""
        return self._app.clock() + 2 * DAY


def _openers(catalogue: JokeCatalogue, allowed: np.ndarray) -> np.ndarray:
    """The jokes that a newcomer gets first, which most of a server has therefore seen."""
    rng, told = np.random.default_rng(0), list[str]()
    for _ in range(NEWCOMERS):
        seen: list[str] = []
        while len(seen) < OPENING and (joke := catalogue.choose(Member({}, seen), allowed, rng)):
            seen.append(joke)
        told += seen
    return catalogue.mask(told)
