"""Where a member is in a list of specials, and how that list looks.

The place travels in each control's custom id and the description in the embed's footer, so the
controls outlive a restart and what a member typed is saved nowhere.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import discord
from discord import app_commands, ui

from bot.client import Interaction, TightFive
from bot.errors import Refusal
from bot.specials.bundle import genre_names
from bot.specials.wording import Found, Listing
from cogs.ui.checks import asker_of, require_allowed
from cogs.ui.cog import Cog
from cogs.ui.controls import Control, controls, respond
from cogs.ui.text import COLOUR, clip, plain

PAGE_SIZE, PAGES = 3, 4
MAX_DESCRIPTION = 500
ANY_GENRE = "any"
STATE = r"(?P<state>\d:[01]:\w*:\w*(?::\w*)?)"

Options = Sequence[discord.SelectOption]

_ASKED = "You asked for: "
_SEEN = " ✓ seen"
_LONGEST_LINK = 300


@dataclass(frozen=True)
class Search:
    page: int = 0
    include_seen: bool = False
    genre: str = ""
    like: str = ""  # the handle of a special
    flipped: frozenset[str] = frozenset()  # the keys of the switches that were pressed

    def __str__(self) -> str:
        flipped = "_".join(sorted(self.flipped))
        return f"{self.page}:{self.include_seen:d}:{self.genre}:{self.like}:{flipped}"

    @classmethod
    def parse(cls, state: str) -> "Search":
        page, include_seen, genre, like, flipped, *_ = f"{state}:".split(":")
        keys = frozenset(flipped.split("_")) - {""}
        return cls(int(page), include_seen == "1", genre, like, keys)

    def on_page(self, found: Found) -> list[Listing]:
        return found.listings[self.page * PAGE_SIZE :][:PAGE_SIZE]


def results_embed(found: Found, description: str, search: Search) -> discord.Embed:
    title = "More like that" if search.like else "Stand-up specials"
    if search.genre:
        title += f" · {genre_names()[search.genre]}"
    understood = plain(" · ".join(found.understood), 300)
    lines = [understood and f"**Looking for:** {understood}", plain(found.notice, 500)]
    embed = discord.Embed(title=title, description="\n".join(filter(None, lines)), colour=COLOUR)
    for number, one in enumerate(search.on_page(found), search.page * PAGE_SIZE + 1):
        link = f" · [Where to watch]({one.link})" if len(one.link) <= _LONGEST_LINK else ""
        embed.add_field(
            name=f"{number}. {plain(one.heading, 150)}{_SEEN * one.seen}",
            value=(
                f"{plain(one.summary, 200)}\n**Why:** {plain(one.why, 180)}\n"
                f"*{one.genres[0]}* · {one.facts}{link}"
            ),
            inline=False,
        )
    return embed.set_footer(text=_ASKED + description) if description else embed


def description_in(message: discord.Message | None) -> str:
    footer = message.embeds[0].footer.text if message and message.embeds else None
    return (footer or "").removeprefix(_ASKED)


class SpecialCog(Cog):
    @app_commands.command()
    @app_commands.describe(
        description="A mood, a subject or a name: something gentle, nothing political",
        genre="Only this genre; with no description, browse it",
        include_seen="Also list the specials that you marked as seen",
    )
    @app_commands.choices(
        genre=[app_commands.Choice(name=name, value=key) for key, name in genre_names().items()]
    )
    async def special(
        self,
        interaction: Interaction,
        description: app_commands.Range[str, 1, MAX_DESCRIPTION] | None = None,
        genre: str | None = None,
        include_seen: bool = False,
    ) -> None:
        """The right stand-up special for your mood"""
        require_allowed(interaction, "special", private=True)
        search = Search(genre=genre or "", include_seen=include_seen)
        await show(interaction, " ".join((description or "").split()), search)


async def show(
    interaction: Interaction, description: str, search: Search, *, in_place: bool = False
) -> None:
    """In private, because a mood is personal and the list leaves out what this member has seen."""
    asker, specials = asker_of(interaction), interaction.client.app.specials
    response = interaction.response
    if not (response.is_done() or await specials.is_ready()):
        await response.defer(ephemeral=True, thinking=not in_place)
    found = await specials.find(
        description,
        asker.place,
        PAGES * PAGE_SIZE,
        member=asker.member,
        genre=search.genre,
        like=await specials.identify(search.like) if search.like else None,
        flipped=search.flipped,
        include_seen=search.include_seen,
    )
    if not search.on_page(found):
        search = replace(search, page=0)
    search = replace(search, flipped=search.flipped & {one.key for one in found.switches})
    state, listings = str(search), search.on_page(found)
    options = [
        discord.SelectOption(label=clip(one.heading, 100), value=one.handle) for one in listings
    ]
    items: list[ui.Item[Any]] = [Flip(one.key, state, one.label, one.on) for one in found.switches]
    items.append(Genre(state))
    if listings:
        items += [Like(state, options), Seen(state, options)]
    if (pages := -(-len(found.listings) // PAGE_SIZE)) > 1:
        items.append(Page(str(replace(search, page=(search.page + 1) % pages))))
    if listings and not asker.private:
        first = search.page * PAGE_SIZE + 1
        items += [Share(str(at), f"Share {first + at}") for at in range(len(listings))]
        items.append(Share())
    embed, view = results_embed(found, description, search), controls(*items)
    if in_place and not response.is_done():
        await response.edit_message(embed=embed, view=view)
    else:
        await respond(interaction, embed, view, private=True)


async def _turn_to(interaction: Interaction, search: Search) -> None:
    await show(interaction, description_in(interaction.message), search, in_place=True)


def _menu(custom_id: str, placeholder: str, options: Options) -> ui.Select[ui.View]:
    return ui.Select(custom_id=custom_id, placeholder=placeholder, options=list(options))


class Genre(Control[ui.Select[ui.View]], template=f"special:genre:{STATE}"):
    def __init__(self, state: str) -> None:
        self.search = Search.parse(state)
        options = [
            discord.SelectOption(label=name, value=key, default=key == self.search.genre)
            for key, name in ({ANY_GENRE: "Any genre"} | genre_names()).items()
        ]
        super().__init__(
            ui.Select(custom_id=f"special:genre:{state}", placeholder="Genre", options=options)
        )

    async def act(self, interaction: Interaction) -> None:
        genre = "" if self.item.values[0] == ANY_GENRE else self.item.values[0]
        await _turn_to(interaction, replace(self.search, page=0, genre=genre))


class Like(Control[ui.Select[ui.View]], template=f"special:like:{STATE}", shows="special:{option}"):
    def __init__(self, state: str, options: Options = ()) -> None:
        super().__init__(_menu(f"special:like:{state}", "More like this…", options))
        self.search = Search.parse(state)

    async def act(self, interaction: Interaction) -> None:
        # A new message, so that the list it came from is still there to go back to.
        search = replace(self.search, page=0, genre="", like=self.item.values[0])
        await show(interaction, description_in(interaction.message), search)


class Seen(Control[ui.Select[ui.View]], template=f"special:seen:{STATE}"):
    def __init__(self, state: str, options: Options = ()) -> None:
        self.search = Search.parse(state)
        hint = "mark or unmark" if self.search.include_seen else "hide it from my lists"
        super().__init__(_menu(f"special:seen:{state}", f"Seen it: {hint}…", options))

    async def act(self, interaction: Interaction) -> None:
        await interaction.response.defer()
        specials = interaction.client.app.specials
        id = await specials.identify(self.item.values[0])
        member = asker_of(interaction).member
        await specials.mark_seen(member, id, toggle=self.search.include_seen)
        await _turn_to(interaction, self.search)


class Page(Control[ui.Button[ui.View]], template=f"special:page:{STATE}"):
    def __init__(self, state: str) -> None:
        self.search = Search.parse(state)
        label = "Next" if self.search.page else "Back to the top"
        style = discord.ButtonStyle.primary
        super().__init__(
            ui.Button(custom_id=f"special:page:{state}", label=label, style=style, row=4)
        )

    async def act(self, interaction: Interaction) -> None:
        await _turn_to(interaction, self.search)


class Flip(Control[ui.Button[ui.View]], template=rf"special:flip:(?P<key>\w+):{STATE}"):
    def __init__(self, key: str, state: str, label: str = "", on: bool = False) -> None:
        self.key, self.search = key, Search.parse(state)
        style = discord.ButtonStyle.success if on else discord.ButtonStyle.secondary
        label = f"{'✓' if on else '+'} {clip(label, 30)}"
        super().__init__(
            ui.Button(custom_id=f"special:flip:{key}:{state}", label=label, style=style, row=0)
        )

    async def act(self, interaction: Interaction) -> None:
        flipped = self.search.flipped ^ {self.key}
        await _turn_to(interaction, replace(self.search, page=0, flipped=flipped))


class Share(Control[ui.Button[ui.View]], template=r"special:share(?::(?P<at>\d))?"):
    """Posts the pick at a place on the page or, with none, the whole page."""

    def __init__(self, at: str | None = None, label: str = "Share with the channel") -> None:
        self.picks = slice(int(at), int(at) + 1) if at else slice(None)
        custom_id = f"special:share:{at}" if at else "special:share"
        super().__init__(ui.Button(custom_id=custom_id, label=label, row=4))

    async def act(self, interaction: Interaction) -> None:
        private, message = require_allowed(interaction, "special").private, interaction.message
        if private or not (message and message.embeds):
            raise Refusal("I am keeping my replies private in this channel for now.")
        # Only the picks: the member's own words, and what was made of them, stay theirs.
        embed = discord.Embed(title="Stand-up to watch", colour=COLOUR)
        for field in message.embeds[0].fields[self.picks]:
            name = (field.name or "").partition(". ")[2].removesuffix(_SEEN)
            value = re.sub(r"\n\*\*Why:.*", "", field.value or "")
            embed.add_field(name=name, value=value, inline=False)
        options = next(
            item.options
            for item in ui.View.from_message(message).children
            if isinstance(item, ui.Select) and item.custom_id.startswith("special:like:")
        )
        view = controls(Like(str(Search()), options[self.picks]))
        await interaction.response.send_message(embed=embed, view=view)


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Flip, Genre, Like, Page, Seen, Share)
    await bot.add_cog(SpecialCog(bot))
