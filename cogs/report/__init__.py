"""Report, in the Apps menu of any of the bot's posts."""

from functools import partial

import discord
from discord import app_commands, ui

from bot.client import Interaction, TightFive
from bot.errors import Refusal
from bot.services.report import Reports
from bot.services.report_items import Item, find_item
from bot.store.report import Report
from cogs.kit.controls import Form
from cogs.kit.door import member_of, visit
from cogs.kit.outlet import send_for_review
from cogs.kit.server import require_server, servers_only
from cogs.kit.text import clip
from cogs.report.card import POST, Verdict, report_card
from cogs.report.names import names_in

LONGEST_REASON = 140


@servers_only
async def report(interaction: Interaction, message: discord.Message) -> None:
    app, guild = interaction.client.app, require_server(interaction).id
    if message.author != interaction.client.user:
        raise Refusal("I take reports of my own posts only. For this one, ask a moderator.")
    if not interaction.permissions.manage_guild:
        app.service(Reports).allowance.check(guild, member_of(interaction.user.id))
    items = [item for name in names_in(message) if (item := await find_item(app, guild, name))]
    if not items and message.flags.ephemeral:
        raise Refusal("Only you can see that message, and it holds nothing that can be blocked.")
    await interaction.response.send_modal(ReportForm(message, items[:24]))


class ReportForm(Form):
    def __init__(self, message: discord.Message, items: list[Item]) -> None:
        super().__init__("Report to this server's managers")
        self._message = message
        whole = discord.SelectOption(label="The whole post", value=f"{POST}{message.id}")
        choices = [*map(_option, items), *([] if message.flags.ephemeral else [whole])]
        self._only = choices[0].value
        self._which = ui.Select[ReportForm](custom_id="item", options=choices)
        if len(items) > 1:
            self.add_item(ui.Label(text="Which one?", component=self._which))
        self._reason = ui.TextInput[ReportForm](
            custom_id="reason", required=False, max_length=LONGEST_REASON
        )
        hint = "Optional. The managers see this, but not your name."
        self.add_item(ui.Label(text="What is wrong?", description=hint, component=self._reason))

    async def on_submit(self, interaction: Interaction) -> None:  # type: ignore[override]
        app, guild = interaction.client.app, require_server(interaction)
        reporter = visit(interaction)
        reports, manager = app.service(Reports), interaction.permissions.manage_guild
        if not manager:
            reports.allowance.take(guild.id, reporter.member)
        await interaction.response.defer(ephemeral=True, thinking=True)
        name = next(iter(self._which.values), self._only)
        reason = " ".join(self._reason.value.split())
        message = None if self._message.flags.ephemeral else self._message.id
        first = await reports.file(
            Report(guild.id, name, reporter.member, reason, self._message.channel.id, message)
        )
        card = partial(report_card, app, name=name)
        if manager:
            await interaction.edit_original_response(**await card(reporter.place))
        else:
            await interaction.edit_original_response(
                content="Thank you. This server's managers have your report."
            )
        if first:
            await send_for_review(interaction.client, guild, card)


def _option(item: Item) -> discord.SelectOption:
    label = clip(f"{item.kind.capitalize()}: {' '.join(item.text.split())}", 50)
    return discord.SelectOption(label=label, value=item.name)


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Verdict)
    bot.tree.add_command(app_commands.ContextMenu(name="Report", callback=report))
