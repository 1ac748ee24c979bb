"""Channels where the bot posts without being asked: the review channel and the daily post's."""

from collections.abc import Awaitable, Callable
from typing import TypeAlias

import discord

from bot.client import TightFive
from bot.errors import Refusal
from bot.tiers import Place
from cogs.ui.checks import place_of
from cogs.ui.controls import Card, controls
from cogs.ui.errors import log_failure
from cogs.ui.text import COLOUR

PostingChannel: TypeAlias = discord.TextChannel
POSTING_TYPES = [discord.ChannelType.text, discord.ChannelType.news]

LOOK_PAST = 200  # messages that may have come between an anchor and ours


def lacking(held: discord.Permissions, *, thread: bool = False) -> str:
    """The names of the permissions to post that are not held."""
    needed = {
        "View Channel": held.view_channel,
        "Send Messages": held.send_messages_in_threads if thread else held.send_messages,
        "Embed Links": held.embed_links,
        "Read Message History": held.read_message_history,
    }
    return ", ".join(name for name, has in needed.items() if not has)


def why_cannot_post(guild: discord.Guild, id: int) -> str | None:
    """Why the bot cannot post in one of a server's channels."""
    channel = guild.get_channel(id)
    if not isinstance(channel, PostingChannel):
        return "the channel is gone"
    missing = lacking(channel.permissions_for(guild.me))
    return f"I lack these permissions there: {missing}" if missing else None


def require_can_post(guild: discord.Guild, channel: int) -> int:
    if fault := why_cannot_post(guild, channel):
        raise Refusal(f"I cannot post in that channel, because {fault}.")
    return channel


async def send_for_review(
    bot: TightFive, guild: discord.Guild, card: Callable[[Place], Awaitable[Card]]
) -> None:
    """It waits in /settings either way, so a failure here loses nothing."""
    chosen = bot.app.settings.of(guild.id).review_channel
    channel = guild.get_channel(chosen or 0)
    if isinstance(channel, PostingChannel) and not why_cannot_post(guild, channel.id):
        try:
            await channel.send(**await card(place_of(bot.app, guild.id, channel)))
        except (discord.HTTPException, OSError) as error:
            log_failure("Posting in a review channel", error)


async def say_stopped(
    bot: TightFive, guild: discord.Guild, title: str, reason: str, command: str
) -> None:
    """Tell the moderators that something daily has stopped, and which command starts it again."""

    async def card(_: Place) -> Card:
        text = f"It stopped because {reason}. {bot.mention(command)} starts it again."
        embed = discord.Embed(title=title, description=text, colour=COLOUR)
        return Card(embed=embed, view=controls())

    await send_for_review(bot, guild, card)


def available(bot: TightFive, id: int) -> discord.Guild | None:
    """None during an outage of the server, which must not be taken for a lost channel."""
    guild = bot.get_guild(id)
    return guild if guild and not guild.unavailable else None


async def anchor_in(channel: PostingChannel | discord.PartialMessageable) -> int:
    """Its newest message. Noted before sending, it says where to look for ours after a crash."""
    return max([message.id async for message in channel.history(limit=1)], default=channel.id)


async def sent_since(
    bot: TightFive, channel: int, anchor: int, wanted: Callable[[discord.Message], bool]
) -> discord.Message | None:
    later = bot.get_partial_messageable(channel).history(
        after=discord.Object(anchor), limit=LOOK_PAST
    )
    async for message in later:
        if message.author == bot.user and wanted(message):
            return message
    return None
