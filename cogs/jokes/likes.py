"""Why a member got a joke, and /likes, by which they say what they like or never want."""

import discord
from discord import app_commands, ui

from bot.client import Interaction, TightFive
from bot.jokes.preferences import describe, shown_name
from bot.jokes.wording import kind_phrase, may_name
from bot.ratings.scale import signed
from cogs.ui.checks import asker_of
from cogs.ui.cog import Cog
from cogs.ui.controls import Card, Control, controls
from cogs.ui.options import MAX_CHOICES, Suggested
from cogs.ui.text import COLOUR, clip, plain


async def _kinds(interaction: Interaction, typed: str) -> dict[str, str]:
    topics = interaction.client.app.joke_topics
    return await topics.suggestions(typed, asker_of(interaction).place, own=False)


class LikesCog(Cog):
    @app_commands.command()
    @app_commands.describe(
        like="Subjects or kinds to get more of, such as: cats, puns",
        never="Subjects or kinds that you never want",
    )
    async def likes(
        self,
        interaction: Interaction,
        like: app_commands.Transform[str, Suggested(_kinds)] = "",
        never: app_commands.Transform[str, Suggested(_kinds)] = "",
    ) -> None:
        """Say which jokes you like, and which you never want"""
        asker = asker_of(interaction)
        await interaction.response.defer(ephemeral=True, thinking=True)
        await self.app.preferences.state(asker.member, asker.place, like=like, never=never)
        await interaction.edit_original_response(**await _panel(interaction))


async def _panel(interaction: Interaction) -> Card:
    asker = asker_of(interaction)
    said = await interaction.client.app.preferences.of(asker.member)
    text = plain("\n".join(describe(said, asker.place)))
    embed = discord.Embed(title="Your likes", description=text, colour=COLOUR)
    embed.set_footer(text="Add one with /likes like:cats or /likes never:politics")
    options = [
        discord.SelectOption(
            label=shown_name(kind, asker.place), value=kind, emoji="❤️" if liked else "🚫"
        )
        for kind, liked in list(said.items())[:MAX_CHOICES]
    ]
    return Card(embed=embed, view=controls(TakeBack(options)) if options else controls())


class TakeBack(Control[ui.Select[ui.View]], template=r"likes:drop"):
    def __init__(self, options: list[discord.SelectOption] | None = None) -> None:
        super().__init__(
            ui.Select(custom_id="likes:drop", placeholder="Take one back", options=options or [])
        )

    async def act(self, interaction: Interaction) -> None:
        await interaction.response.defer()
        preferences = interaction.client.app.preferences
        await preferences.change(asker_of(interaction).member, dict.fromkeys(self.item.values))
        await interaction.edit_original_response(**await _panel(interaction))


class Prefer(Control[ui.Button[ui.View]], template=r"likes:(?P<how>more|never):(?P<kind>.+)"):
    def __init__(self, how: str, kind: str, row: int = 0) -> None:
        label = clip(f"{'More' if how == 'more' else 'No more'} {kind_phrase(kind)}", 80)
        super().__init__(ui.Button(custom_id=f"likes:{how}:{kind}", label=label), row=row)
        self.liked, self.kind = how == "more", kind

    async def act(self, interaction: Interaction) -> None:
        await interaction.response.defer()
        preferences = interaction.client.app.preferences
        await preferences.change(asker_of(interaction).member, {self.kind: self.liked})
        await interaction.edit_original_response(content=None, **await _panel(interaction))


class Why(Control[ui.Button[ui.View]], template=r"joke:why:(?P<joke>.+)", shows="{joke}"):
    def __init__(self, joke: str) -> None:
        super().__init__(ui.Button(custom_id=f"joke:why:{joke}", label="Why?"))
        self.joke = joke

    async def act(self, interaction: Interaction) -> None:
        asker = asker_of(interaction)
        jokes = interaction.client.app.jokes
        joke, predicted, why = await jokes.explain(asker.member, self.joke, asker.place)
        kinds = dict.fromkeys([*joke.subject_keys[:1], *joke.forms[:1]])
        buttons = (
            Prefer(how, kind, row)
            for row, kind in enumerate(kinds)
            for how in ("more", "never")
            if may_name(kind, asker.place)
        )
        why = plain(why[0].upper() + why[1:], 500)
        await interaction.response.send_message(
            f"{why}. My guess at your rating: **{signed(round(predicted))}**.",
            view=controls(*buttons),
            ephemeral=True,
        )


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Prefer, TakeBack, Why)
    await bot.add_cog(LikesCog(bot))
