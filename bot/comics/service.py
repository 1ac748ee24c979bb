"""Finding comics. Every path goes through the mask of what the place may show."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.app import App
from bot.comics import bundle, store
from bot.comics.index import ComicIndex, Entry
from bot.errors import Refusal
from bot.tiers import Place, Tier
from models.comics.comic import Comic
from models.comics.finder import subject
from models.search.embedder import DIMENSIONS
from models.search.index import highest

MAX_QUERY = 4000  # characters, as in Discord's longest message

HIDDEN_MATCH = "The best match cannot be shown here, so this is only a substitute."

# 327, #327, xkcd 327, comic 327, or a link to it on xkcd or explainxkcd
_NUMBER = re.compile(
    r"<?(?:https?://)?(?:www\.|m\.)?"
    r"(?:(?:explain)?xkcd(?:\.com/(?:wiki/index\.php(?:/|\?title=))?)?)? ?(?:comic|number)?"
    r"[ :#]*(-?\d{1,30})(?::_\S*|/[?#]\S*|/)?>?",
    re.IGNORECASE | re.ASCII,
)
_LATEST = re.compile(r"(the )?(latest|newest|today['’]?s)( xkcd| comic| one)?", re.IGNORECASE)
_RANDOM = re.compile(r"(a )?random( xkcd| comic| one)?|(relevant )?xkcd|", re.IGNORECASE)
_NUMBER_AND_TITLE = re.compile(r"(\d{1,5}): (.+)", re.ASCII)  # as autocomplete offers a comic
_TOPIC_TIERS = {"sex": Tier.EDGY}  # the bare word, in a list of topics


@dataclass(frozen=True)
class Hit:
    comic: Comic
    topics: list[str]
    alt_allowed: bool
    weak: bool = False
    substitute: bool = False
    """Whether it stands in for a better answer that the place may not show."""

    @property
    def caveat(self) -> str:
        """To follow its name in a line of text."""
        return " (a substitute)" if self.substitute else " (a weak match)" * self.weak


@dataclass(frozen=True)
class Found:
    hits: list[Hit]
    """Best first, and never empty."""
    withheld: str = ""
    """A sentence, if the hits are substitutes."""


class Comics:
    def __init__(self, app: App) -> None:
        self._app, self._index = app, app.fitted_comics
        self._embedding = app.embedding

    async def find(
        self, query: str, place: Place, count: int = 1, topic: str | None = None
    ) -> Found:
        """By number, link, "latest", "random" (as is no query at all), or else by `search`."""
        query, index, withheld = query.strip(), await self._index.get(), ""
        if (num := _number_in(query, index)) is not None:
            rows = _numbered(index, num, place)
        elif _LATEST.fullmatch(query):
            on_topic, allowed = _candidates(index, place, topic)
            rows, newest = np.flatnonzero(allowed)[::-1], np.flatnonzero(on_topic)[-1]
            withheld = "" if allowed[newest] else _why_not(index.entries[newest], place)
        elif _RANDOM.fullmatch(query):
            rows = self._app.rng.permutation(np.flatnonzero(_candidates(index, place, topic)[1]))
        else:
            return await self.search(query, place, count, topic)
        return _found([_hit(index.entries[row], place) for row in rows[:count]], withheld)

    async def search(
        self, text: str, place: Place, count: int = 1, topic: str | None = None
    ) -> Found:
        """By a description, a remembered line, a title or a nickname."""
        if len(text) > MAX_QUERY:
            raise Refusal(f"That is over {MAX_QUERY:,} characters. A sentence or two is plenty.")
        index, text = await self._index.get(), " ".join(text.split())
        on_topic, allowed = _candidates(index, place, topic)
        match = await asyncio.to_thread(index.finder.search, text, self._embedding.embedder)
        rows = match.best(count, allowed)
        hits = [_hit(index.entries[row], place, bool(match.weak[row])) for row in rows]
        outscored = match.scores[on_topic].max() > match.scores[rows[0]]
        return _found(hits, HIDDEN_MATCH if outscored else "")

    async def latest(self, place: Place) -> Hit:
        """The newest comic that a place may show."""
        return replace((await self.find("latest", place)).hits[0], substitute=False)

    async def similar(self, num: int, place: Place, count: int) -> list[Hit]:
        index = await self._index.get()
        row, allowed = _numbered(index, num, place)[0], index.shown_in(place)
        allowed[row] = False
        nearest = highest(index.similarity(row), count, allowed)
        return [_hit(index.entries[other], place) for other in nearest]

    async def still_shown(self, nums: Iterable[int], place: Place) -> list[Hit]:
        """Those of some earlier results that the place may show now."""
        index = await self._index.get()
        entries = (index.entries[index.rows[num]] for num in nums if num in index.rows)
        return [_hit(entry, place) for entry in entries if entry.shown_in(place)]

    async def suggest(self, typed: str, place: Place, count: int) -> list[Comic]:
        """Comics whose number, title or nickname fits what has been typed so far."""
        index = await self._index.get()
        rows = index.finder.complete(typed)
        if (num := _number_in(typed.strip(), index)) and num in index.rows:
            rows = list(dict.fromkeys([index.rows[num], *rows]))
        allowed = index.shown_in(place)
        return [index.entries[row].comic for row in rows if allowed[row]][:count]

    async def about(self, text: str, place: Place) -> list[str]:
        """The likely topics of any description, best first. A comic's name describes nothing."""
        index, embedder = await self._index.get(), self._embedding.embedder
        wanted = subject(text)

        def classify() -> list[str]:
            if index.finder.named(wanted) or _number_in(text.strip(), index):
                return []
            vector = embedder.embed([wanted])[0] if embedder else np.zeros(DIMENSIONS)
            classifiers = bundle.classifiers()
            return classifiers.topics.best(classifiers.topic_scores(wanted, vector), guess=False)

        return _shown_topics(await asyncio.to_thread(classify), place)

    async def stored_alt(self, hit: Hit) -> str | None:
        """The alt text, if it may be shown and is here already. `Site.alt` fetches one."""
        return await store.alt(self._app.db, hit.comic.num) if hit.alt_allowed else None


def is_search(query: str) -> bool:
    """Whether `find` would search, for which it is worth loading the embedding model."""
    return not any(way.fullmatch(query.strip()) for way in (_NUMBER, _LATEST, _RANDOM))


def topics(place: Place) -> list[str]:
    return _shown_topics(bundle.classifiers().topics.names.tolist(), place)


def _shown_topics(names: Sequence[str], place: Place) -> list[str]:
    return [name for name in names if place.shows(_TOPIC_TIERS.get(name, Tier.CLEAN))]


def _hit(entry: Entry, place: Place, weak: bool = False) -> Hit:
    return Hit(entry.comic, _shown_topics(entry.topics, place), entry.alt_shown_in(place), weak)


def _found(hits: list[Hit], withheld: str) -> Found:
    return Found([replace(hit, substitute=True) for hit in hits] if withheld else hits, withheld)


def _candidates(
    index: ComicIndex, place: Place, topic: str | None
) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the comics on a topic, and of those among them that the place may show."""
    on_topic = np.ones(len(index.entries), dtype=bool)
    if topic:
        if (topic := topic.strip().lower()) not in topics(place):
            raise Refusal(f"That is not one of the topics here: {', '.join(topics(place))}.")
        on_topic = index.on_topic(topic)
    allowed = on_topic & index.shown_in(place)
    if not allowed.any():
        raise Refusal("No such comic may be shown here.")
    return on_topic, allowed


def _why_not(entry: Entry, place: Place) -> str:
    comic = entry.comic
    if comic.item in place.overrides or entry.tiers.drawing is Tier.NEVER:
        return f"xkcd {comic.num} is outside what may be shown here."
    outside = f"xkcd {comic.num} is outside the content setting here ({place.tier})."
    if comic.num in bundle.tiers():
        return outside
    advice = f" A manager can admit it with /settings item name:{comic.item}" if place.guild else ""
    return f"{outside} It is new, and I am cautious because I cannot see the drawing.{advice}"


def _number_in(query: str, index: ComicIndex) -> int | None:
    """The number that a query asks for. "2016: the worst year" is a description."""
    if number := _NUMBER.fullmatch(query):
        return int(number[1])
    if (named := _NUMBER_AND_TITLE.fullmatch(query)) and (num := int(named[1])) in index.rows:
        title = index.entries[index.rows[num]].comic.title
        return num if title.casefold().startswith(named[2].casefold().rstrip("…")) else None
    return None


def _numbered(index: ComicIndex, num: int, place: Place) -> np.ndarray:
    """The comic of that number, then any that has it for a title, such as "2038"."""
    if num == 404:
        raise Refusal("xkcd 404 was not found. That is the joke: there has never been one.")
    if num not in index.rows:
        raise Refusal(f"I know no xkcd {num}. Mine run from 1 to {index.newest}.")
    allowed = index.shown_in(place)
    if not allowed[index.rows[num]]:
        raise Refusal(_why_not(index.entries[index.rows[num]], place))
    rows = np.array(list(dict.fromkeys([index.rows[num], *index.finder.named(str(num))])))
    return rows[allowed[rows]]
