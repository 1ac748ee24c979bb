"""The limit: a discord.py bot whose /joke answers with a constant string.

python -m benchmarks.load.bare PORT
"""

import os
import sys

import discord
from discord import app_commands

from tests.standin.launch import point_at


def main() -> None:
    point_at(int(sys.argv[1]))
    intents = discord.Intents(guilds=True, guild_reactions=True, dm_reactions=True)
    client = discord.AutoShardedClient(intents=intents, max_messages=None)
    tree = app_commands.CommandTree(client)

    @tree.command()
    async def joke(interaction: discord.Interaction) -> None:
        await interaction.response.send_message("Knock knock.")

    @client.event
    async def on_ready() -> None:
        print("Ready in", len(client.guilds), "servers", flush=True)

    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)


if __name__ == "__main__":
    main()
