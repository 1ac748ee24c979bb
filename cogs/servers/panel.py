"""The frame of the settings panel: the summary, the menu of pages, and one page's controls.

A control's id is `settings:PAGE:ACTION:START`, and using it calls that page's `on_ACTION`. The id
names no server: a page is built from the interaction, and only for those who may use it.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar, Self, TypeVar

import discord
from discord import ui

from bot.app import App
from bot.client import Interaction
from bot.servers.schedule import write_time
from bot.servers.settings import PUBLIC_A_MINUTE, GuildSettings
from bot.tiers import Tier
from cogs.ui.channels import why_cannot_post
from cogs.ui.checks import require_manager, require_moderator
from cogs.ui.controls import Control, Form, controls
from cogs.ui.text import COLOUR, clip, plain

T = TypeVar("T")
A_PAGE = 10  # entries of a long list
ORDER = ("setup", "content", "channels", "replies", "daily", "review", "jokes", "items")

NAMED = 5  # of a long list; its page has the rest


class Page:
    all: ClassVar[dict[str, type["Page"]]] = {}
    key: ClassVar[str]
    title: ClassVar[str]
    for_moderators: ClassVar[bool] = False

    def __init_subclass__(cls, key: str, title: str) -> None:
        cls.key, cls.title = key, title
        Page.all[key] = cls

    def __init__(self, interaction: Interaction, start: int = 0) -> None:
        (require_moderator if self.for_moderators else require_manager)(interaction)
        self.managing = interaction.permissions.manage_guild
        assert interaction.guild
        self.interaction, self.app = interaction, interaction.client.app
        self.guild, self.start = interaction.guild, start
        self._items: list[ui.Item[Any]] = []
        self._turns: list[tuple[str, str]] = []

    @property
    def settings(self) -> GuildSettings:
        return self.app.settings.of(self.guild.id)

    async def change(self, edit: Callable[[GuildSettings], object]) -> None:
        await self.defer()
        await self.app.settings.change(self.guild.id, edit)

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
        pages = (Page.all[key] for key in ORDER)
        titles = {one.key: one.title for one in pages if self.managing or one.for_moderators}
        self.menu("open", "Choose what to change", titles, [self.key])
        page = discord.Embed(title=self.title, description=await self.draw(), colour=COLOUR)
        for action, label in self._turns:
            self.button(action, label)
        embeds = [await summary(self.app, self.guild), page] if self.managing else [page]
        view = controls(*map(PanelControl, self._items))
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

    def role_menu(self, action: str, prompt: str, chosen: Collection[int], most: int = 1) -> None:
        self._items.append(
            ui.RoleSelect(
                custom_id=self._id(action),
                placeholder=prompt,
                min_values=0,
                max_values=most,
                required=False,
                default_values=[role for id in chosen if (role := self.guild.get_role(id))],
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


class PanelControl(Control[ui.Item[Any]], template=r"settings:\w+:\w+:\d+"):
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


class OpenSetUp(Control[ui.Button[ui.View]], template="setup:open"):
    def __init__(self) -> None:
        super().__init__(ui.Button(custom_id="setup:open", label="Managers: set me up in a minute"))

    async def act(self, interaction: Interaction) -> None:
        page = Page.all["setup"](interaction)
        await interaction.response.defer(ephemeral=True, thinking=True)  # not over the hello
        await page.show()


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


async def summary(app: App, guild: discord.Guild) -> discord.Embed:
    settings = app.settings.of(guild.id)
    tiers = [f"<#{channel}>: {tier}" for channel, tier in settings.channel_tiers.items()]
    floods = [f"<#{channel}>: {most}" for channel, most in settings.flood_limits.items()]
    reported = len(await app.reports.pending(guild.id))
    submitted = len(await app.submissions.pending(guild.id))
    blocked = sum(tier is Tier.NEVER for tier in settings.overrides.values())
    fields = {
        "Content": f"{settings.tier.capitalize()}\n{_few(tiers)}".strip(),
        "Channels": _few([f"<#{id}>" for id in sorted(settings.channels)]) or "Everywhere",
        "Turned off": _few(
            [f"/{name}" for name in sorted(settings.disabled)] + sorted(settings.subjects_off), 12
        )
        or "Nothing",
        "Replies": "Always private"
        if settings.private
        else f"Public, up to {PUBLIC_A_MINUTE} a minute in a channel\n{_few(floods)}".strip(),
        "Cooldown": write_wait(settings.cooldown) if settings.cooldown else "None",
        "Items": f"{blocked:,} blocked\n{len(settings.overrides) - blocked:,} at another level",
        "Review channel": _review(guild, settings.review_channel),
        "Moderators": _few([f"<@&{id}>" for id in sorted(settings.moderator_roles)])
        or "Managers only",
        "Pending": f"{reported:,} reported\n{submitted:,} submitted",
        "Daily post": await _daily(app, guild),
        "Open mic": await _open_mic(app, guild.id),
    }
    embed = discord.Embed(title="Settings for this server", colour=COLOUR)
    for name, value in fields.items():
        embed.add_field(name=name, value=value)
    return embed


def write_wait(seconds: int) -> str:
    return f"{seconds} s" if seconds % 60 else f"{seconds // 60} min"


def _few(entries: Sequence[str], most: int = NAMED) -> str:
    rest = [f"and {len(entries) - most:,} more"] if len(entries) > most else []
    return "\n".join([*entries[:most], *rest])


def _review(guild: discord.Guild, id: int | None) -> str:
    if not id:
        return "None, so /submit is off"
    channel = guild.get_channel(id)
    if fault := why_cannot_post(guild, id):
        return f"<#{id}>\n⚠️ I cannot post there, because {fault}."
    if channel and channel.permissions_for(guild.default_role).view_channel:
        return f"<#{id}>\n⚠️ Everyone can read it."
    return f"<#{id}>"


async def _daily(app: App, guild: discord.Guild) -> str:
    schedule, due = await app.daily.plan(guild.id)
    if not schedule.channel:
        return "Off"
    lines = [f"<#{schedule.channel}> at {write_time(schedule.minute)} {plain(schedule.zone)}"]
    lines += ["With a headline"] * schedule.headline + ["With any new xkcd"] * schedule.xkcd
    lines += ["With a recap on Mondays"] * schedule.recap
    lines += [f"Pings <@&{schedule.role}>"] * bool(schedule.role)
    if due is None:
        lines.append(f"⚠️ Stopped, because {schedule.stopped}.")
    elif fault := why_cannot_post(guild, schedule.channel):
        lines.append(f"⚠️ It will stop <t:{due:.0f}:R>, because {fault}.")
    else:
        lines.append(f"Next: <t:{due:.0f}:f>")
    return "\n".join(lines)


async def _open_mic(app: App, guild: int) -> str:
    text = f"{'Anyone' if app.settings.of(guild).open_mic_for_all else 'A moderator'} starts it"
    if daily := await app.openmic.schedule_of(guild):
        text += f"\nDaily in <#{daily.channel}> at {write_time(daily.minute)} {plain(daily.zone)}"
    return text
