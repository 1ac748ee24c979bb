"""/joke and "Relevant joke", and the schedule on which their models are refitted."""

import discord
from discord import app_commands

from bot.client import Interaction, TightFive
from cogs.jokes.messages import PRIVATE, PUBLIC, tell
from cogs.ui.checks import Asker, asker_of, require_allowed
from cogs.ui.cog import Cog
from cogs.ui.options import Suggested

CHECK_SECONDS = 10  # how soon the bot notices jokes that another process has added


async def _topics(interaction: Interaction, typed: str) -> dict[str, str]:
    return await interaction.client.app.joke_topics.suggestions(typed, asker_of(interaction).place)


class JokeCog(Cog):
    async def cog_load(self) -> None:
        await self.app.fitted_jokes.resume()
        await self.app.fitted_jokes.get()
        await self.app.fitted_topics.resume()
        self.every(min(CHECK_SECONDS, self.app.config.refit_minutes * 60), self._refit, leader=True)

    async def _refit(self) -> None:
        await self.app.fitted_jokes.on_schedule()
        await self.app.fitted_topics.refresh()

    @app_commands.command()
    @app_commands.describe(
        about="Anything: cats, puns, knock knock, the dentist", private="Show it to you alone"
    )
    async def joke(
        self,
        interaction: Interaction,
        about: app_commands.Transform[str, Suggested(_topics)] = "",
        private: bool = False,
    ) -> None:
        """The best joke that you have not seen yet"""
        asker, request = require_allowed(interaction, "joke", private=private), None
        if about.strip():
            await _defer_if_no_index(interaction, asker)
            request = await self.app.joke_topics.search(about, asker.place)
        await tell(interaction, asker, request, PRIVATE if private else PUBLIC)


async def relevant_joke(interaction: Interaction, message: discord.Message) -> None:
    asker = require_allowed(interaction, "joke")
    await _defer_if_no_index(interaction, asker)
    about = await interaction.client.app.joke_topics.relevant(message.content, asker.place)
    await tell(interaction, asker, about, PUBLIC)


async def _defer_if_no_index(interaction: Interaction, asker: Asker) -> None:
    if not interaction.client.app.fitted_topics.model:
        await interaction.response.defer(ephemeral=asker.private, thinking=True)


async def setup(bot: TightFive) -> None:
    bot.tree.add_command(app_commands.ContextMenu(name="Relevant joke", callback=relevant_joke))
    await bot.add_cog(JokeCog(bot))
