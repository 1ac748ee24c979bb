"""The life of the bot's process, from taking the data folder to a clean stop."""

import asyncio
import gc
import logging
import signal
from contextlib import AsyncExitStack, suppress

from bot.app import open_app
from bot.client import TightFive
from bot.db.sqlite import damage
from bot.errors import DAMAGED, Refusal
from bot.home import Home
from bot.login import logging_in
from bot.shards import ALL, Shards
from bot.workers import Children, return_large_blocks

log = logging.getLogger(__name__)

CHECK_SECONDS = 1  # of looking for damage at each start; `doctor` takes as long as it needs
LEFT_BEHIND = (
    "%s is not used while TIGHTFIVE_DATABASE_URL is set. To move its data, run `tightfive backup"
    " FILE` without that, and then `tightfive restore FILE --force` with it."
)


async def serve(home: Home, token: str, shards: Shards = ALL) -> None:
    if shards.share < 1 and not home.url:
        raise Refusal("Several processes need PostgreSQL. Set TIGHTFIVE_DATABASE_URL.")
    async with AsyncExitStack() as stack:
        if home.url:
            from bot.db.postgres.connection import drop_all

            stack.callback(drop_all)  # a thread that waits on a silent server holds up the exit
        else:
            stack.enter_context(home.exclusively())
            if damage(home.sqlite, CHECK_SECONDS):
                raise Refusal(DAMAGED)
        home.sweep()
        app = await stack.enter_async_context(
            open_app(home, run_in_worker=Children(), shards=shards)
        )
        _start_logging(app.config.log_level)
        tasks = [await stack.enter_async_context(app.peers.joined())] if home.url else []
        if home.url and home.sqlite.exists():
            log.warning(LEFT_BEHIND, home.sqlite)
        bot = await stack.enter_async_context(TightFive(app))
        with logging_in(token):
            await _until_stopped(asyncio.create_task(_run(bot, token)), *tasks)
    log.info("Stopped")


async def _run(bot: TightFive, token: str) -> None:
    return_large_blocks()
    await bot.login(token)
    reduce_gc_pauses()
    await bot.connect()


async def _until_stopped(running: asyncio.Task[None], *needed: asyncio.Task[None]) -> None:
    """`Client.run` would not clean up on SIGTERM. It also stops if a `needed` task fails."""
    loop = asyncio.get_running_loop()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: loop.call_soon_threadsafe(running.cancel))
    (ended, *_), _ = await asyncio.wait([running, *needed], return_when=asyncio.FIRST_COMPLETED)
    running.cancel()
    with suppress(asyncio.CancelledError):
        await running
    if ended is not running:
        ended.result()


def _start_logging(level: str) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)-7s %(name)s: %(message)s", force=True)
    # Our own loggers only: at debug level the libraries log tokens and what members typed.
    for name in ("bot", "cogs"):
        logging.getLogger(name).setLevel(level.upper())


def reduce_gc_pauses() -> None:
    """A collection pauses every reply. Spare them what is loaded so far, and make them rarer."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
