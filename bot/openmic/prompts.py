"""Choosing a prompt that a server has not had, and setting every line in the same style."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from bot.app import App
from bot.errors import Refusal
from bot.openmic import store
from bot.openmic.rounds import Kind, Prompt
from bot.screening import one_line
from bot.tiers import Place
from models.jokes.form import split_punchline

DATA = Path(__file__).parent / "data"
SETUPS = DATA / "setups.txt"  # set-up | punchline
RIDDLES = DATA / "riddles.txt"  # the catalogue's jokes whose question has many good answers
RECENT_HEADLINES = 300


async def choose(app: App, place: Place, kind: Kind | None) -> Prompt:
    """With no kind, jokes and headlines take turns."""
    assert place.guild
    past = await store.past_prompts(app.db, place.guild)
    if kind is None:
        last = next((kind for kind, _ in reversed(past) if kind != Kind.OWN), None)
        headlines = "headline" not in app.settings.of(place.guild).disabled
        kind = Kind.HEADLINE if last == Kind.JOKE and headlines else Kind.JOKE
    used = [key for its_kind, key in past if its_kind == kind]
    return await (_headline if kind is Kind.HEADLINE else _joke)(app, place, used)


async def _headline(app: App, place: Place, used: list[int]) -> Prompt:
    try:
        found = await app.headlines.prompt(place.guild, avoid=used)
    except Refusal:  # the server has had every plot
        found = await app.headlines.prompt(place.guild, avoid=used[-RECENT_HEADLINES:])
    return Prompt(Kind.HEADLINE, found.lead, found.key, styled(Kind.HEADLINE, found.ending))


async def _joke(app: App, place: Place, used: list[int]) -> Prompt:
    """A new one or, when the server has had them all, the one that it had longest ago."""
    catalogue = await app.fitted_jokes.get()
    allowed = catalogue.fitting(place, app.settings.of(place.guild).subjects_off)
    riddles = (
        split_punchline(catalogue.jokes[id].text)
        for id in RIDDLES.read_text(encoding="utf-8").split()
        if (allowed & catalogue.mask([id])).any()
    )
    jokes = [*setups(), *filter(None, riddles)]
    turns = {key: turn for turn, key in enumerate(used)}
    shuffled = (jokes[n] for n in app.rng.permutation(len(jokes)))
    setup, punchline = min(shuffled, key=lambda joke: turns.get(_key(joke[0]), -1))
    return Prompt(Kind.JOKE, setup, _key(setup), styled(Kind.JOKE, punchline))


def setups() -> Iterator[tuple[str, str]]:
    for line in SETUPS.read_text(encoding="utf-8").splitlines():
        setup, punchline = line.split(" | ")
        yield setup, punchline


def _key(setup: str) -> int:
    return zlib.crc32(setup.encode())


def styled(kind: Kind, typed: str) -> str:
    """So that capitals and full stops do not give away which line is the bot's, or whose."""
    text = re.sub(r'^["“]([^"“”]*)["”]$', r"\1", one_line(typed)).lstrip(". …")
    if kind is Kind.HEADLINE:
        return re.sub(r"(?i)^and\s+", "", text).rstrip(".! ").upper()
    text = re.sub(r"(?<!\.)\.$", "", text)
    return text if kind is Kind.OWN else text[:1].upper() + text[1:]
