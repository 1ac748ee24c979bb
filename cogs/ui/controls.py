"""Buttons and selects that keep all their state in their custom id, and so never expire."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self, TypedDict, TypeVar

import discord
from discord import ui

from bot.client import Interaction
from cogs.ui.errors import report_error, send_notice
from cogs.ui.items import CARRIERS
from cogs.ui.text import plain

ItemT = TypeVar("ItemT", bound=ui.Item[Any])


class Control(ui.DynamicItem[ItemT], template="(?!)"):
    """The template's named groups are passed to `__init__`, as strings. Implement `act`.

    `shows` names the item on the control's message, for Report and the like. It is formatted with
    the template's groups and, for a select, with each `option`: "xkcd:{num}", "special:{option}".
    """

    def __init_subclass__(cls, *, template: str | re.Pattern[str], shows: str = "") -> None:
        super().__init_subclass__(template=template)
        if shows:
            CARRIERS.append((re.compile(template), shows))

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(**match.groupdict())  # type: ignore[arg-type]

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        interaction.client.finish_before_closing()
        try:
            await self.act(interaction)
            await send_notice(interaction)
        except Exception as error:  # discord.py would only log it
            await report_error(interaction, type(self).__name__, error)

    async def act(self, interaction: Interaction) -> None:
        raise NotImplementedError


class Form(ui.Modal):
    """A modal behind the error boundary. One left open is dropped after an hour."""

    def __init__(self, title: str) -> None:
        super().__init__(title=title, timeout=3600)

    async def interaction_check(self, interaction: discord.Interaction[Any], /) -> bool:
        interaction.client.finish_before_closing()
        return True

    async def on_error(self, interaction: discord.Interaction, error: Exception, /) -> None:  # type: ignore[override]
        await report_error(interaction, type(self).__name__, error)


class _Controls(ui.View):
    """Its payload is built once, however often it is sent."""

    def to_components(self) -> list[dict[str, Any]]:
        return self._payload

    @cached_property
    def _payload(self) -> list[dict[str, Any]]:
        return super().to_components()


def controls(*items: ui.Item[Any]) -> ui.View:
    """A view of `Control`s and link buttons, which can be sent any number of times.

    It is stopped, so that discord.py does not track it. A tracked view that times out, as every
    ephemeral one does, can unregister its templates for the whole bot.
    """
    view = _Controls(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()
    return view


async def respond(
    interaction: Interaction,
    embed: discord.Embed,
    view: ui.View,
    files: Sequence[discord.File] = (),
    *,
    private: bool,
) -> None:
    """As the first answer or, after a defer, in the message that was deferred on."""
    if interaction.response.is_done():
        await interaction.edit_original_response(embed=embed, view=view, attachments=files)
    else:
        await interaction.response.send_message(
            embed=embed, view=view, files=files, ephemeral=private
        )


class Card(TypedDict):
    embed: discord.Embed
    view: discord.ui.View


def spoiler(text: str, limit: int) -> str:
    """For text that nobody has vetted, or that somebody has objected to."""
    return f"||{plain(text, limit - 4)}||"
