"""The real process under load, through the loopback stand-in, beside a bare discord.py bot.

python -m benchmarks.load [DATA] [--scale 10] [--only PART-or-SCENE...] [--keep FOLDER]
                          [--postgres URL]
"""

import argparse
import asyncio
import os
import tempfile
from pathlib import Path

from benchmarks.load import capacity, commands, postgres, speed, stamina, terminal
from benchmarks.load.rig import Plan
from benchmarks.load.scenes import SCENES
from benchmarks.load.seed import RATINGS_EACH, multiplied, seed
from bot.app import open_app
from bot.home import Home, Url

MEMBERS = 100_000
PARTS = ("joke", "bulk", "memory", "servers", "restart", "terminal", "commands")
SCENE_NAMES = [scene.__name__ for scene in SCENES]  # parts of "commands"


async def measure(options: argparse.Namespace, folder: Path) -> None:
    members = int(MEMBERS * options.scale)
    print(
        f"{members:,} members, {members * RATINGS_EACH:,} ratings, {options.servers:,} servers;"
        f" {os.cpu_count()} cores with a load of {os.getloadavg()[0]:.1f}",
        flush=True,
    )
    seeded = Home(folder.resolve() / f"members-{min(members, MEMBERS)}")
    await seed(seeded, options.data.resolve(), min(members, MEMBERS))
    if members > MEMBERS:
        root = seeded.root.with_name(f"members-{members}")
        seeded = multiplied(seeded, root, MEMBERS, members // MEMBERS)
    home = postgres.moved(seeded, Url.read(options.postgres)) if options.postgres else seeded
    async with open_app(home) as app:
        await app.fitted_jokes.refresh(latest=True)
    plan = Plan(home, seeded, members, options.servers, options.count, options.seconds)
    named = [name for name in options.only if name in SCENE_NAMES]
    parts = {
        "joke": lambda: speed.joke(plan),
        "capacity": lambda: capacity.capacity(plan),
        "refit": lambda: capacity.refit(plan),
        "bulk": lambda: stamina.bulk(plan, options.data.resolve()),
        "memory": lambda: stamina.memory(plan, options.interactions),
        "servers": lambda: stamina.servers(plan),
        "restart": lambda: stamina.restart(plan),
        "terminal": lambda: terminal.terminal(plan),
        "commands": lambda: commands.commands(plan, named),
    }
    for name, part in parts.items():
        if name in options.only or (named and name == "commands"):
            print(f"\n{name}", flush=True)
            await part()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", nargs="?", type=Path, default=Path("../shared/data"))
    add("--only", nargs="+", default=PARTS, choices=[*PARTS, "capacity", "refit", *SCENE_NAMES])
    add("--scale", type=float, default=1, help=f"times {MEMBERS:,} members and their ratings")
    add("--keep", type=Path, help="a folder in which the seeded data lasts between runs")
    add("--postgres", metavar="URL", help="a superuser on a server of this machine")
    add("--servers", type=int, default=1000)
    add("--count", type=int, default=6000, help="interactions in one measurement, at most")
    add("--seconds", type=float, default=8, help="the length of one measurement, at most")
    add("--interactions", type=int, default=100_000, help="over which memory is watched")
    options = parser.parse_args()
    if "capacity" in options.only and not options.postgres:
        parser.error("capacity needs --postgres")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(options, options.keep or Path(folder)))


if __name__ == "__main__":
    main()
