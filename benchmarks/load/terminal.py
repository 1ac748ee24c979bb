"""Each terminal command from a cold start, with its models already fitted."""

import os
import tempfile
import time
from pathlib import Path

from typer.main import get_command

from benchmarks.load.rig import Plan
from bot.cli import build
from bot.home import Home
from tests.reference import terminal_commands
from tests.standin.process import python

TEXT = "a dog who is tired of airports and family dinners"
TRIES = 3
# They wait on Discord, a person, a publisher and a refit.
NOT_TIMED = {"run", "setup", "data fetch", "data remove"}


async def terminal(plan: Plan) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ratings, jokes, backup = folder / "ratings.csv", folder / "new.txt", folder / "backup.zip"
        ratings.write_text("user,joke,rating\nann,jester:50,7\nann,jester:32,-3\n")
        jokes.write_text(f"A man walks into a bar with {TEXT}.")
        quick: list[list[str | Path]] = [
            ["--help"],
            ["joke"],
            ["joke", "--about", TEXT],
            ["rate", "jester:50", "5"],
            ["likes", "--like", "cats"],
            ["predict", ratings],
            ["headline"],
            ["special", TEXT],
            ["xkcd", TEXT],
            ["xkcd", "327"],
            ["xkcd-map", TEXT, "--out", folder / "map.png"],
            ["taste"],
            ["play"],
            ["export"],
            ["forget"],
            ["data status"],
            ["data import", jokes, "--kind", "jokes", "--tier", "clean", "--dry-run"],
            ["doctor"],
        ]
        timed = {"backup", "restore", *(arguments[0] for arguments in quick)}
        if missing := dict(terminal_commands(get_command(build()))).keys() - timed - NOT_TIMED:
            raise SystemExit(f"Not measured. Add to benchmarks/load/terminal.py: {missing}")
        print(f"{'':56}{'seconds':>8}{'of CPU':>8}")
        for arguments in quick:
            await _best_of(TRIES, plan.home, *arguments)
        await _best_of(1, plan.home, "backup", backup)
        await _best_of(1, Home(folder / "restored"), "restore", backup)


async def _best_of(tries: int, home: Home, name: str | Path, *arguments: str | Path) -> None:
    times = []
    for _ in range(tries):
        start, cpu = time.perf_counter(), sum(os.times()[2:4])
        async with python(home, "bot", *str(name).split(), *arguments, token="") as command:
            command.stdin.close()
            if await command.ended():
                raise SystemExit(command.log)
        times.append((time.perf_counter() - start, sum(os.times()[2:4]) - cpu))
    words = " ".join(one if isinstance(one, str) else "FILE" for one in (name, *arguments))
    print("{:56}{:8.2f}{:8.2f}".format(words.replace(TEXT, "TEXT"), *min(times)), flush=True)
