"""What each command, option, control and form costs the running bot. None may be left out."""

import importlib
import pkgutil
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import cogs
from benchmarks.load import postgres
from benchmarks.load.party import Log, Party, Turn
from benchmarks.load.rig import IN_FLIGHT, Plan, Rig, Run, rig
from benchmarks.load.scenes import SCENES
from bot.db.sqlite import connect
from bot.home import Home
from cogs.ui.controls import Control
from tests.standin.menu import commands_in

WARM_UP = 4  # members who go through a scene first, and are not timed
ROUNDS = 3
LIVELY = 400  # reactions, for a server to have boards and a taste


async def commands(plan: Plan, only: Sequence[str]) -> None:
    """On a copy of the data folder, since the scenes delete members and change settings."""
    with (
        tempfile.TemporaryDirectory(dir=plan.home.root.parent) as folder,
        postgres.copy_of(plan.home.url) if plan.home.url else nullcontext() as url,
    ):
        home = Home(shutil.copytree(plan.home.root, Path(folder, "home")), url)
        async with rig(replace(plan, home=home, servers=0)) as ours:
            log, servers, missing = Log(), _lively_servers(plan.seed), list[str]()
            print(f"{'':52}{'times':>6}{'CPU ms':>8}{'server':>8}{'slowest ms':>12}  refused")
            for scene in SCENES:
                if only and scene.__name__ not in only:
                    continue
                await scene(await _party(ours, log, servers, WARM_UP))
                log.runs.clear()
                for _ in range(ROUNDS):
                    await scene(await _party(ours, log, servers, min(IN_FLIGHT, plan.count)))
                missing += _report(log.runs)
            if not only:
                missing += sorted(_left_out(log, ours.discord.rest.commands))
    if " ERROR " in ours.bot.log:
        raise SystemExit(ours.bot.log[ours.bot.log.index(" ERROR ") :][:3000])
    if missing:
        raise SystemExit("\n  ".join(["Not measured. Add to benchmarks/load/scenes.py:", *missing]))


def _lively_servers(home: Home) -> Iterator[int]:
    sql = "SELECT guild FROM public_ratings GROUP BY guild HAVING count(*) >= ?"
    with connect(home.sqlite) as db:
        ids = [id for (id,) in db.execute(sql, (LIVELY,))]
    return cycle(Random(0).sample(ids, len(ids)))


async def _party(ours: Rig, log: Log, servers: Iterator[int], size: int) -> Party:
    """Members and servers that have not had a turn yet, as far as they go round."""
    discord, members = ours.discord, []
    joined = {guild.id: guild for guild in discord.guilds}
    for _ in range(size):
        id = next(servers)
        guild = joined[id] = joined.get(id) or discord.add_guild(id=id)
        members.append(Turn(next(ours.regulars), discord.create_channel(guild)))
    await ours.idle()
    return Party(ours, log, members)


def _report(steps: dict[str, list[Run]]) -> Iterator[str]:
    """Prints the median round's CPU time, and yields the steps that were not really measured."""
    for name, runs in steps.items():
        times, refused = sum(len(run.whole) for run in runs), sum(run.declined for run in runs)
        if refused >= times / 2:
            yield f"{name.strip()} (sent {times} times, refused {refused})"
            continue
        cpu = median(run.cpu_ms for run in runs if run.whole)
        slowest = 1000 * max(wait for run in runs for wait in run.whole)
        server = median(run.server_ms for run in runs if run.whole)
        figures = f"{times:6}{cpu:8.2f}{server:8.2f}{slowest:12.0f}{refused or '':>9}"
        print(f"{name[:52]:52}{figures}", flush=True)


def _left_out(log: Log, registered: list[dict[str, Any]]) -> set[str]:
    wanted = set(log.offered)
    for command in commands_in(registered):
        name = command.name if command.on_message else f"/{command.name}"
        wanted.add(name)
        for option in command.options:
            wanted.add(f"{name} {option['name']}")
            if option.get("autocomplete"):
                wanted.add(f"{name} {option['name']} (autocomplete)")
    for module in pkgutil.walk_packages(cogs.__path__, "cogs."):
        importlib.import_module(module.name)
    return (wanted - log.used) | {
        f"{control.__module__}.{control.__name__}"
        for control in _leaves(Control)
        if not any(map(control.__discord_ui_compiled_template__.fullmatch, log.custom_ids))
    }


def _leaves(base: type[Any]) -> Iterator[Any]:
    for derived in base.__subclasses__():
        yield from _leaves(derived) if derived.__subclasses__() else [derived]
