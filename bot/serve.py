"""The life of the bot's process, from taking the data folder to a clean stop."""

import asyncio
import logging
import signal
from contextlib import suppress

import aiohttp
import discord

from bot.app import open_app
from bot.child import in_child
from bot.client import TightFive
from bot.errors import Refusal
from bot.home import Home

log = logging.getLogger(__name__)

WRONG_TOKEN = (
    "Discord rejected the token. Reset it on the Bot page of"
    " https://discord.com/developers/applications, then run `tightfive setup` or set DISCORD_TOKEN."
)
UNREACHABLE = "Discord cannot be reached. Check this machine's network, then try again."
_AUTHENTICATION_FAILED = 4004


async def serve(home: Home, token: str) -> None:
    with home.exclusively():
        async with open_app(home, bulk=in_child) as app:
            _start_logging(app.config.log_level)
            async with TightFive(app) as bot:
                await _until_stopped(asyncio.create_task(_connect(bot, token)))
        log.info("Stopped")


async def _connect(bot: TightFive, token: str) -> None:
    try:
        await bot.start(token)
    except discord.LoginFailure:
        raise Refusal(WRONG_TOKEN) from None
    except discord.ConnectionClosed as closed:
        if closed.code == _AUTHENTICATION_FAILED:
            raise Refusal(WRONG_TOKEN) from None
        raise Refusal(f"Discord closed the connection for good, with code {closed.code}.") from None
    except (aiohttp.ClientError, TimeoutError, discord.DiscordServerError, discord.GatewayNotFound):
        raise Refusal(UNREACHABLE) from None


async def _until_stopped(running: asyncio.Task[None]) -> None:
    """`Client.run` would not clean up on SIGTERM."""
    loop = asyncio.get_running_loop()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: loop.call_soon_threadsafe(running.cancel))
    with suppress(asyncio.CancelledError):
        await running


def _start_logging(level: str) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)-7s %(name)s: %(message)s", force=True)
    # Our own loggers only: at debug level the libraries log tokens and what members typed.
    for name in ("bot", "cogs"):
        logging.getLogger(name).setLevel(level.upper())
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
