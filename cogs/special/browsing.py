"""Showing a page of specials, and the controls under it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import ui

from bot.client import Interaction
from bot.content.special.bundle import genre_names
from bot.errors import Refusal
from bot.services.special import Specials
from bot.services.special_wording import Listing
from cogs.kit.controls import Control, controls
from cogs.kit.door import admit, visit
from cogs.kit.text import clip
from cogs.special.search import PAGE_SIZE, PATTERN, Search, description_in, results_embed

ANY_GENRE = "any"


async def show(interaction: Interaction, description: str, search: Search) -> None:
    """Fill in a response that has been deferred."""
    asker, specials = visit(interaction), interaction.client.app.service(Specials)
    found = await specials.find(
        description,
        asker.place,
        2 * PAGE_SIZE,
        member=asker.member,
        genre=search.genre,
        like=await specials.identify(search.like) if search.like else None,
        include_seen=search.include_seen,
    )
    if not search.on_page(found):
        search = replace(search, page=0)
    state, listings = str(search), search.on_page(found)
    items: list[ui.Item[Any]] = [Genre(state)]
    if listings:
        items += [Like(state, listings), Seen(state, listings)]
    if len(found.listings) > PAGE_SIZE:
        items.append(Page(str(replace(search, page=1 - search.page))))
    if listings and not asker.private:
        items.append(Share())
    await interaction.edit_original_response(
        embed=results_embed(found, description, search), view=controls(*items)
    )


async def _turn_to(interaction: Interaction, search: Search) -> None:
    await interaction.response.defer()
    await show(interaction, description_in(interaction.message), search)


def _menu(custom_id: str, placeholder: str, listings: Sequence[Listing]) -> ui.Select[ui.View]:
    options = [
        discord.SelectOption(label=clip(one.heading, 100), value=one.handle) for one in listings
    ]
    return ui.Select(custom_id=custom_id, placeholder=placeholder, options=options)


class Genre(Control[ui.Select[ui.View]], template=f"special:genre:{PATTERN}"):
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


class Like(Control[ui.Select[ui.View]], template=f"special:like:{PATTERN}"):
    def __init__(self, state: str, listings: Sequence[Listing] = ()) -> None:
        super().__init__(_menu(f"special:like:{state}", "More like this…", listings))
        self.search = Search.parse(state)

    async def act(self, interaction: Interaction) -> None:
        # A new message, so that the list it came from is still there to go back to.
        await interaction.response.defer(ephemeral=True, thinking=True)
        search = Search(include_seen=self.search.include_seen, like=self.item.values[0])
        await show(interaction, description_in(interaction.message), search)


class Seen(Control[ui.Select[ui.View]], template=f"special:seen:{PATTERN}"):
    def __init__(self, state: str, listings: Sequence[Listing] = ()) -> None:
        self.search = Search.parse(state)
        hint = "mark or unmark" if self.search.include_seen else "hide it from my lists"
        super().__init__(_menu(f"special:seen:{state}", f"Seen it: {hint}…", listings))

    async def act(self, interaction: Interaction) -> None:
        await interaction.response.defer()
        specials = interaction.client.app.service(Specials)
        id = await specials.identify(self.item.values[0])
        member = visit(interaction).member
        await specials.mark_seen(member, id, toggle=self.search.include_seen)
        await show(interaction, description_in(interaction.message), self.search)


class Page(Control[ui.Button[ui.View]], template=f"special:page:{PATTERN}"):
    def __init__(self, state: str) -> None:
        self.search = Search.parse(state)
        label = "Next" if self.search.page else "Back"
        style = discord.ButtonStyle.primary
        super().__init__(ui.Button(custom_id=f"special:page:{state}", label=label, style=style))

    async def act(self, interaction: Interaction) -> None:
        await _turn_to(interaction, self.search)


class Share(Control[ui.Button[ui.View]], template="special:share"):
    def __init__(self) -> None:
        super().__init__(ui.Button(custom_id="special:share", label="Share with the channel"))

    async def act(self, interaction: Interaction) -> None:
        private = admit(interaction, "special").private
        if private or not (interaction.message and interaction.message.embeds):
            raise Refusal("A manager has asked me to keep my replies private in this server.")
        # Without the footer: the member's own words stay theirs.
        embed = interaction.message.embeds[0].copy().remove_footer()
        await interaction.response.send_message(embed=embed)
