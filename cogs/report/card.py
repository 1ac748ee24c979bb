"""What a manager sees of a reported item, and the buttons that decide it."""

from collections.abc import Iterable

import discord
from discord import ui

from bot.app import App
from bot.client import Interaction
from bot.errors import Refusal
from bot.services.report import Reports
from bot.services.report_items import Item, find_item
from bot.store.report import Report
from bot.tiers import Place, Tier
from cogs.kit.card import Card, veiled
from cogs.kit.controls import Control, controls
from cogs.kit.door import place_of, require_manager, visit
from cogs.kit.text import COLOUR

POST = "post:"  # names a whole message, when it holds no item that could be blocked
REASONS_SHOWN = 3

_RULINGS = (Tier.NEVER, Tier.CLEAN, Tier.EDGY, Tier.ADULT)
_LABELS = {
    "never": "Block",
    "clean": "Make it clean",
    "edgy": "Make it edgy",
    "adult": "Make it adult",
    "delete": "Delete the post",
    "dismiss": "Dismiss",
    "undo": "Undo",
}


def quoted(item: Item | None, place: Place, limit: int) -> str:
    """A blocked item goes by its label, so that a manager can still read what they blocked."""
    if item is None:
        return "No longer available."
    own = place.overrides.get(item.name)
    tier = own if own and own is not Tier.NEVER else item.tier
    if not place.tier.admits(tier):
        return f"It is {tier}, so it is not shown in this channel."
    return veiled(" ".join(item.text.split()), limit)


def ruling(tier: Tier) -> str:
    return "blocked" if tier is Tier.NEVER else f"made {tier}"


async def report_card(app: App, place: Place, name: str, outcome: str = "") -> Card:
    assert place.guild
    item = await find_item(app, place.guild, name)
    reports = await app.service(Reports).about(place.guild, name)
    own = place.overrides.get(name)
    embed = discord.Embed(title=f"Reported {item.kind if item else 'post'}", colour=COLOUR)
    verdicts = []
    if item:
        verdicts = [tier.value for tier in _RULINGS if tier is not (own or item.tier)]
        here = f", {ruling(own)} in this server" if own else ""
        embed.set_footer(text=f"{name} · labelled {item.tier}{here}")
    if not name.startswith(POST):
        embed.description = quoted(item, place, 3000)
    if any(report.message for report in reports):
        verdicts.append("delete")
    if reports:
        verdicts.append("dismiss")
        embed.add_field(name=f"Reports: {len(reports)}", value=_complaints(reports), inline=False)
    if own:
        verdicts.append("undo")
    if outcome:
        embed.add_field(name="Outcome", value=outcome, inline=False)
    return Card(embed=embed, view=controls(*(Verdict(verdict, name) for verdict in verdicts)))


class Verdict(Control[ui.Button[ui.View]], template=r"report:(?P<verdict>\w+):(?P<name>.+)"):
    def __init__(self, verdict: str, name: str) -> None:
        severe = verdict in ("never", "delete")
        super().__init__(
            ui.Button(
                custom_id=f"report:{verdict}:{name}",
                label=_LABELS[verdict],
                style=discord.ButtonStyle.danger if severe else discord.ButtonStyle.secondary,
            )
        )
        self.verdict, self.name = verdict, name

    async def act(self, interaction: Interaction) -> None:
        app, guild = interaction.client.app, require_manager(interaction)
        await interaction.response.defer()
        reports, tier, closed = app.service(Reports), None, []
        if self.verdict == "undo":
            await reports.retier(guild, self.name, None)
            done = "Undone"
        elif self.verdict in ("dismiss", "delete"):
            closed = await reports.close(guild, self.name)
            done = "Dismissed" if self.verdict == "dismiss" else "Closed"
        else:
            tier = Tier(self.verdict)
            closed = await reports.rule(guild, self.name, tier)
            done = ruling(tier).capitalize()
        outcome = f"{done} by {interaction.user.mention}."
        if self.verdict in ("dismiss", "delete") and not closed:
            outcome = "A manager had already dealt with this."
        card = await report_card(app, visit(interaction).place, self.name, outcome)
        await interaction.edit_original_response(**card)
        if tier or self.verdict == "delete":
            await take_down(interaction, closed, tier or Tier.NEVER)


async def take_down(interaction: Interaction, reports: Iterable[Report], tier: Tier) -> None:
    """Delete the reported posts whose channels do not take this tier."""
    bot, stuck = interaction.client, False
    for channel, message in {(report.channel, report.message) for report in reports}:
        place = place_of(bot.app, interaction.guild_id, bot.get_channel(channel))
        if message and not place.tier.admits(tier):
            try:
                await bot.get_partial_messageable(channel).get_partial_message(message).delete()
            except discord.HTTPException as error:
                stuck |= not isinstance(error, discord.NotFound)
    if stuck:
        raise Refusal("That is saved, but I could not delete the post. Please delete it yourself.")


def _complaints(reports: list[Report]) -> str:
    """Who reported it is left out: others may be able to read the review channel."""
    guild, _, _, _, channel, message = reports[0]
    where = f"In a private reply in <#{channel}>"
    if message:
        where = f"https://discord.com/channels/{guild}/{channel}/{message}"
    reasons = [veiled(report.reason, 300) for report in reports if report.reason]
    return "\n".join([where, *reasons[:REASONS_SHOWN]])
