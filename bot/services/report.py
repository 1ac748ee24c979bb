"""Members' reports, and a manager's answer: blocking an item or giving it another tier."""

from bot.app import App
from bot.errors import Refusal
from bot.services.allowance import Allowance
from bot.services.report_items import find_item
from bot.services.settings import GuildSettings, Settings
from bot.store import report as store
from bot.store.report import Report
from bot.tiers import Tier

MOST_OVERRIDES = 2000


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

    async def rule(self, guild: int, item: str, tier: Tier) -> list[Report]:
        """Give an item a tier in one server. Returns the reports that this answers."""
        if not await find_item(self._app, guild, item):
            raise Refusal("I have no such item. A name looks like jester:50 or xkcd:327.")
        await self.retier(guild, item, tier)
        return await self.close(guild, item)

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
