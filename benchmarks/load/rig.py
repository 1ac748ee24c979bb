"""A bot on a stand-in of its own, and the ways of sending it traffic."""

import asyncio
import gc
import random
import re
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import count, cycle

import numpy as np

from benchmarks.load import postgres
from benchmarks.load.seed import FIRST_MEMBER, LAST_MESSAGE
from bot.app import open_app
from bot.db import meta
from bot.db.sqlite import connect
from bot.home import Home
from tests.conftest import configure
from tests.standin.process import Process, launch, python
from tests.standin.server import StandIn
from tests.standin.world import Channel, Interaction, Message

Send = Callable[[], Interaction]

CHANNELS_EACH = 20  # with a thousand servers, hardly a channel passes three jokes a minute
IN_FLIGHT = 32
REGULAR = 25  # ratings
HEARTBEAT = 1  # seconds, for more samples than Discord's 41 would give
PATIENCE = 30  # seconds, after which an interaction counts as unanswered

_servers = count(time.time_ns() // 10**7)


@dataclass(frozen=True)
class Plan:
    home: Home
    seed: Home  # on SQLite; the same as `home` unless that is on PostgreSQL
    members: int
    servers: int
    count: int  # interactions in one measurement, at most
    seconds: float  # and its length


@dataclass
class Run:
    """Waits are from sending an interaction to its callback, and to its finished reply."""

    first: list[float] = field(default_factory=list)
    whole: list[float] = field(default_factory=list)
    public: int = 0
    declined: int = 0  # refusals and failures, which are not the work to be measured
    seconds: float = 0
    cpu: float = 0
    server_cpu: float = 0  # PostgreSQL's

    @property
    def rate(self) -> float:
        return len(self.whole) / self.seconds

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.cpu / len(self.whole)

    @property
    def server_ms(self) -> float:
        return 1000 * self.server_cpu / len(self.whole)

    @property
    def missed(self) -> int:
        return sum(wait > 3 for wait in self.first)

    def ms(self, percentile: float) -> float:
        return 1000 * float(np.percentile(self.whole, percentile))


class Rig:
    def __init__(self, plan: Plan, discord: StandIn, bot: Process) -> None:
        self.plan, self.discord, self.bot = plan, discord, bot
        self._channels = list(discord.channels.values())
        self._random = random.Random()  # unseeded, or a kept folder would meet the same members

    def someone(self) -> tuple[int, Channel]:
        member = FIRST_MEMBER + self._random.randrange(self.plan.members)
        return member, self._random.choice(self._channels)

    def regular(self) -> tuple[int, Channel]:
        """Someone with enough ratings for every command to have work to do."""
        return next(self.regulars), self._random.choice(self._channels)

    @cached_property
    def regulars(self) -> Iterator[int]:
        """None comes twice until all have come."""
        sql = """SELECT account FROM ratings JOIN members USING (member)
                 GROUP BY account HAVING count(*) >= ?"""
        with connect(self.plan.seed.sqlite) as db:
            members = [int(member) for (member,) in db.execute(sql, (REGULAR,))]
        return cycle(self._random.sample(members, len(members)))

    async def sample(self) -> Message:
        """A joke message, for commands and controls that need one."""
        return await self.discord.command(*self.someone(), "joke")

    def jokes(self, how_many: int | None = None) -> Iterator[Send]:
        for _ in count() if how_many is None else range(how_many):
            yield partial(self.discord.command, *self.someone(), "joke")

    async def closed_loop(
        self, sends: Iterable[Send], run: Run | None = None, *, seconds: float | None = None
    ) -> Run:
        """As fast as it answers, with a fixed number of interactions in flight."""
        queue, end = iter(sends), time.perf_counter() + (seconds or self.plan.seconds)

        async def one_after_another(run: Run) -> None:
            for send in queue:
                await _follow(send(), run)
                if time.perf_counter() > end:
                    break

        async with self.timed(run or Run()) as (run, tasks):
            for _ in range(IN_FLIGHT):
                tasks.create_task(one_after_another(run))
        return run

    async def all_at_once(self, sends: Iterable[Send]) -> Run:
        """The CPU time includes whatever the bot goes on to do after its answers."""
        async with self.timed(Run()) as (run, _):
            await asyncio.gather(*(_follow(send(), run) for send in sends))
            await self.idle()
        return run

    async def idle(self) -> None:
        before = -1.0
        while (now := self.bot.cpu_seconds()) - before > 0.0005:
            before = now
            await asyncio.sleep(0.02)

    async def open_loop(
        self,
        sends: Iterable[Send],
        rate: float,
        run: Run | None = None,
        *,
        done: Callable[[], bool] | None = None,
    ) -> Run:
        """Poisson arrivals that do not wait for answers, until `done` or the plan's time is up."""
        due = start = time.perf_counter()
        async with self.timed(run or Run()) as (run, tasks):
            for send in sends:
                due += self._random.expovariate(rate)
                await asyncio.sleep(due - time.perf_counter())
                tasks.create_task(_follow(send(), run))
                if done() if done else due - start > self.plan.seconds:
                    break
        return run

    @asynccontextmanager
    async def timed(self, run: Run) -> AsyncIterator[tuple[Run, asyncio.TaskGroup]]:
        logged, cpu, start = len(self.bot.log), self.bot.cpu_seconds(), time.perf_counter()
        run.server_cpu -= self._server_cpu()
        gc.disable()  # the stand-in's own pauses would be charged to the bot
        async with asyncio.TaskGroup() as tasks:
            yield run, tasks
        gc.enable()
        run.seconds += time.perf_counter() - start
        run.cpu += self.bot.cpu_seconds() - cpu
        run.declined += len(re.findall(" (was refused|failed)", self.bot.log[logged:]))
        run.server_cpu += self._server_cpu()

    def _server_cpu(self) -> float:
        return postgres.cpu_seconds(self.plan.home.url) if self.plan.home.url else 0


async def _follow(interaction: Interaction, run: Run) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            reply = await interaction.finished
        run.public += bool(reply and not reply.ephemeral)
    run.first.append(interaction.waited or PATIENCE)
    run.whole.append(time.perf_counter() - interaction.sent)


@asynccontextmanager
async def rig(
    plan: Plan, *, bare: bool = False, ready: bool = True, first_of: int = 1, **settings: object
) -> AsyncIterator[Rig]:
    """With `first_of`, it is the first of so many processes, and has all the servers."""
    configure(plan.home, **settings)
    if ready and not bare:  # a new stand-in learns the commands only if they are synced again
        async with open_app(plan.home) as app:
            await meta.put(app.db, "commands", None)
            # An earlier run's posts are in no channel of this stand-in, and would be read back.
            await app.db.run("DELETE FROM unread_posts")
            await app.db.run("DELETE FROM posts WHERE message > :last", last=LAST_MESSAGE)
    shards = ("--shards", 0, "--shard-count", first_of) if first_of > 1 else ()
    async with StandIn(heartbeat=HEARTBEAT, checked=False, shards=first_of).serving() as discord:
        for _ in range(plan.servers):
            discord.add_guild(CHANNELS_EACH, id=next(_servers) * first_of << 22)
        starting = (
            python(plan.home, "benchmarks.load.bare", discord.port)
            if bare
            else launch(discord, plan.home, "run", *shards)
        )
        async with starting as bot:
            if ready:
                await bot.says("Ready in")
                await _settled(bot)
            yield Rig(plan, discord, bot)
            if failures := [line for line in bot.log.splitlines() if " ERROR " in line]:
                print(f"  The bot logged {len(failures)} errors. The first: {failures[0]}")
            await bot.stop()


async def _settled(bot: Process) -> None:
    """Waits for the work that follows a start: loading models, and any refit."""
    for _ in range(600):
        before = bot.cpu_seconds()
        await asyncio.sleep(0.5)
        if bot.cpu_seconds() - before < 0.02 and not bot.workers():
            return
