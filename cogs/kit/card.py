"""An embed with its controls, ready to be sent or to replace another."""

from typing import TypedDict

import discord

from cogs.kit.text import plain


class Card(TypedDict):
    embed: discord.Embed
    view: discord.ui.View


def veiled(text: str, limit: int) -> str:
    """For text that nobody has vetted, or that somebody has objected to."""
    return f"||{plain(text, limit - 4)}||"
