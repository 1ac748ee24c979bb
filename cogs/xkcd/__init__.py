"""/xkcd, /xkcd-map, the "Relevant xkcd" menu, and the check for new comics."""

import io
import re
from typing import Literal

import discord
from discord import app_commands

from bot.client import Interaction, TightFive
from bot.errors import Refusal
from bot.services.embedding import RETRY_SECONDS, Embedding
from bot.services.xkcd import MAX_QUERY, Comics, topics
from bot.services.xkcd_library import Library
from bot.services.xkcd_map import Maps
from bot.services.xkcd_site import REST_SECONDS, Site
from cogs.kit.cog import Cog
from cogs.kit.door import admit, visit
from cogs.kit.text import clip, plain
from cogs.xkcd.showing import MATCHES, Next, Similar, show

Query = app_commands.Range[str, 1, MAX_QUERY]

_NOT_PROSE = re.compile(r"<(?:[@#][!&]?|a?:\w+:)\d+>|https?://\S+")  # mentions, custom emoji, links


class XkcdCog(Cog):
    async def cog_load(self) -> None:
        await self.app.service(Library).open()
        self.every(RETRY_SECONDS, self.app.service(Embedding).load)
        self.every(min(REST_SECONDS, self.app.config.xkcd_check_hours * 3600), self.catch_up)

    async def catch_up(self) -> None:
        embedding, library = self.app.service(Embedding), self.app.service(Library)
        if not embedding.problem:
            await embedding.load()  # first, because new comics are screened better with it
        await library.refresh()
        await self.app.service(Site).check()
        await library.refresh()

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
        topic: str | None = None,
        private: bool = False,
    ) -> None:
        """The relevant xkcd"""
        asker = admit(interaction, "xkcd")
        found = await self.app.service(Comics).find(query or "", asker.place, MATCHES, topic)
        note = f"*{found.withheld}*" if found.withheld else ""
        await show(interaction, found.hits, private=private or asker.private, note=note)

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
        asker = admit(interaction, "xkcd")
        maps = self.app.service(Maps)
        marks = await maps.locate(query, asker.place)
        await interaction.response.defer(ephemeral=private or asker.private)
        drawn = await maps.draw(asker.place, marks, by_date=colour == "date")
        file = discord.File(io.BytesIO(drawn.png), "xkcd-map.png", description=drawn.description)
        await interaction.edit_original_response(content=plain(drawn.caption), attachments=[file])

    @xkcd.autocomplete("query")
    @xkcd_map.autocomplete("query")
    async def titles(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        comics = await self.app.service(Comics).suggest(typed, visit(interaction).place, 22)
        offers = {word: word for word in ("latest", "random") if word.startswith(typed.lower())}
        offers |= {f"{comic.num}: {comic.title}": str(comic.num) for comic in comics}
        return [app_commands.Choice(name=clip(name, 100), value=v) for name, v in offers.items()]

    @xkcd.autocomplete("topic")
    async def topics(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        names = [name for name in topics(visit(interaction).place) if typed.strip().lower() in name]
        return [app_commands.Choice(name=name, value=name) for name in names[:25]]


@app_commands.context_menu(name="Relevant xkcd")
async def relevant(interaction: Interaction, message: discord.Message) -> None:
    asker = admit(interaction, "xkcd")
    if not (text := _text_of(message)):
        raise Refusal("That message has no words to go on.")
    comics = interaction.client.app.service(Comics)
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


async def setup(bot: TightFive) -> None:
    bot.add_dynamic_items(Next, Similar)
    bot.tree.add_command(relevant)
    await bot.add_cog(XkcdCog(bot))
