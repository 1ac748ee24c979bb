"""/special."""

from discord import app_commands

from bot.client import Interaction, TightFive
from bot.content.special.bundle import genre_names
from bot.services.embedding import RETRY_SECONDS, Embedding
from bot.services.special import Specials
from cogs.kit.cog import Cog
from cogs.kit.door import admit
from cogs.special.browsing import Genre, Like, Page, Seen, Share, show
from cogs.special.search import Search

MAX_DESCRIPTION = 500


class SpecialCog(Cog):
    async def cog_load(self) -> None:
        await self.app.service(Specials).load()
        self.every(RETRY_SECONDS, self.app.service(Embedding).load)

    @app_commands.command()
    @app_commands.describe(
        description="A mood, a subject or a name: something gentle, nothing political",
        genre="Only this genre; with no description, browse it",
        include_seen="Also list the specials that you marked as seen",
    )
    @app_commands.choices(
        genre=[app_commands.Choice(name=name, value=key) for key, name in genre_names().items()]
    )
    async def special(
        self,
        interaction: Interaction,
        description: app_commands.Range[str, 1, MAX_DESCRIPTION] | None = None,
        genre: str | None = None,
        include_seen: bool = False,
    ) -> None:
        """The right stand-up special for your mood"""
        admit(interaction, "special")
        # Private, because a mood is personal and the list leaves out what this member has seen.
        await interaction.response.defer(ephemeral=True)
        search = Search(genre=genre or "", include_seen=include_seen)
        await show(interaction, " ".join((description or "").split()), search)


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Genre, Like, Page, Seen, Share)
    await bot.add_cog(SpecialCog(bot))
