"""How headlines look."""

import discord

from bot.services.headline import ASKER, Story
from cogs.kit.text import COLOUR, plain

CARD = "headline.png"


def headline_text(text: str, member: str | None) -> str:
    """A headline as Discord markdown. The client lets no mention ping."""
    return plain(text).replace(ASKER, f"<@{member}>")


def headline_embed(story: Story, *, missed: bool = False, card: bool = False) -> discord.Embed:
    """`missed` says that the subject asked for is unknown, without repeating it."""
    note = "\n\n-# I know no gossip about that, so this is other news." if missed else ""
    text = headline_text(story.text, story.member)
    embed = discord.Embed(description=f"**{text}**{note}", colour=COLOUR)
    if card:
        embed.set_image(url=f"attachment://{CARD}")
    return embed.set_footer(text="Parody · none of this happened, and the celebrities are made up")
