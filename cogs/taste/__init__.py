"""/taste, and the schedule on which its model follows the recommender."""

import asyncio
from collections.abc import Sequence

import discord
from discord import app_commands, ui

from bot.client import Interaction, TightFive
from bot.errors import Refusal
from bot.services.rating import Ratings
from bot.services.taste import Row, Tastes
from bot.services.taste_refit import TasteRefit
from cogs.joke.telling import tell
from cogs.kit.cog import Cog
from cogs.kit.controls import Control, controls
from cogs.kit.door import admit
from cogs.kit.server import require_server
from cogs.taste.embeds import in_words, profile_embed, server_embed

CHECK_SECONDS = 30


class TasteCog(Cog):
    async def cog_load(self) -> None:
        model = self.app.service(TasteRefit)
        await model.resume()
        self.every(CHECK_SECONDS, model.on_schedule)

    @app_commands.command()
    @app_commands.describe(
        server="The whole server's taste instead of yours", share="Show it to the channel"
    )
    async def taste(
        self, interaction: Interaction, server: bool = False, share: bool = False
    ) -> None:
        """What your ratings say about your sense of humour"""
        asker = admit(interaction, "taste")
        tastes, model = self.app.service(Tastes), self.app.service(TasteRefit)
        # Refusals come before the defer, which the whole channel may see.
        crowd = await tastes.crowd(require_server(interaction).id) if server else ()
        if not server and (needed := await tastes.needed(asker.member)):
            self.app.service(Ratings).require_consent(asker.member)
            raise Refusal(f"Rate {needed} more from /joke and I can tell you your taste.")
        shared = share and not asker.private
        await interaction.response.defer(ephemeral=not shared, thinking=True)
        if not model.palate:
            await model.refresh()
        if server:
            rows = await tastes.server(asker.place, crowd)
            await _show(interaction, server_embed(rows), rows, None)
            return
        profile = await tastes.profile(asker.member, asker.place)
        tries = [Try(s.taste, s.joke.id, n) for n, s in enumerate(profile.suggestions, start=1)]
        embed = profile_embed(profile, asker.member, shared=shared)
        await _show(interaction, embed, profile.mixture.rows(), controls(*tries))


async def _show(
    interaction: Interaction, embed: discord.Embed, rows: Sequence[Row], view: ui.View | None
) -> None:
    from cogs.taste.chart import draw  # Pillow is loaded only where tastes are asked for

    files = []
    if interaction.app_permissions.attach_files or not interaction.guild_id:
        chart = await asyncio.to_thread(draw, rows)
        files = [discord.File(chart, "taste.png", description=f"Bar chart: {in_words(rows)}")]
        embed.set_image(url="attachment://taste.png")
    await interaction.edit_original_response(embed=embed, attachments=files, view=view)


class Try(Control[ui.Button[ui.View]], template=r"taste:try:(?P<taste>[^|]*)\|(?P<joke>.+)"):
    def __init__(self, taste: str, joke: str, number: int = 1) -> None:
        super().__init__(
            ui.Button(custom_id=f"taste:try:{taste}|{joke}", label=f"Tell me {number}")
        )
        self.taste, self.joke = taste, joke

    async def act(self, interaction: Interaction) -> None:
        await tell(interaction, taste=self.taste, private=True, first=self.joke)


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Try)
    await bot.add_cog(TasteCog(bot))
