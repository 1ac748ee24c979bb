"""For commands that make sense only in a server that has the bot."""

from typing import TypeVar

import discord
from discord import app_commands

from bot.client import Interaction
from bot.errors import Refusal

T = TypeVar("T")


def servers_only(command: T) -> T:
    """`guild_only` is not enough: what it leaves unset is filled in from the client's defaults."""
    app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)(command)
    return app_commands.allowed_installs(guilds=True, users=False)(command)


def require_server(interaction: Interaction) -> discord.Guild:
    """A server can install the commands without the bot. Nothing is kept of such a one."""
    if guild := interaction.client.get_guild(interaction.guild_id or 0):
        return guild
    raise Refusal("That works only in a server that I have been added to.")
