"""Sending a joke, and the controls on it."""

from functools import lru_cache

import discord
from discord import ui

from bot.app import App
from bot.client import Interaction
from bot.recent import Recent
from bot.scale import HIGHEST, LOWEST, signed
from bot.services.joke import Jokes
from bot.services.rating import Ratings
from bot.services.taste import Tastes
from bot.store.joke import Post
from cogs.joke.embeds import joke_embed, seen_everything
from cogs.kit.controls import Control, controls
from cogs.kit.door import Visit, admit, visit
from cogs.kit.failure import stalling, whisper
from cogs.kit.text import plain
from cogs.rating.faces import Faces
from cogs.rating.sending import Sending

PUBLIC_A_MINUTE = 3  # in one channel; further jokes go to their askers alone

_WORDS = {10: "perfect", 5: "good", 0: "nothing", -5: "bad", -10: "awful"}
SCORE_OPTIONS = [
    discord.SelectOption(
        label=f"{signed(score)}  {_WORDS.get(score, '')}".strip(), value=str(score)
    )
    for score in range(HIGHEST, LOWEST - 1, -1)
]


class _Floor(Recent[float]):
    """Keeps jokes from flooding a channel."""

    def __init__(self, app: App) -> None:
        super().__init__(PUBLIC_A_MINUTE)
        self._clock = app.clock

    def take(self, channel: int | None) -> bool:
        times, now = self[channel], self._clock()
        if len(times) == PUBLIC_A_MINUTE and 0 <= now - times[0] < 60:
            return False
        times.append(now)
        return True


async def tell(
    interaction: Interaction,
    *,
    category: str | None = None,
    taste: str | None = None,
    private: bool,
    first: str | None = None,
) -> None:
    """`first` is a joke to tell in preference, if the member may have it and has not seen it."""
    app, asker = interaction.client.app, admit(interaction, "joke")
    jokes, place = app.service(Jokes), asker.place
    among = await app.service(Tastes).jokes_of(taste, place) if taste else None
    told = await jokes.tell(asker.member, place, among=[first]) if first else []
    told = told or await jokes.tell(asker.member, place, category=category, among=among)
    if not told:
        favourites = await jokes.favourites(asker.member, place)
        embed = seen_everything(favourites, bool(category or taste))
        await interaction.response.send_message(embed=embed, ephemeral=True)
        return
    joke = told[0].joke
    in_dm = interaction.context.dm_channel
    public = not (private or asker.private) and (in_dm or app.service(_Floor).take(place.channel))
    reactable = public and _hears_reactions(interaction, asker)
    scale = app.service(Ratings).scale if reactable else None
    if public:
        jokes.note_posted(place.channel, joke.id)
    with app.service(Sending).to(place.channel):
        sent = await interaction.response.send_message(
            embed=joke_embed(joke, told[0].reason, scale),
            view=joke_controls(joke.id, category, taste, private=private),
            ephemeral=not public,
        )
    post = None
    if reactable and sent.message_id and place.channel:
        post = Post(sent.message_id, place.channel, place.guild, joke.id)
    await jokes.record(asker.member, [joke.id], post)
    if post:
        permissions = None if in_dm else interaction.app_permissions
        await app.service(Faces).add(interaction.client, post, permissions)


def _hears_reactions(interaction: Interaction, asker: Visit) -> bool:
    if interaction.context.dm_channel:  # a record of a DM is a record of its member
        return not interaction.client.app.consent.opted_out(asker.member)
    return bool(asker.place.guild) and interaction.app_permissions.view_channel


@lru_cache(maxsize=256)
def joke_controls(
    joke: str, category: str | None = None, taste: str | None = None, *, private: bool = False
) -> ui.View:
    kind = ((name or "").strip().lower() for name in (category, taste))
    return controls(Rate(joke), Another("private" if private else "public", *kind), Why(joke))


class Rate(Control[ui.Select[ui.View]], template=r"joke:rate:(?P<joke>.+)"):
    def __init__(self, joke: str) -> None:
        super().__init__(
            ui.Select(
                custom_id=f"joke:rate:{joke}", placeholder="Rate this joke", options=SCORE_OPTIONS
            )
        )
        self.joke = joke

    async def act(self, interaction: Interaction) -> None:
        rater, score = visit(interaction), int(self.item.values[0])
        ratings = interaction.client.app.service(Ratings)
        async with stalling(interaction):
            await ratings.rate(rater.member, self.joke, score, rater.place.guild)
        await whisper(interaction, f"Saved: **{signed(score)}**. Your next joke will reflect it.")


class Another(
    Control[ui.Button[ui.View]],
    template=r"joke:another:(?P<audience>\w+):(?P<category>[^|]*)\|?(?P<taste>.*)",
):
    def __init__(self, audience: str, category: str, taste: str) -> None:
        super().__init__(
            ui.Button(
                custom_id=f"joke:another:{audience}:{category}|{taste}".removesuffix("|"),
                label="Another",
                style=discord.ButtonStyle.primary,
            )
        )
        self.private, self.category, self.taste = audience == "private", category, taste

    async def act(self, interaction: Interaction) -> None:
        await tell(interaction, category=self.category, taste=self.taste, private=self.private)


class Why(Control[ui.Button[ui.View]], template=r"joke:why:(?P<joke>.+)"):
    def __init__(self, joke: str) -> None:
        super().__init__(ui.Button(custom_id=f"joke:why:{joke}", label="Why?"))
        self.joke = joke

    async def act(self, interaction: Interaction) -> None:
        asker = visit(interaction)
        jokes = interaction.client.app.service(Jokes)
        told = await jokes.explain(asker.member, self.joke, asker.place)
        guess = signed(round(told.predicted))
        await interaction.response.send_message(
            f"My guess for you is **{guess}**: {plain(told.why, 500)}.", ephemeral=True
        )
