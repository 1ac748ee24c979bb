"""What a manager sees of a submitted joke, and the buttons that decide it."""

import discord
from discord import ui

from bot.client import Interaction
from bot.services.refit import Refit
from bot.services.submission import Submissions
from bot.store.submission import Submission
from bot.tiers import Tier
from cogs.kit.card import Card, veiled
from cogs.kit.controls import Control, controls
from cogs.kit.door import require_manager
from cogs.kit.failure import log_failure
from cogs.kit.text import COLOUR

_GUIDE = (
    "clean: fit for work or a twelve-year-old · edgy: innuendo, mild swearing, dark themes"
    " · adult: sex, strong swearing · reject slurs and contempt for a group"
)


def submission_card(submission: Submission | None) -> Card:
    if submission is None:
        return _closed("This joke has already been decided, or its author has withdrawn it.")
    embed = discord.Embed(
        title="Submitted joke", description=veiled(submission.text, 4000), colour=COLOUR
    )
    embed.add_field(name="From", value=f"<@{submission.member}>")
    if submission.category:
        embed.add_field(name="Category", value=submission.category)
    buttons = (Decide(str(submission.id), v) for v in ("clean", "edgy", "adult", "reject"))
    return Card(embed=embed.set_footer(text=_GUIDE), view=controls(*buttons))


class Decide(Control[ui.Button[ui.View]], template=r"submission:(?P<id>\d+):(?P<verdict>\w+)"):
    def __init__(self, id: str, verdict: str) -> None:
        self.number, self.tier = int(id), None if verdict == "reject" else Tier(verdict)
        super().__init__(
            ui.Button(
                custom_id=f"submission:{id}:{verdict}",
                label=f"Approve as {verdict}" if self.tier else "Reject",
                style=discord.ButtonStyle.secondary if self.tier else discord.ButtonStyle.danger,
            )
        )

    async def act(self, interaction: Interaction) -> None:
        app, guild, by = interaction.client.app, require_manager(interaction), interaction.user
        await interaction.response.defer()
        decided = await app.service(Submissions).decide(guild, self.number, self.tier)
        if decided is None:
            card = submission_card(None)
        elif self.tier is None:
            card = _closed(f"A joke from <@{decided.member}> was rejected by {by.mention}.")
        else:
            card = _closed(
                f"{veiled(decided.text, 3900)}\n\nFrom <@{decided.member}>."
                f" Approved as {self.tier} by {by.mention}."
            )
            card["embed"].set_footer(text=f"member:{self.number}")
        await interaction.edit_original_response(**card)
        if decided and self.tier:
            try:
                await app.service(Refit).refresh()
            except Exception as error:  # the joke is saved, and the schedule tries again
                log_failure("Taking in an approved joke", error)


def _closed(text: str) -> Card:
    embed = discord.Embed(title="Submitted joke", description=text, colour=COLOUR)
    return Card(embed=embed, view=controls())
