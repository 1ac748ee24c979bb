"""Every command, option, control and form, in the order in which someone would meet them."""

import json
from collections.abc import Callable, Sequence
from itertools import count, cycle
from pathlib import Path
from random import Random

from benchmarks.load.party import MANAGER, OTHER, Party, Turn, Turns, offering
from bot.comics.bundle import nicknames
from bot.comics.service import topics
from bot.specials.bundle import genre_names
from bot.tiers import Place
from tests.standin.world import Channel, User

ROOT = Path(__file__).parents[2]
WRITERS = 5  # in an open mic round

_random = Random(0)


def _column(path: str, column: int) -> list[str]:
    lines = (ROOT / path).read_text("utf-8").splitlines()[1:]
    return [line.split("\t")[column] for line in lines if line and not line.startswith("#")]


def _in_turn(texts: Sequence[str]) -> Callable[[Turn], str]:
    shuffled = cycle(_random.sample(texts, len(texts)))
    return lambda _: next(shuffled)


_STARTERS = (ROOT / "bot/jokes/data/starter.jsonl").read_text("utf-8").splitlines()
_WORDS = [word for line in _STARTERS for word in json.loads(line)["text"].split() if word.isalpha()]

description = _in_turn(_column("benchmarks/xkcd_dev.tsv", 2))
nickname = _in_turn([name for names in nicknames().values() for name in names])
comic_topic = _in_turn(topics(Place()))
mood = _in_turn(_column("benchmarks/special_requests.tsv", 0))
genre = _in_turn(list(genre_names()))
subject = _in_turn(_column("benchmarks/cases/joke_topics.tsv", 0))
kind = _in_turn(["cats", "puns", "dogs", "food", "knock knock", "computers", "doctors", "school"])
city = _in_turn(["Lisbon", "Tokyo", "Chicago", "Nairobi", "Sydney", "CET", "UTC+2", "India"])
_numbers = count(1)


def line(_: Turn) -> str:
    """One that nobody has written before."""
    return " ".join(_random.choices(_WORDS, k=12))


def long_mood(one: Turn) -> str:
    return f"{mood(one)} And maybe something on {_random.choice(_WORDS)}."


def comic(_: Turn) -> str:
    return f"xkcd:{next(_numbers) % 400 + 1}"


def here(one: Turn) -> Channel:
    return one.channel


async def jokes(party: Party) -> None:
    public = await party.command("joke")
    await party.press("joke:another", public)
    await party.press("joke:rate", await party.press("joke:menu", public))
    why = await party.press("joke:why", public)
    await party.press("likes:never", why)
    await party.press("likes:drop", await party.press("likes:more", why))
    private = await party.command("joke", about=subject, private=True)
    await party.press("joke:face", private)
    await party.press("joke:share", private)
    await party.complete("joke", "about", subject)
    await party.on_message("Relevant joke", party.say(description))


async def favourites(party: Party) -> None:
    await party.command("likes", like=kind, never="politics")
    await party.complete("likes", "like", kind)
    await party.complete("likes", "never", kind)
    page = await party.command("favorites", page=1)
    await party.press("favorites:turn", page)
    opened = await party.press("favorites:open", page)
    await party.press("favorites:set", opened)
    await party.press("favorites:drop", opened)
    await party.press("top:read", await party.command("top"))
    await party.command("top", period="week", word=subject)


async def tastes(party: Party) -> None:
    card = await party.command("taste")
    await party.press("taste:try", card)
    await party.press("taste:share", card)
    await party.command("taste", server=True, share=True)


async def comics(party: Party) -> None:
    found = await party.command("xkcd", query=description)
    await party.press("xkcd:next", found)
    await party.press("xkcd:similar", found)
    await party.command("xkcd")
    await party.command("xkcd", query=description, topic=comic_topic, private=True)
    await party.complete("xkcd", "query", nickname)
    await party.complete("xkcd", "topic", comic_topic)
    await party.on_message("Relevant xkcd", party.say(description), "on a line")
    await party.on_message("Relevant xkcd", await party.command("joke", private=True), "on a joke")


async def maps(party: Party) -> None:
    await party.command("xkcd-map")
    await party.command("xkcd-map", query=description)
    await party.command("xkcd-map", query=nickname, colour="date", private=True)
    await party.complete("xkcd-map", "query", nickname)


async def specials(party: Party) -> None:
    await party.command("special")
    await party.command("special", genre=genre, include_seen=True)
    found = await party.command("special", description=long_mood)
    for control in "page", "flip", "genre", "like", "seen", "share":
        await party.press(f"special:{control}", found)


async def headlines(party: Party) -> None:
    story = await party.command("headline")
    await party.press("headline:another", story)
    await party.press("headline:vote", story)
    starring = await party.command("headline", about=subject, starring="me", style="grammar")
    await party.press("headline:consent", await party.press("headline:consent", starring))
    await party.command("headline", friends_can_star_me=True, by=OTHER)
    await party.command("headline", friend=lambda one: User(one.member + OTHER))
    await party.command("headline", card=True)
    await party.complete("headline", "starring", line)


async def privacy(party: Party) -> None:
    panel = await party.command("privacy")
    await party.press("privacy:export", panel)
    asked = await party.press("privacy:ask_delete", panel)
    await party.press("privacy:cancel", asked)
    await party.press("privacy:delete", asked)
    gone = await party.press("privacy:opt_out", await party.press("privacy:ask_opt_out", panel))
    await party.press("privacy:opt_in", gone)


async def open_mic(party: Party) -> None:
    async def moderate(words: str) -> Turns:
        return await party.press("openmic:moderate", await party.posted(words), by=MANAGER)

    async def inspect(panel: Turns) -> Turns:
        return await party.press("openmic:inspect", panel, by=MANAGER)

    writing = await party.command("openmic", kind="joke", length="all day", by=MANAGER)
    for writer in range(WRITERS):
        form = await party.press("openmic:write", writing, by=writer * OTHER)
        await party.submit(form, line=line)
    panel = await moderate("Writing closes")
    await party.press("openmic:page", list(map(_with_pages, panel)), by=MANAGER)
    await party.press("openmic:advance", panel, by=MANAGER)
    for voter in range(2):
        ballot = await party.press(
            "openmic:vote", await party.posted("Voting closes"), by=voter * OTHER
        )
        for nth in 2, 0:
            ballot = await party.press("openmic:score", ballot, by=voter * OTHER, nth=nth)
    reported = await party.press("openmic:report", ballot, by=MANAGER)
    await party.press("openmic:dismiss", reported, by=MANAGER)
    await party.press("openmic:remove", await inspect(panel), by=MANAGER, nth=-1)
    await party.press("openmic:unbar", panel := await moderate("Voting closes"), by=MANAGER)
    await party.press("openmic:advance", panel, by=MANAGER)
    await party.press("openmic:mine", result := await party.posted("the result"))
    await party.press("openmic:again", result, by=MANAGER)
    await party.press("openmic:cancel", await moderate("Writing closes"), by=MANAGER)
    await party.command("openmic", prompt=line, by=MANAGER)
    await party.command("openmic", daily="18:00", zone=city, by=MANAGER)
    await party.complete("openmic", "zone", city)
    await party.press("settings:setup:review", await _page(party, "setup"), by=MANAGER)
    await party.press("openmic:keep", result, by=MANAGER)


async def reports(party: Party) -> None:
    async def reported(by: int) -> Turns:
        joke = await party.command("joke", by=by)
        return await party.submit(await party.on_message("Report", joke, by=by), reason=line)

    await reported(OTHER)
    waiting = await party.command("review", by=MANAGER)
    card = await party.press("settings:review:decide", waiting, by=MANAGER)
    await party.press("report:dismiss", card, by=MANAGER)
    await party.press("report:delete", card := await reported(MANAGER), by=MANAGER)
    await party.press("report:TIER", card, by=MANAGER)
    await party.press(
        "report:undo", await party.press("report:never", card, by=MANAGER), by=MANAGER
    )
    items = await party.command("settings item", name=comic, tier="blocked", by=MANAGER)
    await party.press("settings:items:undo", items, by=MANAGER)


async def submissions(party: Party) -> None:
    await party.press("settings:review:channel", await _page(party, "review"), by=MANAGER)
    await party.submit(await party.command("submit"), joke=line)
    await party.press("submission:reject", await party.posted("Submitted joke"), by=MANAGER)
    await party.on_message("Save as a joke", party.say(line))
    await party.command("myjokes")
    await party.press("submission:TIER", await party.posted("Submitted joke"), by=MANAGER)
    page = await _page(party, "jokes")  # which lists the new one only after a refit
    listing = [offering(one, "settings:jokes:decide:0", "starter:1") for one in page]
    await party.press("settings:jokes:decide", listing, by=MANAGER)


async def settings(party: Party) -> None:
    async def use(page: Turns, key: str, *actions: str) -> Turns:
        """Each on the page as the one before left it."""
        for action in actions:
            page = await party.press(f"settings:{key}:{action}", page, by=MANAGER)
            if action.startswith("ask") or (key, action) == ("setup", "channel"):
                page = await party.submit(page)
        return page

    await party.command("help")
    page = await party.press("setup:open", await party.command("help", by=MANAGER), by=MANAGER)
    await use(page, "setup", "channel", "roles", "hosts", "review")
    await use(await _page(party, "review"), "review", "off")
    await party.complete("settings daily", "zone", city)
    daily = {"channel": here, "time": "09:00", "zone": city, "headline": True, "xkcd": True}
    page = await party.command("settings daily", MANAGER, **daily)
    await use(page, "daily", "channel", "extras", "role", "ask", "off")
    page = await party.command("settings content", tier="edgy", channel=here, by=MANAGER)
    await use(page, "content", "reset", "server", "ask", "ask_subjects")
    await use(await _page(party, "channels"), "channels", "allow", "drop", "allow", "everywhere")
    await use(await _page(party, "replies"), "replies", "ask", "cooldown", "audience", "features")


def _with_pages(one: Turn) -> Turn:
    round = one.messages[0].control("openmic:cancel")["custom_id"].rpartition(":")[2]
    return offering(one, f"openmic:page:{round}:1")


async def _page(party: Party, key: str) -> Turns:
    panel = await party.command("settings show", by=MANAGER)
    return await party.press("settings:open", panel, key, by=MANAGER)


# A new joke sets off a refit, so the scenes that add one come last.
SCENES = (
    *(jokes, favourites, tastes, comics, maps, specials, headlines),
    *(reports, settings, privacy, open_mic, submissions),
)
