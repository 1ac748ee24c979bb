"""Each refit's time and peak memory in a child of the bot, with up to a million ratings."""

import asyncio
import random
import re
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bot.app import App, open_app
from bot.home import Home
from bot.jokes import store
from bot.jokes.store import StoredJoke
from bot.tiers import Place, Tier
from bot.workers import run_in_child

RATINGS, EACH, TASTES = 1_000_000, 20, 4
SUBMITTED = 50_000


def measured(job: Callable[..., object], *arguments: object) -> tuple[object, str]:
    result = job(*arguments)
    name = f"{job.__module__}.{job.__name__}"
    return result, f"{name}: {time.process_time():.1f} s, {_megabytes('VmHWM'):.0f} MB"


def _megabytes(figure: str) -> float:
    return int(re.findall(rf"{figure}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


async def refits(texts: dict[str, str]) -> None:
    async def worker(job: Callable[..., object], *arguments: object) -> object:
        result, figures = await run_in_child(measured, job, *arguments)
        print(f"  {figures}", flush=True)
        return result

    with TemporaryDirectory() as root:
        home = Home(Path(root))
        async with open_app(home, run_in_worker=worker) as app:
            await store.save(app.db, [StoredJoke(id, text) for id, text in texts.items()])
            print("A first start")
            for fitted in (app.fitted_jokes, app.fitted_tastes, app.fitted_topics):
                await fitted.refresh()
            for servers in (2500, 1):
                print(f"{RATINGS:,} ratings in {servers:,} servers, and an operator's joke")
                _generate(home, list(texts), servers)
                await store.save(app.db, [StoredJoke(f"own:{servers}", "A joke.", tier=Tier.CLEAN)])
                for fitted in (app.fitted_jokes, app.fitted_tastes):
                    await fitted.refresh()
            await _members_jokes(app, list(texts.values()))


async def _members_jokes(app: App, texts: list[str]) -> None:
    """Every process holds all servers' own jokes."""
    print(f"And {SUBMITTED:,} jokes of members, five to a server")
    words = " ".join(texts).split()
    jokes = [
        StoredJoke(
            f"member:{n}", " ".join(random.choices(words, k=20)), tier=Tier.CLEAN, guild=1 + n // 5
        )
        for n in range(SUBMITTED)
    ]
    await store.save(app.db, jokes)
    del jokes
    before = _megabytes("VmRSS")
    for fitted in (app.fitted_jokes, app.fitted_tastes, app.fitted_topics):
        await fitted.refresh()
    start = time.process_time()
    for n in range(1000):
        await app.jokes.tell(str(n), Place(guild=1 + n, channel=n))
    print(
        f"  The bot grew by {_megabytes('VmRSS') - before:.0f} MB,"
        f" and takes {time.process_time() - start:.1f} ms to choose a joke"
    )


def _generate(home: Home, ids: list[str], servers: int) -> None:
    rng = np.random.default_rng(0)
    means, loadings = rng.normal(1, 1.5, len(ids)), rng.normal(0, 1.5, (len(ids), TASTES))
    with closing(sqlite3.connect(home.sqlite)) as db, db:
        db.execute("DELETE FROM ratings")
        for member in range(RATINGS // EACH):
            rated = rng.choice(len(ids), EACH, replace=False)
            scores = rng.normal(means[rated] + loadings[rated] @ rng.standard_normal(TASTES), 4)
            db.executemany(
                "INSERT INTO ratings (member, joke, guild, score, at) VALUES (?, ?, ?, ?, 0)",
                (
                    (member, ids[joke], 1 + member % servers, score)
                    for joke, score in zip(rated, scores.clip(-10, 10).tolist(), strict=True)
                ),
            )


if __name__ == "__main__":
    import sys

    from tools.jokes import published

    asyncio.run(refits(published(Path(sys.argv[1]))))
