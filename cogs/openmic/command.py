"""/openmic: start a round, find the one that is running, or set up a daily one."""

from typing import Literal

import discord
from discord import app_commands

from bot.client import Interaction, TightFive
from bot.errors import Refusal
from bot.openmic.rounds import LONGEST_PROMPT, DailyRound, Kind, Length, Round
from bot.servers.schedule import read_time, write_time
from bot.servers.zones import describe_zone, read_zone
from cogs.openmic.play import player_of
from cogs.openmic.posting import PostingCog
from cogs.openmic.screens import Pressed, round_card
from cogs.ui.channels import lacking, require_can_post
from cogs.ui.checks import (
    asker_of,
    is_moderator,
    require_allowed,
    require_manager,
    require_server,
    servers_only,
)
from cogs.ui.cog import Cog
from cogs.ui.options import Zone


class OpenMicCog(Cog):
    @app_commands.command()
    @servers_only
    @app_commands.describe(
        kind="What to finish: a joke or a headline. They take turns unless you choose",
        prompt="A prompt of your own, such as: The worst name for a boat",
        length="quick (the default) is under four minutes; all day suits a quiet server",
        daily="Managers: start an all-day round here every day at this time, like 18:00, or off",
        zone="The time zone for daily: a big city, a country, or one like CET or UTC+2",
    )
    async def openmic(
        self,
        interaction: Interaction,
        kind: Literal["joke", "headline"] | None = None,
        prompt: app_commands.Range[str, 1, LONGEST_PROMPT] | None = None,
        length: Literal["quick", "all day"] | None = None,
        daily: app_commands.Range[str, 1, 20] | None = None,
        zone: Zone | None = None,
    ) -> None:
        """Start a game: everyone writes a punchline, everyone votes"""
        if kind and prompt:
            raise Refusal("Choose either a kind of prompt or a prompt of your own.")
        if daily and (prompt or length == "quick"):
            raise Refusal("A daily round lasts all day, with a new prompt of mine each time.")
        if daily:
            await self._schedule(interaction, daily, zone, kind)
        elif zone:
            raise Refusal("A time zone goes with the daily option, such as daily:18:00.")
        else:
            await start(
                interaction, Length(length or "quick"), Kind(kind) if kind else None, prompt
            )

    async def _schedule(
        self, interaction: Interaction, time: str, zone: str | None, kind: str | None
    ) -> None:
        guild, game = require_manager(interaction), self.app.openmic
        daily, text = None, "There is no daily round now. One that is running will finish."
        if time.strip().lower() != "off":
            require_allowed(interaction, "openmic", private=True)
            if not isinstance(interaction.channel, discord.TextChannel):
                raise Refusal("A daily round needs an ordinary text channel.")
            channel = require_can_post(interaction.channel.guild, interaction.channel.id)
            zone = read_zone(zone) if zone else (await self.app.daily.plan(guild))[0].zone
            daily = DailyRound(guild, channel, read_time(time), zone, kind, self.app.clock())
            text = (
                f"An all-day round will start here every day at {write_time(daily.minute)}"
                f" ({describe_zone(zone, daily.since)}), the first"
                f" <t:{game.next_round(daily):.0f}:R>. `/openmic daily:off` stops it."
            )
        await interaction.response.defer(ephemeral=True)
        await game.schedule(guild, daily)
        await interaction.edit_original_response(content=text)


async def start(
    interaction: Interaction, length: Length, kind: Kind | None, prompt: str | None = None
) -> None:
    app, guild, asker = interaction.client.app, require_server(interaction), asker_of(interaction)
    game, settings = app.openmic, app.settings.of(guild.id)
    may_start = is_moderator(interaction) or (settings.open_mic_for_all and not settings.private)
    for round in await game.running_in(interaction.channel_id or 0):
        if round.length is length or not may_start:
            await _point_to(interaction, round)
            return
    if not may_start:
        raise Refusal(
            "No round is running here, and in this server a moderator starts them. Ask one!"
            " A manager can let everyone start rounds, in /settings."
        )
    require_allowed(interaction, "openmic", private=True)  # one round at a time floods nothing
    _require_permissions(interaction)
    if prompt or not is_moderator(interaction):
        await game.require_player(guild.id, asker.member)
    deferred = await interaction.response.defer(thinking=True)
    message = deferred and deferred.message_id
    assert message
    if prompt:
        round = await game.host(asker.place, length, player_of(interaction), prompt, message)
    else:
        round = await game.start(asker.place, length, kind, message)
    PostingCog.of(interaction.client).wake()
    card = round_card(round, await game.standing(round), asker.place)
    await interaction.edit_original_response(**card)


async def _point_to(interaction: Interaction, round: Round) -> None:
    """A private copy of it, with buttons that work."""
    game = interaction.client.app.openmic
    card = round_card(round, await game.standing(round), asker_of(interaction).place)
    await interaction.response.send_message(
        "A round is already on. Join in!", **card, ephemeral=True
    )
    await game.redraw(round)  # they may be asking because its message was deleted


def _require_permissions(interaction: Interaction) -> None:
    """A reply needs none, but a round outlives the right to edit one."""
    thread = isinstance(interaction.channel, discord.Thread)
    if missing := lacking(interaction.app_permissions, thread=thread):
        raise Refusal(f"To run a round here I need these permissions: {missing}.")


class Again(Pressed, template=r"openmic:again:(?P<number>\d+)"):
    async def act(self, interaction: Interaction) -> None:
        length = (await interaction.client.app.openmic.round(self.number)).length
        await start(interaction, length, None)


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Again)
    await bot.add_cog(OpenMicCog(bot))
