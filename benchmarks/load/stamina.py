"""The bot beside bulk work, over many interactions, in many servers, and across a restart."""

import asyncio
import secrets
import tempfile
import time
from collections.abc import Awaitable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.load.rig import CHANNELS_EACH, HEARTBEAT, Plan, Rig, Run, Send, rig
from benchmarks.load.terminal import TEXT
from tests.process.stage import with_menu
from tests.standin.menu import commands_in, operate
from tests.standin.process import python
from tests.standin.world import Message

TRAFFIC = 100  # interactions a second beside bulk work
REFITTED = "Refitted the joke recommender"
CHARTS = 20
TRIES = 8  # of each command


async def bulk(plan: Plan, data: Path) -> None:
    """A heartbeat counts as late a second after it was due."""
    print(f"{'during':10}{'seconds':>8}{'answers':>9}{'slowest ms':>12}{'over 3 s':>10}", end="")
    print(f"{'heartbeats':>12}{'latest ms':>11}{'late':>6}")
    async with rig(plan, refit_minutes=0.05) as ours:
        await _beside(ours, "a refit", ours.bot.says(REFITTED, ours.bot.log.count(REFITTED) + 1))
    with tempfile.TemporaryDirectory() as folder:
        async with rig(plan) as ours:
            await _beside(ours, "an import", _import(plan, data, Path(folder)))
            await _beside(ours, "a backup", _terminal(plan, "backup", Path(folder, "backup.zip")))
            await _beside(ours, "charts", _charts(ours))


async def _beside(ours: Rig, name: str, work: Awaitable[object]) -> None:
    sample = await ours.sample()
    ours.regular()  # the first call scans the ratings, which would hold up the stand-in
    lateness = ours.discord.gateway.lateness
    lateness.clear()
    working = asyncio.ensure_future(work)
    run = await ours.open_loop(_mixed(ours, sample), TRAFFIC, done=working.done)
    await working
    await asyncio.sleep(HEARTBEAT)  # for one that was held up to arrive
    print(
        f"{name:10}{run.seconds:8.1f}{len(run.first):9}{1000 * max(run.first):12.0f}{run.missed:10}"
        f"{len(lateness):12}{1000 * max(lateness, default=0):11.0f}"
        f"{sum(late > 1 for late in lateness):6}",
        flush=True,
    )


def _mixed(ours: Rig, joke: Message) -> Iterator[Send]:
    """Jokes and ratings in turn."""
    joke = with_menu(joke)
    for send in ours.jokes():
        yield send
        yield partial(operate, ours.discord, ours.someone()[0], joke, joke.control("joke:rate:"))


async def _import(plan: Plan, data: Path, folder: Path) -> None:
    """The real files are read again, and a new joke makes the import end in a fit."""
    new = folder / "new.txt"
    new.write_text(f"A man walks into {' '.join(secrets.token_hex(3) for _ in range(9))}.")
    if (data / "import").is_dir():
        await _terminal(plan, "data", "import", data / "import")
    await _terminal(plan, "data", "import", new, "--kind", "jokes", "--tier", "clean")


async def _charts(ours: Rig) -> None:
    drawn = 0
    for _ in range(CHARTS):
        reply = await ours.discord.command(*ours.regular(), "taste")
        drawn += bool(reply and reply.body.get("attachments"))
    if drawn < CHARTS:
        print(f"Only {drawn} of {CHARTS} charts were drawn.")


async def memory(plan: Plan, interactions: int) -> None:
    async with rig(plan) as ours:
        print(f"after a start: {ours.bot.resident_mb():.0f} MB")
        for command in commands_in(ours.discord.rest.commands):
            for optional in () if command.restricted else (False, True) * TRIES:
                member, joke = ours.regular()[0], await ours.sample()
                await command.send(ours.discord, member, joke, TEXT, optional=optional)
        embedding = "without" if "by words alone" in ours.bot.log else "with"
        print(f"after every command, {embedding} embeddings: {ours.bot.resident_mb():.0f} MB")
        # The first stretches fill the caches, which are bounded. Growth after them is a leak.
        traffic, run = _mixed(ours, await ours.sample()), Run()
        for _ in range(10):
            stretch = (next(traffic) for _ in range(interactions // 10))
            await ours.closed_loop(stretch, run, seconds=10 * plan.seconds)
            print(f"after {len(run.whole):,} more: {ours.bot.resident_mb():.1f} MB", flush=True)


async def servers(plan: Plan) -> None:
    for bare in True, False:
        sizes = []
        for count in 1, plan.servers:
            async with rig(replace(plan, servers=count), bare=bare) as one:
                sizes.append(one.bot.resident_mb())
        each = 1000 * (sizes[1] - sizes[0]) / (plan.servers - 1)
        name = "bare discord.py" if bare else "Tight Five"
        print(f"{name}: {each:.1f} kB for a server with {CHANNELS_EACH} channels and one role")


async def restart(plan: Plan) -> None:
    for bare in True, False:
        times = []
        for _ in range(3):
            async with rig(plan, bare=bare, ready=False) as one:
                start = time.perf_counter()
                await one.bot.until(lambda: one.discord.gateway.connected)
                await one.sample()
                times.append(time.perf_counter() - start)
        name = "bare discord.py" if bare else "Tight Five"
        print(f"{name}: first answer after {median(times):.2f} s (at worst {max(times):.2f} s)")


async def _terminal(plan: Plan, *arguments: object) -> None:
    async with python(plan.home, "bot", *arguments, token="") as command:
        if await command.ended():
            raise SystemExit(command.log)
