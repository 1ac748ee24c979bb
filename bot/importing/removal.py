"""Taking back whatever was imported. Members' ratings stay."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from bot.app import App
from bot.errors import Refusal
from bot.headlines.reader import read_headlines
from bot.importing.files import File, unpack
from bot.importing.report import Imported, Request
from bot.jokes import store as joke_store
from bot.jokes.catalogue import OWN
from bot.jokes.collections import digest
from bot.jokes.importer import JokeImport
from bot.jokes.reader import read_jokes
from bot.ratings.history import Histories
from bot.specials import store as special_store
from bot.specials.importer import validate
from bot.specials.reader import read_specials

ALL_HEADLINES = "headlines"


class Removal(NamedTuple):
    jokes: list[str]
    ratings: list[str]
    specials: list[str]
    headlines: int


async def remove(app: App, names: list[str], request: Request) -> Removal:
    """A name is an id, a name from `data status`, a pattern for either, or a file."""
    change = await asyncio.to_thread(JokeImport, app.home)
    jokes = [
        id for id in change.stored if (j := change.catalogue.get(id)) and j.text and not j.guild
    ]
    own = {id: digest(change.stored[id].text) for id in jokes if id.startswith(OWN)}
    sets = Histories(app.home).names()
    specials = list(await special_store.digests(app.db))
    held = [*jokes, *sets, *specials] + [ALL_HEADLINES] * bool(await app.headlines.imported_lines())
    named, lines = set(), []
    for name in names:
        if Path(name).is_file():
            told, listed = await _in_file(app, Path(name), request, specials)
            found = [id for id in (*own, *specials) if own.get(id, id) in told]
        else:
            patterns, listed = (name.lower(), f"{name.lower()}:*"), []
            found = [id for id in held if any(fnmatchcase(id, pattern) for pattern in patterns)]
        if not found and not listed:
            raise Refusal(
                f"{name} matches none of your imports, so nothing was removed. Name an id such as"
                " own:pun-1, a name from `data status`, or a file of jokes, headlines or specials."
            )
        named.update(found)
        lines += listed
    jokes, sets, specials = ([id for id in ids if id in named] for ids in (jokes, sets, specials))
    change.remove(jokes)
    await joke_store.save(app.db, await asyncio.to_thread(change.finish), own.keys() & named)
    for name in sets:
        Histories(app.home).delete(name)
    for id in specials:
        await app.specials.remove(id)
    texts = None if ALL_HEADLINES in named else lines
    headlines = 0 if texts == [] else await app.headlines.remove_lines(texts)
    return Removal(jokes, sets, specials, headlines)


async def _in_file(
    app: App, path: Path, request: Request, specials: list[str]
) -> tuple[set[str], list[str]]:
    """The digests of a file's jokes or its specials' ids, and its lines if any is a headline."""
    told, lines, refusals = set[str](), [], []
    for file in unpack(File.read(path)):
        file, report = replace(file, encoding=request.encoding), Imported(file.name, "")
        with suppress(Refusal):
            found = validate(read_specials(file, report), report) if specials else []
            told |= {one.id for one in found} & set(specials)
        if file.suffix in (".srt", ".vtt"):
            continue
        try:
            told |= {digest(entry.text) for entry in read_jokes(file, request, report)}
        except Refusal as refusal:
            refusals.append(refusal)
        with suppress(Refusal):
            if await app.headlines.imported_lines():
                lines += read_headlines(file, request, report)
    stored = lines and (await app.headlines.import_lines(str(path), lines, dry_run=True)).unchanged
    if refusals and not (told or stored):
        raise refusals[0]
    return told, [text for _, text in lines] if stored else []
