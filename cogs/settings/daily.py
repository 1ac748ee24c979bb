"""The page for the daily post."""

from typing import Any

from discord import ui

from bot.services.daily import Daily
from bot.services.daily_calendar import read_time, read_zone, write_time
from bot.store.daily import Schedule
from cogs.kit.outlet import OUTLET_TYPES, require_outlet
from cogs.settings.panel import Page, PageForm

_EXTRAS = {"headline": "Add a headline", "xkcd": "Add the new xkcd, when there is one"}


class DailyPost(Page, key="daily", title="Daily post"):
    async def draw(self) -> str:
        schedule, _ = await self._plan()
        self.channel_menu("channel", "Pick its channel", OUTLET_TYPES)
        chosen = [extra for extra in _EXTRAS if getattr(schedule, extra)]
        self.menu("extras", "The joke alone", _EXTRAS, chosen, several=True)
        if schedule.channel:
            self.button("ask", "Change the time")
            self.button("off", "Turn it off")
        if schedule.channel and schedule.stopped:
            self.button("resume", "Start it again")
        return (
            "Once a day I post the joke that this server's recent raters should like best, and"
            " that has not been posted here. Pick a channel to start, and I will ask for the time."
        )

    async def on_channel(self, id: str) -> str | None:
        channel = require_outlet(self.guild, int(id))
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
            "Time zone, such as Europe/London": ui.TextInput(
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

    async def on_off(self) -> str:
        await self._change(channel=None, stopped=None)
        return "The daily post is off."

    async def begin(self, channel: int, **changes: Any) -> str:
        await self._change(channel=require_outlet(self.guild, channel), stopped=None, **changes)
        _, due = await self._plan()
        return f"The next daily post comes <t:{due:.0f}:R>, in <#{channel}>."

    async def _plan(self) -> tuple[Schedule, float | None]:
        return await self.app.service(Daily).plan(self.guild.id)

    async def _change(self, **changes: Any) -> None:
        await self.defer()
        await self.app.service(Daily).change(self.guild.id, **changes)
