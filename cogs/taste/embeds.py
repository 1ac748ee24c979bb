"""How tastes look."""

from collections.abc import Sequence

import discord

from bot.scale import signed
from bot.services.joke import call
from bot.services.taste import Profile, Row
from cogs.kit.text import COLOUR, plain
from models.taste.palate import HELD


def in_words(rows: Sequence[Row]) -> str:
    return " · ".join(f"{name} {percent}%" for name, percent in rows)


def profile_embed(profile: Profile, member: str, *, shared: bool) -> discord.Embed:
    embed = discord.Embed(
        title="A sense of humour" if shared else "Your sense of humour",
        description=(f"<@{member}>: " if shared else "") + plain(in_words(profile.mixture.rows())),
        colour=COLOUR,
    )
    fields = {
        "Favourites": [
            f"**{signed(score)}** {plain(call(joke))}" for joke, score in profile.favourites
        ],
        "Not your kind of joke": [plain(", ".join(profile.dislikes))],
        "Try next": [
            f"{number}. {plain(call(one.joke))}, {plain(one.why)}"
            for number, one in enumerate(profile.suggestions, start=1)
        ],
    }
    for name, lines in fields.items():
        if any(lines):
            embed.add_field(name=name, value="\n".join(lines), inline=False)
    if not shared:
        notes = ["/taste share:True shows this to the channel"]
        if profile.mixture.unnamed >= HELD:
            notes.insert(0, "Part of “everything else” cannot be named in this channel")
        embed.set_footer(text=" · ".join(notes))
    return embed


def server_embed(rows: Sequence[Row]) -> discord.Embed:
    embed = discord.Embed(
        title="This server's sense of humour", description=plain(in_words(rows)), colour=COLOUR
    )
    return embed.set_footer(
        text="Blended and rounded so that it gives nobody away · updated hourly"
    )
