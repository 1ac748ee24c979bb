"""/joke, and the schedule on which its recommender is refitted."""

from discord import app_commands

from bot.client import Interaction, TightFive
from bot.services.joke import Jokes
from bot.services.refit import Refit
from bot.services.taste import Tastes
from cogs.joke.telling import Another, Rate, Why, tell
from cogs.kit.cog import Cog
from cogs.kit.door import visit

CHECK_SECONDS = 30  # how soon the bot notices what the terminal has imported


class JokeCog(Cog):
    async def cog_load(self) -> None:
        refit = self.app.service(Refit)
        await refit.resume()
        self.every(min(CHECK_SECONDS, self.app.config.refit_minutes * 60), refit.on_schedule)

    @app_commands.command()
    @app_commands.describe(
        category="Only jokes of this kind",
        taste="Only jokes for this taste, as /taste names them",
        private="Show it to you alone",
    )
    async def joke(
        self,
        interaction: Interaction,
        category: str | None = None,
        taste: str | None = None,
        private: bool = False,
    ) -> None:
        """The best joke that you have not seen yet"""
        await tell(interaction, category=category, taste=taste, private=private)

    @joke.autocomplete("category")
    async def categories(
        self, interaction: Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        names = await self.app.service(Jokes).categories(visit(interaction).place)
        return _choices(names, typed)

    @joke.autocomplete("taste")
    async def tastes(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return _choices(await self.app.service(Tastes).names(visit(interaction).place), typed)


def _choices(names: list[str], typed: str) -> list[app_commands.Choice[str]]:
    matching = [name for name in names if typed.strip().lower() in name]
    return [app_commands.Choice(name=name, value=name) for name in matching[:25]]


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Another, Rate, Why)
    await bot.add_cog(JokeCog(bot))
