"""The pages of /settings for the daily post, and the quick set-up that begins with it."""

from typing import Any

from discord import ui

from bot.errors import Refusal
from bot.servers.daily import Schedule
from bot.servers.schedule import read_time, write_time
from bot.servers.zones import describe_zone, read_zone
from cogs.servers.panel import Page, PageForm
from cogs.servers.review_pages import Review
from cogs.ui.channels import POSTING_TYPES, require_can_post
from cogs.ui.text import plain

_EXTRAS = {
    "headline": "Add a headline",
    "xkcd": "Add the new xkcd, when there is one",
    "recap": "Add a recap of the week, on Mondays",
}


class DailyPost(Page, key="daily", title="Daily post"):
    async def draw(self) -> str:
        schedule, _ = await self._plan()
        self.channel_menu("channel", "Pick its channel", POSTING_TYPES)
        chosen = [extra for extra in _EXTRAS if getattr(schedule, extra)]
        self.menu("extras", "The joke alone", _EXTRAS, chosen, several=True)
        self.role_menu("role", "Ping a role", [schedule.role] if schedule.role else [])
        if schedule.channel:
            self.button("ask", "Change the time")
            self.button("off", "Turn it off")
        if schedule.channel and schedule.stopped:
            self.button("resume", "Start it again")
        how = "" if schedule.channel else " Pick a channel to start, and I will ask for the time."
        return (
            "Once a day I post the joke that this server's recent raters should like best, and"
            f" that has not been posted here lately.{how}"
        )

    async def on_channel(self, id: str) -> str | None:
        channel = require_can_post(self.guild, int(id))
        schedule, _ = await self._plan()
        if not schedule.channel:
            await self._ask(channel, schedule)
            return None
        return await self.begin(channel)

    async def on_ask(self) -> None:
        schedule, _ = await self._plan()
        await self._ask(schedule.channel or 0, schedule)

    async def _ask(self, channel: int, schedule: Schedule) -> None:
        fields: dict[str, ui.Item[ui.View]] = {
            "Time, such as 09:00 or 5:30 pm": ui.TextInput(
                custom_id="time", default=write_time(schedule.minute), max_length=20
            ),
            "Time zone: a big city, a country or UTC+2": ui.TextInput(
                custom_id="zone", default=schedule.zone, max_length=60
            ),
        }
        form = PageForm(self, "time", "When to post", fields, str(channel))
        await self.interaction.response.send_modal(form)

    async def on_time(self, channel: str, time: str, zone: str) -> str:
        return await self.begin(int(channel), minute=read_time(time), zone=read_zone(zone))

    async def on_resume(self) -> str:
        schedule, _ = await self._plan()
        return await self.begin(schedule.channel or 0)

    async def on_extras(self, *chosen: str) -> None:
        extras = {extra: extra in chosen for extra in _EXTRAS}
        await self._change(**extras)

    async def on_role(self, id: str = "0") -> str | None:
        role = self.guild.get_role(int(id))
        if role and (role.is_default() or not role.mentionable):
            raise Refusal("I can ping only a role with “Allow anyone to @mention this role” on.")
        await self._change(role=role and role.id)
        return f"The daily post will ping {role.mention}." if role else None

    async def on_off(self) -> str:
        await self._change(channel=None, stopped=None)
        return "The daily post is off."

    async def begin(self, channel: int, **changes: Any) -> str:
        await self._change(channel=require_can_post(self.guild, channel), stopped=None, **changes)
        schedule, due = await self._plan()
        zone = plain(describe_zone(schedule.zone, self.app.clock()))
        return (
            f"The daily post is at {write_time(schedule.minute)} ({zone}), in <#{channel}>."
            f" The next comes <t:{due:.0f}:F>, <t:{due:.0f}:R>."
        )

    async def _plan(self) -> tuple[Schedule, float | None]:
        return await self.app.daily.plan(self.guild.id)

    async def _change(self, **changes: Any) -> None:
        await self.defer()
        await self.app.daily.change(self.guild.id, **changes)


class SetUp(DailyPost, key="setup", title="Quick set-up"):
    async def draw(self) -> str:
        self.channel_menu("channel", "1. A channel for the daily joke", POSTING_TYPES)
        self.channel_menu("review", "2. A review channel, for moderators alone", POSTING_TYPES)
        self.role_menu("roles", "3. Moderator roles", self.settings.moderator_roles, most=10)
        anyone = self.settings.open_mic_for_all
        self.button("hosts", f"Let {'only moderators' if anyone else 'anyone'} start an open mic")
        return (
            "Each step is optional, and is saved at once. Reports and members' jokes go to the"
            " review channel. Moderators handle those and open mic rounds, and need no other"
            " permission."
        )

    async def on_review(self, id: str) -> str:
        return await Review(self.interaction).on_channel(id)

    async def on_roles(self, *ids: str) -> None:
        await self.change(lambda settings: setattr(settings, "moderator_roles", set(map(int, ids))))

    async def on_hosts(self) -> None:
        anyone = not self.settings.open_mic_for_all
        await self.change(lambda settings: setattr(settings, "open_mic_for_all", anyone))
