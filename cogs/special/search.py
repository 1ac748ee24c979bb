"""Where a member is in a list of specials, and how that list looks.

The place travels in each control's custom id and the description in the embed's footer, so the
controls outlive a restart and what a member typed is stored nowhere.
"""

from dataclasses import dataclass

import discord

from bot.content.special.bundle import genre_names
from bot.services.special import Found
from bot.services.special_wording import Listing
from cogs.kit.text import COLOUR, plain

PAGE_SIZE = 5
PATTERN = r"(?P<state>\d:[01]:\w*:\w*)"

_ASKED = "You asked for: "
_LONGEST_LINK = 300  # five entries must fit an embed's 6,000 characters


@dataclass(frozen=True)
class Search:
    page: int = 0
    include_seen: bool = False
    genre: str = ""
    like: str = ""  # the handle of a special

    def __str__(self) -> str:
        return f"{self.page}:{self.include_seen:d}:{self.genre}:{self.like}"

    @classmethod
    def parse(cls, state: str) -> "Search":
        page, include_seen, genre, like = state.split(":")
        return cls(int(page), include_seen == "1", genre, like)

    def on_page(self, found: Found) -> list[Listing]:
        return found.listings[self.page * PAGE_SIZE :][:PAGE_SIZE]


def results_embed(found: Found, description: str, search: Search) -> discord.Embed:
    title = "More like that" if search.like else "Stand-up specials"
    if search.genre:
        title += f" · {genre_names()[search.genre]}"
    embed = discord.Embed(title=title, description=found.notice or None, colour=COLOUR)
    for number, one in enumerate(search.on_page(found), search.page * PAGE_SIZE + 1):
        url = f"{one.link}#special:{one.handle}"  # by which Report knows it in a shared list
        link = f" · [Where to watch]({url})" if len(one.link) <= _LONGEST_LINK else ""
        embed.add_field(
            name=f"{number}. {plain(one.heading, 150)}{' ✓ seen' if one.seen else ''}",
            value=(
                f"{plain(one.summary, 200)}\n**Why:** {plain(one.why, 180)}\n"
                f"*{', '.join(one.genres[:3])}* · {one.note}{link}"
            ),
            inline=False,
        )
    return embed.set_footer(text=_ASKED + description) if description else embed


def description_in(message: discord.Message | None) -> str:
    footer = message.embeds[0].footer.text if message and message.embeds else None
    return (footer or "").removeprefix(_ASKED)
