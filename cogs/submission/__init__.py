"""/submit: a member offers a joke to their server."""

import discord
from discord import app_commands, ui

from bot.client import Interaction, TightFive
from bot.services.joke import Jokes
from bot.services.submission import LONGEST, Submissions
from bot.tiers import Place
from cogs.kit.card import Card
from cogs.kit.cog import Cog
from cogs.kit.controls import Form
from cogs.kit.door import admit, visit
from cogs.kit.outlet import send_for_review
from cogs.kit.server import require_server, servers_only
from cogs.submission.card import Decide, submission_card


class SubmissionCog(Cog):
    @app_commands.command()
    @servers_only
    async def submit(self, interaction: Interaction) -> None:
        """Offer a joke of your own to this server"""
        guild, author = require_server(interaction), admit(interaction, "submit")
        await self.app.service(Submissions).check(guild.id, author.member)
        categories = await self.app.service(Jokes).categories(author.place)
        await interaction.response.send_modal(JokeForm(categories[:25]))


class JokeForm(Form):
    def __init__(self, categories: list[str]) -> None:
        super().__init__("Submit a joke")
        self._text = ui.TextInput[JokeForm](
            custom_id="joke", style=discord.TextStyle.paragraph, max_length=LONGEST
        )
        hint = "If a manager approves it, it is told in this server only, with your name."
        self.add_item(ui.Label(text="Your joke", description=hint, component=self._text))
        self._category = ui.Select[JokeForm](
            custom_id="category",
            options=[discord.SelectOption(label=name) for name in categories],
            required=False,
        )
        if categories:
            self.add_item(ui.Label(text="Category (optional)", component=self._category))

    async def on_submit(self, interaction: Interaction) -> None:  # type: ignore[override]
        guild = require_server(interaction)
        await interaction.response.defer(ephemeral=True, thinking=True)
        author, category = visit(interaction), next(iter(self._category.values), None)
        submissions = interaction.client.app.service(Submissions)
        submission = await submissions.offer(
            author.member, author.place, self._text.value, category
        )
        await interaction.edit_original_response(
            content="Thank you! If a manager approves it, I will tell it here with your name."
        )

        async def card(_: Place) -> Card:
            return submission_card(submission)

        await send_for_review(interaction.client, guild, card)


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Decide)
    await bot.add_cog(SubmissionCog(bot))
