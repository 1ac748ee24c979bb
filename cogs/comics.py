"""/xkcd, /xkcd-map, the "Relevant xkcd" menu, and the check for new comics.

"Next match" carries the numbers of the matches to come, so nothing that was typed is kept.
"""

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import discord
from cachetools import LRUCache
from discord import app_commands, ui

from bot.client import Interaction, TightFive
from bot.comics.service import HIDDEN_MATCH, MAX_QUERY, Hit, topics
from bot.comics.site import REST_SECONDS
from bot.errors import Refusal
from cogs.ui.checks import asker_of, require_allowed
from cogs.ui.cog import Cog
from cogs.ui.controls import Control, controls
from cogs.ui.options import MAX_CHOICES, Suggested, containing
from cogs.ui.text import COLOUR, plain

_NOT_PROSE = re.compile(r"<(?:[@#][!&]?|a?:\w+:)\d+>|https?://\S+")  # mentions, custom emoji, links

MATCHES = 12  # as many as fit in a custom id

CREDIT = "xkcd by Randall Munroe, CC BY-NC 2.5 · topics after explainxkcd"


async def suggest_comics(interaction: Interaction, typed: str) -> dict[str, str]:
    place = asker_of(interaction).place
    comics = await interaction.client.app.comics.suggest(typed, place, MAX_CHOICES)
    words = {word: word for word in ("latest", "random") if word.startswith(typed.lower())}
    return words | {f"{comic.num}: {comic.title}": str(comic.num) for comic in comics}


async def suggest_topics(interaction: Interaction, typed: str) -> dict[str, str]:
    return containing(typed, {name: name for name in topics(asker_of(interaction).place)})


Query = app_commands.Transform[str, Suggested(suggest_comics, max_length=MAX_QUERY)]
Topic = app_commands.Transform[str, Suggested(suggest_topics)]


class ComicsCog(Cog):
    async def cog_load(self) -> None:
        # The comic in each message, so that a late alt text cannot bring back the one before.
        self.on_show = LRUCache[int | None, int](5000)
        await self.app.fitted_comics.open()
        self.every(min(REST_SECONDS, self.app.config.xkcd_check_hours * 3600), self.catch_up)

    async def catch_up(self) -> None:
        embedding, index = self.app.embedding, self.app.fitted_comics
        if not embedding.problem:
            await embedding.load()  # first, because new comics are screened better with it
        if self.app.leads:
            await index.refresh()
            await self.app.xkcd.check()
            await index.refresh()

    @app_commands.command()
    @app_commands.describe(
        query="A description, a line, a title, a number, latest or random",
        topic="Only comics about this",
        private="Show it to you alone",
    )
    async def xkcd(
        self,
        interaction: Interaction,
        query: Query | None = None,
        topic: Topic | None = None,
        private: bool = False,
    ) -> None:
        """The relevant xkcd"""
        asker = require_allowed(interaction, "xkcd", private=private)
        found = await self.app.comics.find(query or "", asker.place, MATCHES, topic)
        note = "" if found.withheld == HIDDEN_MATCH else found.withheld  # the card says that itself
        await show(interaction, found.hits, private=asker.private, note=note)

    @app_commands.command(name="xkcd-map")
    @app_commands.describe(
        query="A comic or a description to mark on it",
        colour="By cluster, unless you choose date",
        private="Show it to you alone",
    )
    async def xkcd_map(
        self,
        interaction: Interaction,
        query: Query | None = None,
        colour: Literal["cluster", "date"] = "cluster",
        private: bool = False,
    ) -> None:
        """A map of every xkcd, with similar comics close together"""
        asker = require_allowed(interaction, "xkcd", private=private)
        maps = self.app.comic_maps
        marks = await maps.locate(query, asker.place)
        await interaction.response.defer(ephemeral=asker.private)
        drawn = await maps.draw(asker.place, marks, by_date=colour == "date")
        file = discord.File(io.BytesIO(drawn.png), "xkcd-map.png", description=drawn.description)
        await interaction.edit_original_response(content=plain(drawn.caption), attachments=[file])


@app_commands.context_menu(name="Relevant xkcd")
async def relevant(interaction: Interaction, message: discord.Message) -> None:
    asker = require_allowed(interaction, "xkcd")
    if not (text := _text_of(message)):
        raise Refusal("That message has no words to go on.")
    comics = interaction.client.app.comics
    found = await comics.search(text[:MAX_QUERY], asker.place, MATCHES)
    note = f"Relevant to [this message]({message.jump_url})."
    await show(interaction, found.hits, private=asker.private, note=note)


def _text_of(message: discord.Message) -> str:
    """What a message says, with its embeds and whatever it forwards."""
    parts: list[str | None] = []
    sources: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    for source in sources:
        parts.append(source.content)
        parts += [text for embed in source.embeds for text in (embed.title, embed.description)]
    return _NOT_PROSE.sub(" ", " ".join(filter(None, parts))).strip()


async def show(
    interaction: Interaction,
    hits: Sequence[Hit],
    *,
    private: bool = False,
    in_place: bool = False,
    note: str = "",
) -> None:
    """Reply with the first hit at once, and add its alt text when xkcd has answered."""
    app, hit, num = interaction.client.app, hits[0], hits[0].comic.num
    alt = await app.comics.stored_alt(hit)
    embed, view = comic_embed(hit, alt, note), comic_controls(hits)
    on_show = ComicsCog.of(interaction.client).on_show
    message: int | None
    if in_place and interaction.message:
        message = interaction.message.id
        on_show[message] = num
        await interaction.response.edit_message(embed=embed, view=view)
    else:
        sent = await interaction.response.send_message(embed=embed, view=view, ephemeral=private)
        message = sent.message_id
        on_show[message] = num
    if alt is None and hit.alt_allowed:
        alt = await app.xkcd.alt(num)
        if alt and on_show.get(message) == num:
            with suppress(discord.NotFound):  # deleted meanwhile
                await interaction.edit_original_response(embed=comic_embed(hit, alt, note))


def comic_controls(hits: Sequence[Hit]) -> ui.View:
    """For a message that shows the first of these."""
    queue = ",".join(
        f"{hit.comic.num}{'!' if hit.substitute else '?' * hit.weak}" for hit in hits[1:MATCHES]
    )
    return controls(*([Next(queue)] if queue else []), Similar(str(hits[0].comic.num)))


class Next(Control[ui.Button[ui.View]], template=r"xkcd:next:(?P<queue>\d+[?!]?(?:,\d+[?!]?)*)"):
    """In the queue, "?" marks a weak match and "!" a substitute."""

    def __init__(self, queue: str) -> None:
        super().__init__(
            ui.Button(
                custom_id=f"xkcd:next:{queue}",
                label="Next match",
                style=discord.ButtonStyle.primary,
            )
        )
        self.queue = {int(one.rstrip("?!")): one[-1] for one in queue.split(",")}

    async def act(self, interaction: Interaction) -> None:
        comics = interaction.client.app.comics
        hits = await comics.still_shown(self.queue, asker_of(interaction).place)
        if not hits:
            raise Refusal("There are no more matches that may be shown here.")
        # Whoever asked turns the page. Anyone else reads on in private.
        origin = interaction.message.interaction_metadata if interaction.message else None
        asked = origin is not None and origin.user.id == interaction.user.id
        marked = [(hit, self.queue[hit.comic.num]) for hit in hits]
        hits = [replace(hit, weak=mark == "?", substitute=mark == "!") for hit, mark in marked]
        await show(interaction, hits, private=True, in_place=asked)


class Similar(
    Control[ui.Button[ui.View]], template=r"xkcd:similar:(?P<num>\d+)", shows="xkcd:{num}"
):
    def __init__(self, num: str) -> None:
        super().__init__(ui.Button(custom_id=f"xkcd:similar:{num}", label="Similar"))
        self.num = int(num)

    async def act(self, interaction: Interaction) -> None:
        place = require_allowed(interaction, "xkcd", private=True).place
        hits = await interaction.client.app.comics.similar(self.num, place, MATCHES)
        await show(interaction, hits, private=True, note=f"Similar to xkcd {self.num}.")


def comic_embed(hit: Hit, alt: str | None = None, note: str = "") -> discord.Embed:
    """`alt` is left out, whatever is passed, where the place may not show it."""
    comic, lines = hit.comic, [note] if note else []
    if hit.weak and not hit.substitute:
        lines.append("*Only a weak match.*")
    if comic.interactive or not comic.image:
        lines.append("This one is interactive: open it on xkcd to see it all.")
    if not hit.alt_allowed:
        lines.append("-# The alt text is outside the content setting here.")
    elif alt:
        lines.append(f"||{plain(' '.join(alt.split()), 3000)}||")
    facts = [
        f"{comic.date.day} {comic.date:%B %Y}",
        ", ".join(hit.topics),
        f"[xkcd]({comic.url})",
        comic.large_url and f"[large version]({comic.large_url})",
        f"[explain xkcd]({comic.explanation_url})",
    ]
    lines.append(f"-# {' · '.join(filter(None, facts))}")
    embed = discord.Embed(
        title=plain(f"{comic.num}: {comic.title}", 256),
        url=comic.url,
        description="\n".join(lines),
        colour=COLOUR,
    )
    if hit.substitute:
        embed.set_author(name=HIDDEN_MATCH)  # above the title
    return embed.set_image(url=comic.image_url).set_footer(text=CREDIT)


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Next, Similar)
    bot.tree.add_command(relevant)
    await bot.add_cog(ComicsCog(bot))
