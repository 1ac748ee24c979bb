"""Sending a headline, and the controls on it."""

import io
import re
from typing import Any, NamedTuple

import discord
from discord import ui

from bot.client import Interaction
from bot.services.headline import ME, Assignment, Headlines
from bot.services.headline_model import HeadlineModel
from bot.store.headline import Tally
from cogs.headline.embeds import CARD, headline_embed
from cogs.kit.controls import Control, controls
from cogs.kit.door import admit, visit
from models.headline.writer import Style

_ANOTHER = re.compile(
    r"headline:another:(?P<style>\w+):(?P<form>\w+):(?P<starring>[^:]*):(?P<about>.*)"
)


class Wish(NamedTuple):
    """The command's options, which "Another" repeats."""

    style: str = Style.TRIGRAM
    card: bool = False
    starring: str = ""
    about: str = ""


async def post(interaction: Interaction, wish: Wish) -> None:
    app, asker = interaction.client.app, admit(interaction, "headline")
    headlines = app.service(Headlines)
    assignment = Assignment(wish.about, wish.starring, asker.member, Style(wish.style))
    star = headlines.star_of(assignment)
    if wish.card or not await app.service(HeadlineModel).is_ready():
        await interaction.response.defer(ephemeral=asker.private, thinking=True)
    story = await headlines.write(assignment)
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    id = await headlines.open_voting(story, guild.id) if guild else None
    # What was typed goes no further: the button holds our own words for it.
    starring = ME if story.member else star.name if star else ""
    view = headline_controls(id, wish._replace(starring=starring, about=story.about or ""))
    card = wish.card and (not guild or interaction.app_permissions.attach_files)
    embed = headline_embed(story, missed=bool(wish.about and not story.about), card=card)
    if not interaction.response.is_done():
        await interaction.response.send_message(embed=embed, view=view, ephemeral=asker.private)
        return
    files = []
    if card:
        png = io.BytesIO(await headlines.card(story, interaction.user.name))
        files.append(discord.File(png, CARD, description="The headline as a tabloid front page"))
    await interaction.edit_original_response(embed=embed, view=view, attachments=files)


def headline_controls(
    id: int | None, wish: Wish | None = None, tally: Tally | None = None
) -> ui.View:
    """`id` is from `Headlines.open_voting`; without one there is no voting."""
    wish, (up, down) = wish or Wish(), tally or (0, 0)
    another = Another(wish.style, "card" if wish.card else "text", wish.starring, wish.about)
    votes = [Vote(str(id), "up", up), Vote(str(id), "down", down)] if id else []
    return controls(*votes, another)


class Another(Control[ui.Button[ui.View]], template=_ANOTHER):
    def __init__(self, style: str, form: str, starring: str, about: str) -> None:
        super().__init__(
            ui.Button(
                custom_id=f"headline:another:{style}:{form}:{starring}:{about}",
                label="Another",
                style=discord.ButtonStyle.primary,
            )
        )
        self.wish = Wish(style, form == "card", starring, about)

    async def act(self, interaction: Interaction) -> None:
        await post(interaction, self.wish)


class Vote(Control[ui.Button[ui.View]], template=r"headline:vote:(?P<id>\d+):(?P<way>up|down)"):
    def __init__(self, id: str, way: str, count: int = 0) -> None:
        emoji, word = ("😂", "Funny") if way == "up" else ("🥱", "Weak")
        label = f"{word} · {count}" if count else word
        super().__init__(ui.Button(custom_id=f"headline:vote:{id}:{way}", emoji=emoji, label=label))
        self.headline, self.funny = int(id), way == "up"

    async def act(self, interaction: Interaction) -> None:
        headlines, voter = interaction.client.app.service(Headlines), visit(interaction)
        tally = await headlines.vote(
            self.headline, voter.place.guild or 0, voter.member, funny=self.funny
        )
        view = headline_controls(self.headline, _wish_on(self.view), tally)
        await interaction.response.edit_message(view=view)


def _wish_on(view: Any) -> Wish | None:
    """The options that a message's "Another" button holds."""
    for item in view.children:
        if match := _ANOTHER.fullmatch(item.custom_id or ""):
            return Another(**match.groupdict()).wish
    return None
