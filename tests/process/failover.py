"""Faults under load, each just as daily posts and open mic results fall due.

The bot's clock jumps half a day for each fault. Each process has one server whose day starts at the
even jumps, with a post, a result and a new round, and one whose day starts at the odd ones.
"""

import asyncio
import random
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from bot.servers.schedule import write_time
from tests.process.cluster import MANAGER
from tests.process.crowd import PLAYERS, Crowd, round_in
from tests.standin.process import until

HOUR = 3600
HALF_A_DAY = 12 * HOUR


class Tally(NamedTuple):
    expected: int
    found: int
    extra: int = 0  # doubled, or kept though it was taken back

    @property
    def right(self):
        return self.found == self.expected and not self.extra


class Run:
    def __init__(self, cluster, *, seed=0, pause=0.5, outage=1.0):
        self.cluster, self._outage = cluster, outage
        self._chance = random.Random(seed)
        self.crowd = Crowd(cluster, random.Random(seed), pause)
        self._days = Counter()  # that have begun, by channel
        self._jumps = 0
        self._posts = Counter()  # by channel and day
        self.recoveries = []  # seconds from each fault's end until all that was due is done

    async def suffer(self, faults):
        """Returns a `Tally` for each kind of thing that must last."""
        self.cluster.constants["bot.openmic.service:KEPT_DAYS"] = 1000  # or old votes would go
        for n in (0, 1):  # not at every jump of the clock, though a new leader starts with one
            self.cluster.configure(n, refit_minutes=7 * 24 * 60)
        await self.cluster.start()
        await self._schedule()
        async with self.crowd.at_work():
            for fault in (None, None, *faults):
                await self._half_day(fault)
        with suppress(TimeoutError):  # reactions are read back at leisure
            await until(self._has_every_reaction, pause=0.2)
        return await self._tallies()

    async def kill(self, n=None):
        """Half the time, between Discord taking a post and the bot hearing that it has."""
        cluster, chance = self.cluster, self._chance
        n = chance.randrange(2) if n is None else n
        if chance.random() < 0.5:
            channel = cluster.channels_of(n)[self._jumps % 2]
            sending = cluster.rest.hold(f"POST /channels/{channel.id}/messages$")
            self._jump()
            await cluster.bots[n].until(sending.met.is_set)
            await asyncio.sleep(chance.uniform(0, 0.2))
            await cluster.bots[n].pull_plug()
            sending.release.set()
        else:
            await self._jump_and_wait()
            await cluster.bots[n].pull_plug()
        cluster.rest.nonces.clear()  # so that only the history can tell
        await cluster.start(n)

    async def restart(self, mode):
        await self._jump_and_wait()
        async with self.cluster.server_stopped(mode):
            await asyncio.sleep(self._outage)

    async def end_connections(self):
        self._jump()
        for _ in range(10):
            await asyncio.sleep(self._chance.uniform(0, 0.3))
            await self.cluster.end_connections()

    async def cut(self):
        """In the middle of a transaction, whose locks the server goes on holding."""
        await self._jump_and_wait()
        await self.cluster.link.cut_at("COMMIT")
        await asyncio.sleep(self._outage)
        self.cluster.link.mend()
        for bot in self.cluster.bots:  # if killed sooner, its lost connection would hold its shards
            await bot.says("The database is back", bot.log.count("The bot keeps trying"))

    async def _schedule(self):
        for n, channel in enumerate(self.cluster.channels):
            first = self.cluster.now() + (1 + n % 2) * HALF_A_DAY - HOUR
            at = write_time(int(first) // 60 % 1440)
            command = partial(self.cluster.discord.command, MANAGER, channel, zone="UTC")
            await command("settings daily", channel=channel, time=at)
            await command("openmic", daily=at, kind="joke")

    def _jump(self):
        self._days.update(self.cluster.channels[self._jumps % 2 :: 2])
        self._jumps += 1
        self.cluster.skip(HALF_A_DAY)

    async def _jump_and_wait(self):
        self._jump()
        await asyncio.sleep(self._chance.uniform(0, 1.5))

    async def _half_day(self, fault):
        before = {one: len(self._showing(one, "Joke of the day")) for one in self.cluster.channels}
        await fault() if fault else self._jump()
        ended = time.perf_counter()
        with suppress(TimeoutError):  # the tallies will tell
            await until(lambda: all(map(self._caught_up, self._days)), pause=0.1)
        self.recoveries.append(time.perf_counter() - ended)
        for channel, day in self._days.items():
            made = len(self._showing(channel, "Joke of the day")) - before[channel]
            self._posts[channel, day] += made

    def _caught_up(self, channel):
        """Its post is out, and members have taken part in the stage that its round is due at."""
        day, crowd = self._days[channel], self.crowd
        starting = channel in self.cluster.channels[(self._jumps - 1) % 2 :: 2]
        rounds = self._showing(channel, "Writing closes" if starting else "Voting closes")
        turnout, enough = (crowd.players, PLAYERS) if starting else (crowd.voters, 1)
        return (
            len(self._showing(channel, "Joke of the day")) >= day
            and len(self._showing(channel, "Open mic: the result")) >= day - 1
            and any(turnout[round_in(one)] >= enough for one in rounds)
        )

    def _showing(self, channel, words):
        return [one for one in self.cluster.discord.history(channel) if words in one.text]

    async def _has_every_reaction(self):
        return (await self._tallies())["reactions"].right

    async def _tallies(self):
        stored, crowd = await self.crowd.stored(), self.crowd
        tallies = {
            kind: Tally(
                len(crowd.confirmed[kind]),
                len(crowd.confirmed[kind] & rows),
                len(crowd.taken_back & rows) if kind == "reactions" else 0,
            )
            for kind, rows in stored.items()
        }
        results = Counter(
            round_in(one) for at in self._days for one in self._showing(at, "Open mic: the result")
        )
        posts = sum(len(self._showing(at, "Joke of the day")) for at in self._days)
        days, served = self._days.total(), len(+self._posts)
        return tallies | {
            "daily posts": Tally(days, served, posts - served),
            "open mic results": Tally(
                days - len(self._days), len(results), results.total() - len(results)
            ),
        }
