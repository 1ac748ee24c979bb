"""/headline."""

from typing import Literal

from discord import app_commands

from bot.client import Interaction, TightFive
from bot.services.headline import MAX_ABOUT, ME, Headlines
from cogs.headline.embeds import headline_embed, headline_text
from cogs.headline.posting import Another, Vote, Wish, headline_controls, post
from cogs.kit.cog import Cog

__all__ = ["headline_controls", "headline_embed", "headline_text"]


class HeadlineCog(Cog):
    @app_commands.command()
    @app_commands.describe(
        about="A word or a topic, such as beef, hair, money or waffles",
        starring="One of the fictional cast, or me",
        style="Who writes it: the trigram model (the default) or the grammar",
        card="Print it as a tabloid front page",
    )
    async def headline(
        self,
        interaction: Interaction,
        about: app_commands.Range[str, 1, MAX_ABOUT] = "",
        starring: app_commands.Range[str, 1, 100] = "",
        style: Literal["trigram", "grammar"] = "trigram",
        card: bool = False,
    ) -> None:
        """A parody gossip headline about people who do not exist"""
        await post(interaction, Wish(style, card, starring, about))

    @headline.autocomplete("starring")
    async def cast(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        labels = {ME: "Me"}
        labels |= {p.name: f"{p.name} ({p.role})" for p in self.app.service(Headlines).cast()}
        matching = [
            name for name, label in labels.items() if typed.strip().lower() in label.lower()
        ]
        return [app_commands.Choice(name=labels[name], value=name) for name in matching[:25]]


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Another, Vote)
    await bot.add_cog(HeadlineCog(bot))
