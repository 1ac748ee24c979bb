"""/settings: one panel, with subcommands as short cuts. /review is its moderators' part."""

from typing import Literal

import discord
from discord import app_commands

from bot.client import Interaction, TightFive
from bot.errors import Refusal
from bot.servers.schedule import read_time
from bot.servers.zones import read_zone
from bot.tiers import Tier
from cogs.servers.daily_pages import DailyPost
from cogs.servers.pages import Content
from cogs.servers.panel import OpenSetUp, PanelControl
from cogs.servers.reports import ruling, take_down
from cogs.servers.review_pages import Items, Review
from cogs.ui.checks import servers_only
from cogs.ui.cog import Cog
from cogs.ui.options import Zone
from cogs.ui.text import plain

Channel = (
    discord.TextChannel
    | discord.ForumChannel
    | discord.VoiceChannel
    | discord.StageChannel
    | discord.Thread
)


class SettingsCog(Cog):
    @app_commands.command()
    @servers_only
    async def review(self, interaction: Interaction) -> None:
        """For moderators: waiting reports and submissions, and this server's own jokes"""
        await Review(interaction).show()

    # The permission is only a default, which a server can override. Every page checks again.
    settings = servers_only(
        app_commands.Group(
            name="settings",
            description="How I behave in this server",
            default_permissions=discord.Permissions(manage_guild=True),
        )
    )

    @settings.command()
    async def show(self, interaction: Interaction) -> None:
        """See and change all of this server's settings"""
        await Content(interaction).show()

    @settings.command()
    @app_commands.describe(
        tier="The strongest content allowed; `default` takes back an earlier choice",
        channel="For this channel alone, instead of the whole server",
    )
    async def content(
        self,
        interaction: Interaction,
        tier: Literal["clean", "edgy", "adult", "default"],
        channel: Channel | None = None,
    ) -> None:
        """Choose how strong the content may be, for the server or one channel"""
        page = Content(interaction)
        if channel is None:
            note = await page.on_server(Tier.CLEAN if tier == "default" else tier)
        elif tier == "default":
            await page.on_reset(str(channel.id))
            note = f"{channel.mention} no longer has a level of its own."
        else:
            note = await page.on_channel(str(channel.id), tier)
        await page.show(note)

    @settings.command()
    @app_commands.describe(
        channel="Where to post",
        time="When, such as 09:00 or 5:30 pm",
        zone="The time zone: a big city, a country, or one like CET or UTC+2",
        headline="Add a headline",
        xkcd="Add the new xkcd, when there is one",
    )
    async def daily(
        self,
        interaction: Interaction,
        channel: discord.TextChannel,
        time: app_commands.Range[str, 1, 20],
        zone: Zone,
        headline: bool | None = None,
        xkcd: bool | None = None,
    ) -> None:
        """Post the best new joke for this server once a day"""
        page, extras = DailyPost(interaction), {"headline": headline, "xkcd": xkcd}
        given = {extra: wanted for extra, wanted in extras.items() if wanted is not None}
        note = await page.begin(channel.id, minute=read_time(time), zone=read_zone(zone), **given)
        await page.show(note)

    @settings.command()
    @app_commands.describe(
        name="Such as xkcd:327 or jester:50", tier="Its level in this server; `default` undoes"
    )
    async def item(
        self,
        interaction: Interaction,
        name: app_commands.Range[str, 1, 80],
        tier: Literal["blocked", "clean", "edgy", "adult", "default"],
    ) -> None:
        """Block a joke, headline, comic or special in this server, or give it another tier"""
        page, name = Items(interaction), name.strip()
        if tier == "default":
            if name not in page.settings.overrides:
                raise Refusal("Nothing of that name is blocked or at another level in this server.")
            await page.on_undo(name)
            await page.show(f"{plain(name)} is back to its usual level.")
            return
        own = Tier.NEVER if tier == "blocked" else Tier(tier)
        await page.defer()
        answered = await self.app.reports.rule(page.guild.id, name, own)
        await page.show(f"{plain(name)} is {ruling(own)} in this server.")
        await take_down(interaction, answered, own)


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(PanelControl, OpenSetUp)
    await bot.add_cog(SettingsCog(bot))
