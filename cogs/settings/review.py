"""The pages for what waits on a manager, and for what managers have ruled."""

from bot.services.report import Reports
from bot.services.report_items import find_item
from bot.services.submission import Submissions
from cogs.kit.card import veiled
from cogs.kit.door import visit
from cogs.kit.outlet import OUTLET_TYPES, require_outlet
from cogs.kit.text import plain
from cogs.report.card import POST, quoted, report_card, ruling
from cogs.settings.panel import Page
from cogs.submission.card import submission_card

EXCERPT = 120


class Review(Page, key="review", title="Reports and submissions"):
    async def draw(self) -> str:
        reported = await self.app.service(Reports).pending(self.guild.id)
        waiting = await self.app.service(Submissions).pending(self.guild.id)
        submitted = {str(one.id): one for one in waiting}
        lines, labels = [], {}
        for rank, key in enumerate(self.window([*reported, *submitted]), self.start + 1):
            if one := submitted.get(key):
                labels[key] = f"#{rank} · Submitted joke"
                text = f"from <@{one.member}> {veiled(' '.join(one.text.split()), EXCERPT)}"
            else:
                times = f" {reported[key]:,} times" if reported[key] > 1 else ""
                labels[key] = f"#{rank} · Reported{times}"
                text = "a whole post" if key.startswith(POST) else await _excerpt(self, key)
            lines.append(f"**{labels[key]}** {text}")
        self.channel_menu("channel", "Pick the review channel", OUTLET_TYPES)
        self.menu("decide", "Open one and decide", labels)
        if self.settings.review_channel:
            self.button("off", "Have no review channel")
        lead = (
            "Reports and jokes from /submit wait here, and are also posted in the review channel."
            " Pick one that only managers can read."
        )
        return "\n".join([lead, "", *(lines or ["Nothing is waiting."])])

    async def on_channel(self, id: str) -> str:
        channel = require_outlet(self.guild, int(id))
        await self.change(lambda settings: setattr(settings, "review_channel", channel))
        return f"Reports and submitted jokes now go to <#{channel}>."

    async def on_off(self) -> None:
        await self.change(lambda settings: setattr(settings, "review_channel", None))

    async def on_decide(self, key: str) -> None:
        if key.isdigit():
            card = submission_card(
                await self.app.service(Submissions).find(self.guild.id, int(key))
            )
        else:
            card = await report_card(self.app, visit(self.interaction).place, key)
        await self.defer()
        await self.interaction.followup.send(**card, ephemeral=True)


class Items(Page, key="items", title="Blocked and re-tiered items"):
    async def draw(self) -> str:
        ruled = self.window(list(reversed(self.settings.overrides.items())))
        labels = {name: f"{name}, {ruling(tier)}" for name, tier in ruled}
        self.menu("undo", "Undo", labels, several=True)
        lines = [f"**{plain(labels[name], 120)}** {await _excerpt(self, name)}" for name in labels]
        lead = "To block or re-tier something, open its post's menu and choose Apps, then Report."
        return "\n".join([lead, "", *(lines or ["Nothing is blocked or re-tiered."])])

    async def on_undo(self, *names: str) -> None:
        await self.change(lambda settings: [settings.overrides.pop(name, None) for name in names])


async def _excerpt(page: Page, name: str) -> str:
    item = await find_item(page.app, page.guild.id, name)
    return quoted(item, visit(page.interaction).place, EXCERPT)
