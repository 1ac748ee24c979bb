"""What a joke and a reaction cost on PostgreSQL, beside SQLite in the same run, and a refit."""

import asyncio
import random
import time
from collections.abc import Callable
from dataclasses import replace

from benchmarks.joke_scale import measured
from benchmarks.load.rig import Plan, Rig, Run, rig
from bot.app import open_app
from bot.home import drafting
from bot.ratings.scale import FACES
from bot.workers import run_in_child

ROUNDS = 6
WARM_UP = 200
STEADY = 100  # a second


async def capacity(plan: Plan) -> None:
    for processes, title in (1, "Alone"), (2, "As the first of two processes"):
        print(title)
        await _side_by_side(plan, processes)


async def _side_by_side(plan: Plan, processes: int) -> None:
    async with (
        rig(replace(plan, home=plan.seed)) as sqlite,
        rig(plan, first_of=processes) as postgres,
    ):
        kinds = {
            "/joke, flat out": _flat_out,
            f"/joke, {STEADY} a second": _steady,
        }
        if processes > 1:  # last, because new ratings make the next start refit
            kinds[f"a reaction, {STEADY} a second"] = _reactions
        for one in sqlite, postgres:
            await one.closed_loop(one.jokes(WARM_UP))
        print(f"{'CPU ms':28}{'on SQLite':>10}{'on PostgreSQL':>15}{'×':>6}{'the server':>12}")
        for name, measure in kinds.items():
            ours, theirs = Run(), Run()
            for one, run in [(sqlite, ours), (postgres, theirs)] * ROUNDS:
                await measure(one, run)
            print(
                f"{name:28}{ours.cpu_ms:10.2f}{theirs.cpu_ms:15.2f}"
                f"{theirs.cpu_ms / ours.cpu_ms:6.2f}{theirs.server_ms:12.2f}",
                flush=True,
            )


async def _flat_out(one: Rig, run: Run) -> None:
    await one.closed_loop(one.jokes(one.plan.count // ROUNDS), run)


async def _steady(one: Rig, run: Run) -> None:
    await one.open_loop(one.jokes(int(STEADY * one.plan.seconds / ROUNDS)), STEADY, run)


async def _reactions(one: Rig, run: Run) -> None:
    jokes = [await send() for send in one.jokes(20)]
    await one.idle()
    async with one.timed(run):
        for _ in range(int(STEADY * one.plan.seconds / ROUNDS)):
            await asyncio.sleep(random.expovariate(STEADY))
            one.discord.react(one.someone()[0], random.choice(jokes), random.choice(FACES))
            run.whole.append(0)
        await one.idle()


async def refit(plan: Plan) -> None:
    async def worker(job: Callable[..., object], *arguments: object) -> object:
        start = time.perf_counter()
        result, figures = await run_in_child(measured, job, *arguments)
        print(f"{figures}, done after {time.perf_counter() - start:.0f} s", flush=True)
        return result

    async with open_app(plan.home, run_in_worker=worker) as app:
        for fitted in app.fitted_jokes, app.fitted_tastes:
            with drafting(app.home.root) as folder:
                await fitted.fit(folder / "model")
                print(f"  The model takes {(folder / 'model').stat().st_size / 1e6:.0f} MB")
