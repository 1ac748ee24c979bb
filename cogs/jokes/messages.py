"""A joke's message: sending one, and the buttons that lead to the next."""

import re
from functools import lru_cache
from typing import NamedTuple

import discord
from discord import ui

from bot.client import Interaction, TightFive
from bot.errors import Refusal
from bot.jokes.about import About
from bot.jokes.catalogue import Joke
from bot.jokes.service import Post, Told
from bot.ratings.scale import FACE_SCORES, Scale, signed
from bot.servers.settings import Feature
from cogs.jokes.embeds import favourites_embed, joke_embed
from cogs.jokes.likes import Why
from cogs.jokes.rating import OpenMenu, save
from cogs.ratings.reactions import RatingCog
from cogs.ui.checks import Asker, asker_of, require_allowed
from cogs.ui.controls import Control, controls
from cogs.ui.errors import send_ephemeral
from cogs.ui.items import custom_ids
from cogs.ui.text import name_of, plain

# Whom a joke was meant for. One that was `POSTED` for the channel's sake is never replaced.
PUBLIC, PRIVATE, POSTED = "public", "private", "posted"
REPEAT = "New from this server. The channel has had it, so this is just for you."

# Older messages have a category, a taste or both, with a bar between them.
_ANOTHER = re.compile(r"joke:another:(?P<audience>\w+):\|?(?P<about>[^|]*).*")


class Request(NamedTuple):
    """What a message's "Another" asks for."""

    audience: str = POSTED
    about: str = ""  # the key of an `About`


@lru_cache(maxsize=512)
def joke_controls(
    joke: str, request: Request | None = None, *, faces: Scale | None = None, share: bool = False
) -> ui.View:
    """With `faces`, a row of buttons takes the place of reactions."""
    scores = zip(FACE_SCORES, faces.faces, strict=True) if faces else ()
    row = [Face(str(score), joke, face) for score, face in scores]
    buttons = Another(*request or Request()), Why(joke), OpenMenu(joke)
    return controls(*row, *buttons, *[Share(joke)] if share else [])


async def tell(interaction: Interaction, asker: Asker, about: About | None, audience: str) -> None:
    """Answer with the member's next joke, or tell them that there is none."""
    jokes = interaction.client.app.jokes
    if not (told := await jokes.tell(asker.member, asker.place, topic=about and about.topic)):
        if interaction.response.is_done():
            raise Refusal(_seen_all(about))
        embed = favourites_embed(await jokes.favourites(asker.member, asker.place))
        await interaction.response.send_message(_seen_all(about), embed=embed, ephemeral=True)
    elif told[0].repeat and not asker.private:
        await _send_told(interaction, asker, told[0], about, audience, False, REPEAT)
    else:
        await _send_told(interaction, asker, told[0], about, audience, not asker.private)


async def show_joke(interaction: Interaction, id: str, about: str = "") -> None:
    """Answer privately with one joke, to rate or share."""
    asker = asker_of(interaction)
    joke = await interaction.client.app.jokes.find(id, asker.place)
    await _send(interaction, asker, joke, Request(PRIVATE, about), public=False)


async def share_joke(interaction: Interaction, id: str) -> None:
    """Answer in the channel with one joke, under the member's name."""
    asker = require_public(interaction, "joke")
    joke = await interaction.client.app.jokes.find(id, asker.place)
    note = f"shared by {name_of(interaction.user)}"
    await _send(interaction, asker, joke, Request(), public=True, note=note)


def require_public(interaction: Interaction, feature: Feature) -> Asker:
    """For sharing, which is refused where any other reply would turn private."""
    if asker_of(interaction).private:
        raise Refusal("A manager has made all my replies private in this server.")
    if (asker := require_allowed(interaction, feature)).private:
        raise Refusal("This channel has had a lot from me just now. Share it in a minute.")
    return asker


async def _send_told(
    interaction: Interaction,
    asker: Asker,
    told: Told,
    about: About | None,
    audience: str,
    public: bool,
    lead: str = "",
) -> None:
    """`lead` and the joke's news are for the member's eyes only."""
    request = Request(audience, about.key_after(told.joke) if about else "")
    aside = None if public else f"{lead} {plain(told.news)}".strip() or None
    await _send(interaction, asker, told.joke, request, public=public, content=aside)
    if public and told.news:
        await send_ephemeral(interaction, plain(told.news))


async def _send(
    interaction: Interaction,
    asker: Asker,
    joke: Joke,
    request: Request,
    *,
    public: bool,
    content: str | None = None,
    note: str = "",
) -> None:
    """As the first answer or, after a defer, in the message that was deferred on."""
    bot, place = interaction.client, asker.place
    jokes, rating = bot.app.jokes, RatingCog.of(bot)
    permissions = None if interaction.context.dm_channel else interaction.app_permissions
    heard = public and _hears_reactions(interaction, asker)
    in_place = interaction.response.type is discord.InteractionResponseType.deferred_message_update
    reacting = (
        heard and not in_place and await rating.faces.reserve(place.channel or 0, permissions)
    )
    faces = None if reacting else bot.app.ratings.scale
    embed = await joke_embed(bot, joke, note)
    view = joke_controls(joke.id, request, faces=faces, share=not public)
    if public:
        jokes.note_posted(place.channel, joke.id)
    with rating.sending.to(place.channel):
        if interaction.response.is_done():
            edited = await interaction.edit_original_response(
                content=content, embed=embed, view=view
            )
            message: int | None = edited.id
        else:
            sent = await interaction.response.send_message(
                content, embed=embed, view=view, ephemeral=not public
            )
            message = sent.message_id
    post = None
    if heard and message and place.channel:
        post = Post(message, place.channel, place.guild, joke.id)
    await jokes.record(asker.member, [joke.id], post)
    if post and reacting:
        await rating.faces.add(bot, post)


def _request_on(message: discord.Message) -> Request:
    matches = map(_ANOTHER.match, custom_ids(message))
    return next((Request(*match.groups()) for match in matches if match), Request())


def _hears_reactions(interaction: Interaction, asker: Asker) -> bool:
    if interaction.context.dm_channel:  # a record of a DM is a record of its member
        return not interaction.client.app.consent.opted_out(asker.member)
    return bool(asker.place.guild) and interaction.app_permissions.view_channel


def _may_replace(interaction: Interaction, rater: Asker, message: discord.Message) -> bool:
    """A public joke that they asked for, unless others have reacted to it or are likely to."""
    asked = message.interaction_metadata
    theirs = asked is not None and asked.user.id == interaction.user.id
    reactable = _hears_reactions(interaction, rater) and interaction.app_permissions.add_reactions
    return theirs and not (
        message.flags.ephemeral or rater.private or reactable or message.reactions
    )


def _seen_all(about: About | None) -> str:
    return "You have seen all my jokes about that." if about else "You have seen all my jokes!"


class Another(Control[ui.Button[ui.View]], template=_ANOTHER):
    def __init__(self, audience: str, about: str) -> None:
        super().__init__(
            ui.Button(
                custom_id=f"joke:another:{audience}:{about}",
                label="Another",
                style=discord.ButtonStyle.primary,
            )
        )
        self.audience, self.about = PRIVATE if audience == PRIVATE else PUBLIC, about

    async def act(self, interaction: Interaction) -> None:
        asker = require_allowed(interaction, "joke", private=self.audience == PRIVATE)
        about = await interaction.client.app.joke_topics.again(self.about, asker.place)
        await tell(interaction, asker, about, self.audience)


class Face(Control[ui.Button[ui.View]], template=r"joke:face:(?P<score>-?\d+):(?P<joke>.+)"):
    """Rates, and gives the next joke: in place on the member's own message, else privately."""

    def __init__(self, score: str, joke: str, face: str | None = None) -> None:
        super().__init__(ui.Button(custom_id=f"joke:face:{score}:{joke}", emoji=face))
        self.score, self.joke = int(score), joke

    async def act(self, interaction: Interaction) -> None:
        app, rater, message = interaction.client.app, asker_of(interaction), interaction.message
        assert message
        app.ratings.require_consent(rater.member)
        audience, key = _request_on(message)
        public = audience == PUBLIC and _may_replace(interaction, rater, message)
        in_place = public or message.flags.ephemeral
        await save(interaction, self.joke, self.score, in_place=in_place)
        saved = f"Saved: **{signed(self.score)}**."
        try:
            asker = require_allowed(interaction, "joke", private=True)  # no new post is made
            about = await app.joke_topics.again(key, asker.place)
            told = await app.jokes.tell(asker.member, asker.place, topic=about and about.topic)
            if not told:
                raise Refusal(_seen_all(about))
        except Refusal as refusal:
            await send_ephemeral(interaction, f"{saved} {plain(str(refusal))}")
            return
        audience = audience if in_place else PRIVATE
        await _send_told(interaction, asker, told[0], about, audience, public, f"{saved} Next:")


class Share(Control[ui.Button[ui.View]], template=r"joke:share:(?P<joke>.+)", shows="{joke}"):
    def __init__(self, joke: str) -> None:
        super().__init__(ui.Button(custom_id=f"joke:share:{joke}", label="Share"))
        self.joke = joke

    async def act(self, interaction: Interaction) -> None:
        await share_joke(interaction, self.joke)


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Another, Face, Share)
