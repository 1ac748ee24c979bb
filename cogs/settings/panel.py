"""The frame of the settings panel: the summary, the menu of pages, and one page's controls.

A control's id is `settings:PAGE:ACTION:START`, and using it calls that page's `on_ACTION`. The id
names no server: a page is built from the interaction, and only for a manager.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar, Self, TypeVar

import discord
from discord import ui

from bot.client import Interaction
from bot.services.settings import GuildSettings, Settings
from cogs.kit.controls import Control, Form, controls
from cogs.kit.door import require_manager
from cogs.kit.text import COLOUR, clip
from cogs.settings.summary import summary

T = TypeVar("T")
A_PAGE = 10  # entries of a long list
ORDER = ("content", "channels", "replies", "daily", "review", "items")


class Page:
    all: ClassVar[dict[str, type["Page"]]] = {}
    key: ClassVar[str]
    title: ClassVar[str]

    def __init_subclass__(cls, key: str, title: str) -> None:
        cls.key, cls.title = key, title
        Page.all[key] = cls

    def __init__(self, interaction: Interaction, start: int = 0) -> None:
        require_manager(interaction)
        assert interaction.guild
        self.interaction, self.app = interaction, interaction.client.app
        self.guild, self.start = interaction.guild, start
        self._items: list[ui.Item[Any]] = []
        self._turns: list[tuple[str, str]] = []

    @property
    def settings(self) -> GuildSettings:
        return self.app.service(Settings).of(self.guild.id)

    async def change(self, edit: Callable[[GuildSettings], object]) -> None:
        await self.defer()
        await self.app.service(Settings).change(self.guild.id, edit)

    async def defer(self) -> None:
        """Before a write, which may have to wait for longer than Discord will."""
        if not self.interaction.response.is_done():
            await self.interaction.response.defer(ephemeral=True)

    async def draw(self) -> str:
        """Add the page's controls, four rows at most, and return its text."""
        raise NotImplementedError

    async def show(self, note: str | None = None) -> None:
        """In place of the panel that was used, or else as a new private message."""
        await self.defer()
        titles = {key: Page.all[key].title for key in ORDER}
        self.menu("open", "Choose what to change", titles, [self.key])
        page = discord.Embed(title=self.title, description=await self.draw(), colour=COLOUR)
        for action, label in self._turns:
            self.button(action, label)
        embeds = [await summary(self.app, self.guild), page]
        view = controls(*map(Knob, self._items))
        await self.interaction.edit_original_response(content=note, embeds=embeds, view=view)

    def button(self, action: str, label: str) -> None:
        self._items.append(ui.Button(custom_id=self._id(action), label=label))

    def menu(
        self,
        action: str,
        prompt: str,
        labels: Mapping[Any, str],
        chosen: Collection[object] = (),
        *,
        several: bool = False,
    ) -> None:
        if labels:
            self._items.append(
                ui.Select(
                    custom_id=self._id(action),
                    placeholder=prompt,
                    options=options(labels, chosen),
                    required=not several,
                    min_values=0 if several else 1,
                    max_values=len(labels) if several else 1,
                )
            )

    def channel_menu(
        self, action: str, prompt: str, types: list[discord.ChannelType], most: int = 1
    ) -> None:
        self._items.append(
            ui.ChannelSelect(
                custom_id=self._id(action), placeholder=prompt, channel_types=types, max_values=most
            )
        )

    def window(self, entries: Sequence[T]) -> Sequence[T]:
        """The part of a long list that is in view. Buttons lead to the rest."""
        self.start = max(0, min(self.start, (len(entries) - 1) // A_PAGE * A_PAGE))
        if self.start:
            self._turns.append(("previous", "Previous"))
        if self.start + A_PAGE < len(entries):
            self._turns.append(("next", f"Next ({len(entries) - self.start - A_PAGE:,} more)"))
        return entries[self.start : self.start + A_PAGE]

    def channel_name(self, id: int) -> str:
        channel = self.guild.get_channel_or_thread(id)
        return f"#{channel.name}" if channel else "A deleted channel or closed thread"

    async def on_previous(self) -> None:
        self.start -= A_PAGE

    async def on_next(self) -> None:
        self.start += A_PAGE

    async def perform(self, action: str, values: Sequence[str]) -> None:
        """Unless the action opens a form, what it returns is said above the redrawn panel."""
        note = await getattr(self, f"on_{action}")(*values)
        if self.interaction.response.type is not discord.InteractionResponseType.modal:
            await self.show(note)

    def _id(self, action: str) -> str:
        return f"settings:{self.key}:{action}:{self.start}"


def options(
    labels: Mapping[Any, str], chosen: Collection[object] = ()
) -> list[discord.SelectOption]:
    return [
        discord.SelectOption(label=clip(label, 100), value=str(value), default=value in chosen)
        for value, label in labels.items()
    ]


class Knob(Control[ui.Item[Any]], template=r"settings:\w+:\w+:\d+"):
    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(item)

    async def act(self, interaction: Interaction) -> None:
        _, key, action, start = self.custom_id.split(":")
        answers = _answers(self.item)
        if action == "open":
            await Page.all[answers[0]](interaction).show()
        else:
            await Page.all[key](interaction, int(start)).perform(action, answers)


class PageForm(Form):
    """Passes what is `known`, then its answers, to an action of a page built for the sender."""

    def __init__(
        self, page: Page, action: str, title: str, fields: dict[str, ui.Item[Any]], *known: str
    ) -> None:
        super().__init__(title)
        self._page, self._action, self._fields, self._known = type(page), action, fields, known
        for label, field in fields.items():
            self.add_item(ui.Label(text=label, component=field))

    async def on_submit(self, interaction: Interaction) -> None:  # type: ignore[override]
        answers = [answer for field in self._fields.values() for answer in _answers(field)]
        await self._page(interaction).perform(self._action, [*self._known, *answers])


def _answers(item: ui.Item[Any]) -> list[str]:
    """What was typed or chosen. A channel is given as its id."""
    if isinstance(item, ui.TextInput):
        return [item.value]
    return [str(getattr(value, "id", value)) for value in getattr(item, "values", ())]
