"""A conversation in the terminal, on the same services as the bot."""

import asyncio
import re
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial

from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from bot.app import App
from bot.cli.common import harmless, say
from bot.comics import cli as xkcd
from bot.errors import Refusal
from bot.headlines.service import HeadlineRequest
from bot.jokes import preferences
from bot.jokes.catalogue import Joke, Topic
from bot.jokes.cli import find_topic
from bot.ratings.scale import signed
from bot.specials import cli as special
from bot.tastes import cli as taste
from bot.tiers import Place

HELP = """\
-10 to 10        rate the joke and get a better one
Enter            skip to the next joke
joke [ABOUT]     jokes about something, as in: joke cats
like, never KIND more of a kind, or none of it (clear KIND takes that back)
headline [ABOUT] parody gossip
special MOOD     stand-up to watch, as in: special long day, something gentle
xkcd [TEXT]      the relevant comic
taste, favorites what your ratings say about you
help, quit"""
_SCORE = re.compile(r"[-+]?\d+(\.\d+)?")


class Session:
    def __init__(self, app: App, member: str, place: Place) -> None:
        self._app, self._member, self._place = app, member, place
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._showing: Joke | None = None  # only while it is the last thing shown
        self._topic: Topic | None = None
        self._acts: dict[str, Callable[[str], Awaitable[None]]] = {
            "joke": self._joke,
            **{how: partial(self._prefer, how) for how in ("like", "never", "clear")},
            "headline": self._headline,
            "special": self._special,
            "xkcd": self._xkcd,
            "taste": self._taste,
            "favorites": self._favourites,
            "favourites": self._favourites,
        }

    async def sample(self) -> None:
        await self._fetch(say)
        for line in ("joke", "headline", "special something gentle", "xkcd passwords", "taste"):
            await self._do(line)

    async def converse(self) -> None:
        news: list[str] = []  # held back until the next prompt, so as not to land in the typing
        fetching = asyncio.create_task(self._fetch(news.append))
        self._show("Tight Five", HELP)
        line: str | None = "joke"
        try:
            while line is not None and line.lower() not in ("quit", "exit", "q"):
                await self._do(line)
                while news:
                    self._console.print(news.pop(0), style="dim")
                line = await _read_line()
        finally:
            fetching.cancel()
            await asyncio.gather(fetching, return_exceptions=True)

    async def _fetch(self, tell: Callable[[str], None]) -> None:
        outcome = await self._app.downloads.fetch(tell)
        for problem in outcome.skipped:
            tell(problem)
        if outcome.reports:
            tell("The downloads are in: more jokes, better picked.")

    async def _do(self, line: str) -> None:
        word, _, rest = line.removeprefix("/").partition(" ")
        try:
            if not line:
                await self._next_joke()
            elif _SCORE.fullmatch(word):
                await self._rate(float(word))
            elif act := self._acts.get(word.lower()):
                await act(rest.strip())
            else:
                self._show("Tight Five", HELP)
        except Refusal as refusal:
            self._console.print(str(refusal), style="yellow")

    async def _rate(self, score: float) -> None:
        if not self._showing:
            raise Refusal("Only a joke takes a rating, straight after it. Press Enter for one.")
        await self._app.ratings.rate(self._member, self._showing.id, score)
        self._console.print(f"Saved {signed(score)}.", style="green")
        await self._next_joke()

    async def _joke(self, about: str) -> None:
        self._topic = await find_topic(self._app, about, self._place)
        await self._next_joke()

    async def _next_joke(self) -> None:
        """It keeps to the topic until that runs out."""
        jokes, topic, self._topic, self._showing = self._app.jokes, self._topic, None, None
        if not (told := await jokes.tell(self._member, self._place, topic=topic)):
            raise Refusal(
                "You have seen them all on that. Press Enter for any joke."
                if topic
                else "You have seen them all. `favorites` has the ones you liked."
            )
        joke, _, why = await jokes.explain(self._member, told[0].joke.id, self._place)
        await jokes.record(self._member, [joke.id])
        self._show(joke.id, joke.text, why)
        self._showing, self._topic = joke, topic
        if told[0].news:
            self._console.print(harmless(told[0].news), style="yellow")

    async def _prefer(self, how: str, kinds: str) -> None:
        await self._app.preferences.state(self._member, self._place, **{how: kinds})
        said = await self._app.preferences.of(self._member)
        self._console.print(harmless("\n".join(preferences.describe(said, self._place))))

    async def _headline(self, about: str) -> None:
        story = await self._app.headlines.write(HeadlineRequest(about))
        missed = about and story.about is None
        self._show("Parody", story.text, "I know no gossip about that" if missed else "")

    async def _special(self, mood: str) -> None:
        if not mood:
            raise Refusal("Say what you feel like, as in: special long day, something gentle")
        await self._app.embedding.load()
        found = await self._app.specials.find(mood, self._place, 3)
        parts = [found.notice, *map(special.describe, found.listings)]
        self._show(f"Stand-up: {mood}", "\n\n".join(filter(None, parts)))

    async def _xkcd(self, query: str) -> None:
        await self._app.embedding.load()
        found = await self._app.comics.find(query or "random", self._place, 1, None)
        self._show("xkcd", "\n".join(map(xkcd.describe, found.hits)) or "Nothing matches that.")

    async def _taste(self, _: str) -> None:
        tastes = self._app.tastes
        if not await tastes.needed(self._member):
            await self._app.fitted_tastes.refresh()
        found = await tastes.profile(self._member, self._place)
        self._show("Your taste", "\n".join(taste.describe(found)))

    async def _favourites(self, _: str) -> None:
        liked = await self._app.jokes.favourites(self._member, self._place)
        jokes = [f"{signed(score)} [{joke.id}]\n{joke.text}" for joke, score in liked[:10]]
        self._show("Your favourites", "\n\n".join(jokes) or "Rate a joke above 0 first.")

    def _show(self, title: str, body: str, note: str = "") -> None:
        self._showing = None
        self._console.print(
            Panel(
                Text(harmless(body)),
                title=Text(harmless(title), style="bold"),
                subtitle=Text(harmless(note), style="italic") if note else None,
                title_align="left",
                subtitle_align="right",
                border_style="yellow",
                width=min(self._console.width, 100),
            )
        )


async def _read_line() -> str | None:
    """None at the end of input. The thread is a daemon so that Ctrl-C need not wait for Enter."""
    line = Future[str | None]()

    def read() -> None:
        try:
            line.set_result(input("> ").strip())
        except EOFError:
            line.set_result(None)

    threading.Thread(target=read, daemon=True).start()
    return await asyncio.wrap_future(line)
