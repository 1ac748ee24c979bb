"""Talking to Discord about a token, and what its refusals mean to the operator."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.errors import Refusal

PORTAL = "https://discord.com/developers/applications"
WRONG_TOKEN = (
    f"Discord rejected the token. Reset it on the Bot page of {PORTAL},"
    " then run `tightfive setup` or set DISCORD_TOKEN."
)
_AUTHENTICATION_FAILED = 4004

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # the bot has no voice


class Unreachable(Refusal):
    def __init__(self) -> None:
        super().__init__("Discord cannot be reached. Check this machine's network and try again.")


@contextmanager
def logging_in(token: str) -> Iterator[None]:
    if not (token.isascii() and token.isprintable()):  # it could not even be sent as a header
        raise Refusal(WRONG_TOKEN)
    try:
        yield
    except discord.LoginFailure:
        raise Refusal(WRONG_TOKEN) from None
    except discord.ConnectionClosed as closed:
        if closed.code == _AUTHENTICATION_FAILED:
            raise Refusal(WRONG_TOKEN) from None
        raise Refusal(f"Discord closed the connection for good, with code {closed.code}.") from None
    except (aiohttp.ClientError, TimeoutError, discord.DiscordServerError, discord.GatewayNotFound):
        raise Unreachable from None


async def application_of(token: str) -> discord.AppInfo:
    """Checks a token without opening a gateway session, of which Discord allows 1,000 a day."""
    with logging_in(token):
        async with asyncio.timeout(10), discord.Client(intents=discord.Intents(guilds=True)) as bot:
            await bot.login(token)
    assert bot.application
    return bot.application
