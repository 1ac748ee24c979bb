"""/privacy, and the clock on servers that have removed the bot."""

import io

import discord
from discord import app_commands, ui
from pydantic_core import to_json

from bot.client import Interaction, TightFive
from bot.privacy.service import GRACE_DAYS
from cogs.ui.checks import asker_of
from cogs.ui.cog import Cog
from cogs.ui.controls import Control, controls
from cogs.ui.text import COLOUR

STORED = f"""\
Under your Discord id I keep:
- your ratings and rating reactions, the kinds of joke you like, and the jokes you have seen
- your headline votes, headlines starring you, whether friends may star you, and specials seen
- jokes you submitted, reports you made, and your open mic entries and votes
- your display name, in a server where you offered a joke, starred or played

I use them to pick for you, and in totals that name nobody. I keep no messages and no searches.
A server's own data goes {GRACE_DAYS} days after I am removed from it."""
WARNING = """\
This deletes everything above, in every server, and cannot be undone. Your ratings leave the \
recommender at its next refit, and the operator's backups age out in 30 days.
I keep one thing: a keyed hash of your id, so that no old reaction or backup brings you back."""
OPTING_OUT = "From then on I still tell you jokes, but store nothing until you opt back in."

_GREY, _RED = discord.ButtonStyle.secondary, discord.ButtonStyle.danger
_BUTTONS = {
    "export": ("Export my data", discord.ButtonStyle.primary),
    "ask_delete": ("Delete my data", _GREY),
    "ask_opt_out": ("Opt out", _GREY),
    "opt_in": ("Opt back in", discord.ButtonStyle.success),
    "delete": ("Yes, delete it all", _RED),
    "opt_out": ("Yes, delete it all and opt out", _RED),
    "cancel": ("Cancel", _GREY),
}


class PrivacyCog(Cog):
    async def cog_load(self) -> None:
        self.every(60, self.app.privacy.keep_up)
        self.every(6 * 3600, self.review_guilds)

    @app_commands.command()
    async def privacy(self, interaction: Interaction) -> None:
        """See, export or delete what is stored about you, or opt out"""
        embed, view = _panel(interaction)
        await interaction.response.send_message(embed=embed, view=view, ephemeral=True)

    @Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.app.privacy.note_joined(guild.id)

    @Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.app.privacy.note_left(guild.id)

    @Cog.listener()
    async def on_shard_ready(self, shard: int) -> None:
        if self.bot.is_ready():  # a new login, with no event for a removal during the outage
            await self.review_guilds()

    async def review_guilds(self) -> None:
        """Asks Discord: after a new login, discord.py's own list keeps servers that have gone."""
        present = [guild.id async for guild in self.bot.fetch_guilds(limit=None, with_counts=False)]
        await self.app.privacy.review_guilds(present)


class Choice(Control[ui.Button[ui.View]], template=r"privacy:(?P<action>\w+)"):
    """Always acts on whoever presses it."""

    def __init__(self, action: str) -> None:
        label, style = _BUTTONS[action]
        super().__init__(ui.Button(custom_id=f"privacy:{action}", label=label, style=style))
        self.action = action

    async def act(self, interaction: Interaction) -> None:
        privacy, member = interaction.client.app.privacy, asker_of(interaction).member
        await interaction.response.defer()
        news = None
        match self.action:
            case "export":
                data = to_json(await privacy.export(member), indent=1)
                file = discord.File(io.BytesIO(data), "tightfive.json")
                await interaction.followup.send("All that I hold.", file=file, ephemeral=True)
                return
            case "ask_delete" | "ask_opt_out":
                warning = WARNING if self.action == "ask_delete" else f"{WARNING}\n{OPTING_OUT}"
                embed = _embed(STORED).add_field(name="Are you sure?", value=warning)
                view = controls(Choice(self.action.removeprefix("ask_")), Choice("cancel"))
                await interaction.edit_original_response(content=None, embed=embed, view=view)
                return
            case "delete" | "opt_out":
                await privacy.forget(member, opt_out=self.action == "opt_out")
                news = "Deleted."
            case "opt_in":
                await privacy.opt_in(member)
                news = "Welcome back."
        embed, view = _panel(interaction)
        await interaction.edit_original_response(content=news, embed=embed, view=view)


def _embed(text: str) -> discord.Embed:
    return discord.Embed(title="Your privacy", description=text, colour=COLOUR)


def _panel(interaction: Interaction) -> tuple[discord.Embed, ui.View]:
    if interaction.client.app.consent.opted_out(asker_of(interaction).member):
        text = "You have opted out. I still tell you jokes, but I keep nothing and cannot learn."
        return _embed(text), controls(Choice("opt_in"))
    return _embed(STORED), controls(*map(Choice, ("export", "ask_delete", "ask_opt_out")))


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Choice)
    await bot.add_cog(PrivacyCog(bot))
