"""/taste, and the schedule on which its model follows the recommender."""

import asyncio
import io
from collections.abc import Callable, Sequence
from functools import partial

import discord
from discord import app_commands, ui

from bot.client import Interaction, TightFive
from bot.errors import Refusal
from bot.jokes.wording import call, opening
from bot.ratings.scale import signed
from bot.tastes import card
from bot.tastes.service import UNDECIDED, Profile, Row
from cogs.jokes.messages import PRIVATE, require_public, show_joke, tell
from cogs.ui.checks import Asker, require_allowed, require_server
from cogs.ui.cog import Cog
from cogs.ui.controls import Control, controls, respond
from cogs.ui.text import COLOUR, name_of, plain
from models.tastes.model import HELD

CHECK_SECONDS = 30
MAX_CUSTOM_ID = 100


class TasteCog(Cog):
    async def cog_load(self) -> None:
        model = self.app.fitted_tastes
        await model.resume()
        self.every(CHECK_SECONDS, model.on_schedule, leader=True)

    @app_commands.command()
    @app_commands.describe(
        server="The whole server's taste instead of yours", share="Show it to the channel"
    )
    async def taste(
        self, interaction: Interaction, server: bool = False, share: bool = False
    ) -> None:
        """Your sense of humour, as a card"""
        asker = require_allowed(interaction, "taste", private=not share)
        await (_show_server if server else _show_member)(interaction, asker)


async def _show_member(interaction: Interaction, asker: Asker) -> None:
    app = interaction.client.app
    if needed := await app.tastes.needed(asker.member):  # before a defer that all may see
        app.ratings.require_consent(asker.member)
        raise Refusal(
            f"Rate {needed} more from /joke for a first guess at your taste."
            " Or tell me what you like, with /likes."
        )
    if not app.tastes.ready:
        await interaction.response.defer(ephemeral=asker.private, thinking=True)
    profile, user = await app.tastes.profile(asker.member, asker.place), interaction.user
    embed, view = _profile_embed(profile, user), controls()
    if asker.private:
        _add_private_parts(embed, profile)
        tries = (Try(one.kind, one.joke.id, n) for n, one in enumerate(profile.suggestions, 1))
        view = controls(ShareCard(), *tries)
    draw = partial(card.draw_profile, profile, user.display_name)
    await _answer(interaction, asker, embed, view, draw)


async def _show_server(interaction: Interaction, asker: Asker) -> None:
    tastes, guild = interaction.client.app.tastes, require_server(interaction)
    raters = await tastes.raters(guild.id)
    await interaction.response.defer(ephemeral=asker.private, thinking=True)
    rows = await tastes.server(asker.place, raters)
    embed = discord.Embed(
        title="This server's sense of humour", description=_in_words(rows), colour=COLOUR
    )
    embed.set_footer(text="Blended and rounded so that it gives nobody away · updated hourly")
    draw = partial(card.draw_server, rows, guild.name)
    await _answer(interaction, asker, embed, controls(), draw)


async def _answer(
    interaction: Interaction,
    asker: Asker,
    embed: discord.Embed,
    view: ui.View,
    draw: Callable[[], bytes],
) -> None:
    """The embed says all that the card does, for screen readers and where files are not allowed."""
    files = []
    if interaction.app_permissions.attach_files or not interaction.guild_id:
        picture = io.BytesIO(await asyncio.to_thread(draw))
        files = [discord.File(picture, "taste.png", description="The text above, as a card")]
        embed.set_image(url="attachment://taste.png")
    await respond(interaction, embed, view, files, private=asker.private)


def _profile_embed(profile: Profile, user: discord.abc.User) -> discord.Embed:
    lists = {"Loves": profile.loves, "Cannot stand": profile.dislikes}
    lines = [f"**{label}:** {plain(', '.join(names))}" for label, names in lists.items() if names]
    lead = "Your best ratings" if profile.confident else "No clear pattern yet: keep rating. So far"
    lines.append(f"-# {lead}: {_in_words(profile.mixture.rows())}")
    title = f"{name_of(user)}: {profile.title or UNDECIDED}"
    return discord.Embed(title=title, description="\n".join(lines), colour=COLOUR)


def _add_private_parts(embed: discord.Embed, profile: Profile) -> None:
    fields = {
        "Favourites": [
            f"**{signed(score)}** {plain(call(joke))}" for joke, score in profile.favourites
        ],
        "Try next": [
            f"{number}. {plain(opening(one.joke))}, {plain(one.why)}"
            for number, one in enumerate(profile.suggestions, start=1)
        ],
    }
    for name, lines in fields.items():
        if lines:
            embed.add_field(name=name, value="\n".join(lines), inline=False)
    notes = ["Share posts the card alone", "/likes corrects me"]
    if profile.mixture.unnamed >= HELD:
        notes.insert(0, "Part of “everything else” cannot be named in this channel")
    embed.set_footer(text=" · ".join(notes))


def _in_words(rows: Sequence[Row]) -> str:
    return plain(" · ".join(f"{name} {percent}%" for name, percent in rows))


class ShareCard(Control[ui.Button[ui.View]], template=r"taste:share"):
    def __init__(self) -> None:
        style = discord.ButtonStyle.primary
        super().__init__(ui.Button(custom_id="taste:share", label="Share", style=style))

    async def act(self, interaction: Interaction) -> None:
        await _show_member(interaction, require_public(interaction, "taste"))


class Try(Control[ui.Button[ui.View]], template=r"taste:try:(?P<kind>[^|]*)\|(?P<joke>.+)"):
    """Tells a suggested joke or, once that has been seen, another of its kind."""

    def __init__(self, kind: str, joke: str, number: int = 1) -> None:
        kind = kind if len(f"taste:try:{kind}|{joke}") <= MAX_CUSTOM_ID else ""
        super().__init__(
            ui.Button(custom_id=f"taste:try:{kind}|{joke}", label=f"Tell me #{number}")
        )
        self.kind, self.joke = kind, joke

    async def act(self, interaction: Interaction) -> None:
        app, asker = interaction.client.app, require_allowed(interaction, "joke", private=True)
        about = await app.joke_topics.again(self.kind, asker.place)
        if self.joke in (await app.jokes.history(asker.member)).jokes:
            await tell(interaction, asker, about, PRIVATE)
        else:
            await show_joke(interaction, self.joke, about.key if about else "")


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(ShareCard, Try)
    await bot.add_cog(TasteCog(bot))
