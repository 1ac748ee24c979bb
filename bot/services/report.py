"""Members' reports, and a manager's answer: blocking an item or giving it another tier."""

import math

from bot.app import App
from bot.errors import Refusal
from bot.recent import Recent
from bot.services.settings import GuildSettings, Settings
from bot.store import report as store
from bot.store.report import Report
from bot.tiers import Tier

AN_HOUR = 5  # reports by one member in one server, and likewise submissions
MOST_OVERRIDES = 2000


class Allowance(Recent[float]):
    """Keeps one member from burying a server's managers."""

    def __init__(self, app: App, what: str) -> None:
        super().__init__(AN_HOUR)
        self._clock, self._what = app.clock, what

    def check(self, guild: int, member: str) -> None:
        times = self[guild, member]
        if len(times) == AN_HOUR and 0 <= (waited := self._clock() - times[0]) < 3600:
            raise Refusal(
                f"That makes {AN_HOUR} {self._what} in an hour."
                f" Try again in {math.ceil(60 - waited / 60)} min."
            )

    def take(self, guild: int, member: str) -> None:
        self.check(guild, member)
        self[guild, member].append(self._clock())


class Reports:
    def __init__(self, app: App) -> None:
        self._app = app
        self.allowance = Allowance(app, "reports")

    async def file(self, report: Report) -> bool:
        """True if nobody has a report of this item waiting."""
        if report.member and self._app.consent.opted_out(report.member):
            report = report._replace(member=None, reason="")
        return await store.add(self._app.db, report)

    async def pending(self, guild: int) -> dict[str, int]:
        return await store.pending(self._app.db, guild)

    async def about(self, guild: int, item: str) -> list[Report]:
        return await store.about(self._app.db, guild, item)

    async def close(self, guild: int, item: str) -> list[Report]:
        """The reports that were waiting."""
        reports = await self.about(guild, item)
        await store.close(self._app.db, guild, item)
        return reports

    async def retier(self, guild: int, item: str, tier: Tier | None) -> None:
        """`never` blocks an item, and None gives it back its own tier."""

        def edit(settings: GuildSettings) -> None:
            settings.overrides.pop(item, None)
            if tier is None:
                return
            if len(settings.overrides) >= MOST_OVERRIDES:
                raise Refusal(
                    f"A server can block or re-tier {MOST_OVERRIDES:,} items. Undo some first."
                )
            settings.overrides[item] = tier

        await self._app.service(Settings).change(guild, edit)
