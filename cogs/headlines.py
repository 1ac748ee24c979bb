"""/headline."""

import io
import re
from typing import NamedTuple

import discord
from discord import app_commands, ui

from bot.client import Interaction, TightFive
from bot.headlines.service import ASKER, MAX_ABOUT, ME, HeadlineRequest, Story, Tally
from bot.headlines.stylebook import is_clean
from cogs.ui.checks import asker_of, member_of, require_allowed, require_server
from cogs.ui.cog import Cog
from cogs.ui.controls import Control, controls, respond
from cogs.ui.items import custom_ids
from cogs.ui.options import Suggested, containing
from cogs.ui.text import COLOUR, name_of, plain
from models.headlines.drafts import Style

CARD = "headline.png"
REFIT_SECONDS = 600

# `starring` is `ME`, one of the cast, or a friend's id after an @.
_ANOTHER = re.compile(
    r"headline:another:(?P<style>\w+):(?P<form>\w+):(?P<starring>[^:]*):(?P<about>.*)"
)


async def stars(interaction: Interaction, typed: str) -> dict[str, str]:
    cast = {f"{one.name} ({one.role})": one.name for one in interaction.client.app.headlines.cast()}
    return containing(typed, {"Me": ME, **cast})


class HeadlineCog(Cog):
    async def cog_load(self) -> None:
        if self.app.config.download:  # so that the first fit is not queued behind the imports
            self.every(REFIT_SECONDS, self.app.fitted_headlines.refresh, leader=True)

    @app_commands.command()
    @app_commands.describe(
        about="A word or a topic, such as beef, hair, money or waffles",
        starring="One of the fictional cast, or me",
        friend="Star a member who has agreed to it",
        style="Classic gossip (the default), or something more absurd",
        card="Print it as a tabloid front page",
        friends_can_star_me="Let others in this server star you in headlines, or take that back",
    )
    @app_commands.choices(
        style=[
            app_commands.Choice(name="classic", value=Style.TRIGRAM.value),
            app_commands.Choice(name="absurd", value=Style.GRAMMAR.value),
        ]
    )
    async def headline(
        self,
        interaction: Interaction,
        about: app_commands.Range[str, 1, MAX_ABOUT] = "",
        starring: app_commands.Transform[str, Suggested(stars)] = "",
        friend: discord.User | None = None,
        style: str = Style.TRIGRAM.value,
        card: bool = False,
        friends_can_star_me: bool | None = None,
    ) -> None:
        """A parody gossip headline about people who do not exist"""
        if friends_can_star_me is None:
            await post(interaction, Options(style, card, starring, about), friend)
        else:
            await interaction.response.defer(ephemeral=True, thinking=True)
            await set_consent(interaction, allowed=friends_can_star_me)


def shown_name(name: str) -> str:
    return name_of(name if is_clean(name) else "")


def headline_text(text: str, name: str = "") -> str:
    """A headline as Discord markdown. `name` is that of the member who stars, as they typed it."""
    return plain(text).replace(ASKER, shown_name(name))


def headline_embed(
    story: Story, name: str = "", *, missed: bool = False, card: bool = False
) -> discord.Embed:
    """`missed` says that the subject asked for is unknown, without repeating it."""
    note = "\n\n-# I know no gossip about that, so this is other news." if missed else ""
    embed = discord.Embed(description=f"**{headline_text(story.text, name)}**{note}", colour=COLOUR)
    if card:
        embed.set_image(url=f"attachment://{CARD}")
    return embed.set_footer(text="Parody · none of this happened, and the celebrities are made up")


class Options(NamedTuple):
    """The command's options, which "Another" repeats."""

    style: str = Style.TRIGRAM
    card: bool = False
    starring: str = ""
    about: str = ""


async def post(
    interaction: Interaction, options: Options, friend: discord.abc.User | str | None = None
) -> None:
    """A friend is given by their id where Discord has not sent their name."""
    app, asker = interaction.client.app, require_allowed(interaction, "headline")
    headlines, guild = app.headlines, asker.place.guild
    request = HeadlineRequest(
        options.about,
        options.starring,
        asker.member,
        Style(options.style),
        guild=guild,
        friend=friend if friend is None or isinstance(friend, str) else member_of(friend.id),
    )
    star = await headlines.star_of(request)
    if options.card or not await app.fitted_headlines.is_ready():
        await interaction.response.defer(ephemeral=asker.private, thinking=True)
    story = await headlines.write(request)
    user = friend if story.by_friend and friend else interaction.user
    names = (
        [await app.names.of(guild, user)]
        if isinstance(user, str)
        else [user.display_name, user.name]
    )
    # What was typed goes no further: the button holds our own words for it.
    starring = f"@{story.member}" if story.by_friend else ME if story.member else star and star.name
    view = headline_controls(
        story.id, options._replace(starring=starring or "", about=story.about or "")
    )
    card = options.card and (not guild or interaction.app_permissions.attach_files)
    files = []
    if card:
        png = io.BytesIO(await headlines.card(story, *names))
        files.append(discord.File(png, CARD, description="The headline as a tabloid front page"))
    embed = headline_embed(
        story, names[0], missed=bool(options.about and not story.about), card=card
    )
    saving = headlines.save(story)  # queued now, so that a vote cannot overtake it
    try:
        await respond(interaction, embed, view, files, private=asker.private)
    finally:
        await saving
    if guild and story.member:
        await app.names.remember(guild, story.member, names[0])


def headline_controls(
    id: int | None, options: Options | None = None, tally: Tally | None = None
) -> ui.View:
    """`id` is the story's; without one there is no voting."""
    (style, card, starring, about), (up, down) = options or Options(), tally or (0, 0)
    another = Another(style, "card" if card else "text", starring, about)
    if not id:
        return controls(another)
    consent = [Consent("ask")] if starring == ME or starring.startswith("@") else []
    return controls(Vote(str(id), "up", up), Vote(str(id), "down", down), another, *consent)


class Another(Control[ui.Button[ui.View]], template=_ANOTHER):
    def __init__(self, style: str, form: str, starring: str, about: str) -> None:
        super().__init__(
            ui.Button(
                custom_id=f"headline:another:{style}:{form}:{starring}:{about}",
                label="Another",
                style=discord.ButtonStyle.primary,
            )
        )
        self.options = Options(style, form == "card", starring, about)

    async def act(self, interaction: Interaction) -> None:
        starring, _, friend = self.options.starring.partition("@")
        await post(interaction, self.options._replace(starring=starring), friend or None)


class Vote(
    Control[ui.Button[ui.View]],
    template=r"headline:vote:(?P<id>\d+):(?P<way>up|down)",
    shows="headline:{id}",
):
    def __init__(self, id: str, way: str, count: int = 0) -> None:
        emoji, word = ("😂", "Funny") if way == "up" else ("🥱", "Weak")
        label = f"{word} · {count}" if count else word
        super().__init__(ui.Button(custom_id=f"headline:vote:{id}:{way}", emoji=emoji, label=label))
        self.headline, self.funny = int(id), way == "up"

    async def act(self, interaction: Interaction) -> None:
        headlines, voter = interaction.client.app.headlines, asker_of(interaction)
        await interaction.response.defer()
        tally = await headlines.vote(
            self.headline, voter.place.guild or 0, voter.member, funny=self.funny
        )
        assert interaction.message
        view = headline_controls(self.headline, _options_on(interaction.message), tally)
        await interaction.edit_original_response(view=view)


def _options_on(message: discord.Message) -> Options | None:
    """The options that a message's "Another" button holds."""
    for custom_id in custom_ids(message):
        if match := _ANOTHER.fullmatch(custom_id):
            return Another(**match.groupdict()).options
    return None


class Consent(Control[ui.Button[ui.View]], template=r"headline:consent:(?P<step>ask|allow|stop)"):
    def __init__(self, step: str) -> None:
        labels = {"ask": "Who can star me?", "allow": "Let friends star me", "stop": "Take it back"}
        super().__init__(ui.Button(custom_id=f"headline:consent:{step}", label=labels[step]))
        self.step = step

    async def act(self, interaction: Interaction) -> None:
        if self.step == "ask":
            guild, member = require_server(interaction).id, member_of(interaction.user.id)
            allowed = await interaction.client.app.headlines.allows_friends(guild, member)
            text, view = _consent_panel(allowed=allowed)
            await interaction.response.send_message(text, view=view, ephemeral=True)
        else:
            await interaction.response.defer()
            await set_consent(interaction, allowed=self.step == "allow")


async def set_consent(interaction: Interaction, *, allowed: bool) -> None:
    """No setting holds this back, so that consent can always be withdrawn."""
    guild, member = require_server(interaction).id, member_of(interaction.user.id)
    await interaction.client.app.headlines.allow_friends(guild, member, allowed=allowed)
    text, view = _consent_panel(allowed=allowed)
    await interaction.edit_original_response(content=text, view=view)


def _consent_panel(*, allowed: bool) -> tuple[str, ui.View]:
    if allowed:
        text = (
            "Anyone in this server can star you in a headline, with `/headline friend:`."
            " It never pings you. If you take this back, their headlines of you leave /top."
        )
        return text, controls(Consent("stop"))
    return "Only you can star yourself in a headline in this server.", controls(Consent("allow"))


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Another, Vote, Consent)
    await bot.add_cog(HeadlineCog(bot))
