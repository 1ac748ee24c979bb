"""Sending a comic, and the buttons on it.

"Next match" carries the numbers of the matches to come, so nothing that was typed is kept.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import discord
from discord import ui

from bot.app import App
from bot.client import Interaction
from bot.errors import Refusal
from bot.recent import Recent
from bot.services.xkcd import Comics, Hit
from bot.services.xkcd_site import Site
from cogs.kit.controls import Control, controls
from cogs.kit.door import admit, visit
from cogs.xkcd.embeds import comic_embed

MATCHES = 12  # as many as fit in a custom id


class _OnShow(Recent[int]):
    """The comic in each message, so that a late alt text cannot bring back the one before."""

    def __init__(self, app: App) -> None:
        super().__init__(length=1)


async def show(
    interaction: Interaction,
    hits: Sequence[Hit],
    *,
    private: bool = False,
    in_place: bool = False,
    note: str = "",
) -> None:
    """Reply with the first hit at once, and add its alt text when xkcd has answered."""
    app, hit, num = interaction.client.app, hits[0], hits[0].comic.num
    alt = await app.service(Comics).stored_alt(hit)
    embed, view = comic_embed(hit, alt, note), comic_controls(hits)
    if in_place and interaction.message:
        on_show = app.service(_OnShow)[interaction.message.id]
        on_show.append(num)
        await interaction.response.edit_message(embed=embed, view=view)
    else:
        sent = await interaction.response.send_message(embed=embed, view=view, ephemeral=private)
        on_show = app.service(_OnShow)[sent.message_id]
        on_show.append(num)
    if alt is None and hit.alt_allowed:
        alt = await app.service(Site).alt(num)
        if alt and num in on_show:
            with suppress(discord.NotFound):  # deleted meanwhile
                await interaction.edit_original_response(embed=comic_embed(hit, alt, note))


def comic_controls(hits: Sequence[Hit]) -> ui.View:
    """For a message that shows the first of these."""
    queue = ",".join(f"{hit.comic.num}{'?' * hit.weak}" for hit in hits[1:MATCHES])
    return controls(*([Next(queue)] if queue else []), Similar(str(hits[0].comic.num)))


class Next(Control[ui.Button[ui.View]], template=r"xkcd:next:(?P<queue>\d+\??(?:,\d+\??)*)"):
    def __init__(self, queue: str) -> None:
        super().__init__(
            ui.Button(
                custom_id=f"xkcd:next:{queue}",
                label="Next match",
                style=discord.ButtonStyle.primary,
            )
        )
        self.weak = {int(one.rstrip("?")): one.endswith("?") for one in queue.split(",")}

    async def act(self, interaction: Interaction) -> None:
        comics = interaction.client.app.service(Comics)
        hits = await comics.still_shown(self.weak, visit(interaction).place)
        if not hits:
            raise Refusal("There are no more matches that may be shown here.")
        # Whoever asked turns the page. Anyone else reads on in private.
        origin = interaction.message.interaction_metadata if interaction.message else None
        asked = origin is not None and origin.user.id == interaction.user.id
        hits = [replace(hit, weak=self.weak[hit.comic.num]) for hit in hits]
        await show(interaction, hits, private=True, in_place=asked)


class Similar(Control[ui.Button[ui.View]], template=r"xkcd:similar:(?P<num>\d+)"):
    def __init__(self, num: str) -> None:
        super().__init__(ui.Button(custom_id=f"xkcd:similar:{num}", label="Similar"))
        self.num = int(num)

    async def act(self, interaction: Interaction) -> None:
        place = admit(interaction, "xkcd").place
        hits = await interaction.client.app.service(Comics).similar(self.num, place, MATCHES)
        await show(interaction, hits, private=True, note=f"Similar to xkcd {self.num}.")
