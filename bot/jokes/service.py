"""Telling jokes: the best one that a member has not seen, and the ones that they have rated."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from bot.app import App
from bot.errors import Refusal
from bot.fitted import digest
from bot.jokes import store, wording
from bot.jokes.catalogue import Joke, JokeCatalogue, Topic
from bot.jokes.store import History, Post
from bot.tiers import Place
from models.jokes.choice import Member

POSTS_KEPT_DAYS = 90
CLAIM_SECONDS = 60
CHANNEL_MEMORY = 50  # jokes that a channel is spared while others remain
MEMBER_MEMORY = 30  # covers jokes still on their way to the database, and members who opted out

# A server's own joke goes ahead of all others until it has an audience, since nothing else would
# ever rate it. However many are waiting, they are at most half of a member's last jokes.
AUDIENCE = 10  # members
LAST_JOKES = 10


class NothingOnTopic(Refusal):
    """The place has no such jokes at all, seen or not."""


@dataclass(frozen=True)
class Told:
    joke: Joke
    news: str = ""  # for the member alone
    repeat: bool = False  # it is the server's new joke, and the channel has had it already


class Explained(NamedTuple):
    joke: Joke
    predicted: float
    why: str  # for the member alone


class Rated(NamedTuple):
    id: str
    score: float
    joke: Joke | None  # None if this place may not show it; the rating can still be removed


class Jokes:
    def __init__(self, app: App) -> None:
        self._app = app
        self._fitted = app.fitted_jokes
        self._told = LRUCache[str, deque[str]](5000)
        self._turns = WeakValueDictionary[str, asyncio.Lock]()
        self._posted = LRUCache[int | None, deque[str]](5000)
        self._has_audience = set[str]()

    async def tell(
        self, account: str, place: Place, count: int = 1, topic: Topic | None = None
    ) -> list[Told]:
        """Up to `count` unseen jokes, best first. Call `record` once they are delivered."""
        catalogue, posted = await self._fitted.get(), await self._last_posted(place.channel)
        # One at a time for a member, so that two quick requests cannot get the same joke.
        async with self._turns.setdefault(account, asyncio.Lock()):
            history = await store.history(self._app.db, account)
            await _keep_in_step()
            # Asking for a kind by name overrules their own "never", but not the server's.
            never = [kind for kind in history.nevers if not (topic and topic.kind == kind)]
            allowed = self._allowed(catalogue, place, never)
            if topic and not (allowed & catalogue.on(topic)).any():
                raise NothingOnTopic(await self._nothing_on_topic(place))

            just_told = self._told.setdefault(account, deque(maxlen=MEMBER_MEMORY))
            seen = list(dict.fromkeys([*history.jokes, *just_told]))
            member, jokes = Member(history.ratings, seen, history.likes), list[Told]()
            while len(jokes) < count:
                new = None if topic else await self._new(catalogue, account, seen, allowed, place)
                id = new or self._choose(catalogue, member, allowed, posted, place, topic)
                if not id:
                    break
                if await self._claim(account, id):
                    news = wording.last_of(catalogue.last_of(id, member, allowed), place)
                    jokes.append(Told(catalogue.jokes[id], news, repeat=new in posted))
                    just_told.append(id)
                seen.append(id)
        await _keep_in_step()
        return jokes

    def note_posted(self, channel: int | None, joke: str) -> None:
        if channel in self._posted:  # if not, it is read from the database when it is next needed
            self._posted[channel].append(joke)

    async def record(
        self, member: str | None, jokes: Sequence[str], post: Post | None = None
    ) -> None:
        """Mark jokes as seen by a member, and a message as one that takes ratings."""
        if member and self._app.consent.opted_out(member):
            member = None
        await store.record(self._app.db, self._app.clock(), member, jokes, post)

    async def record_late(self, post: Post, posted_at: float, member: str) -> None:
        """A message that is not on record. `member` is kept only if it is in their DM."""
        await store.record(self._app.db, posted_at, member, (), post)

    async def prune(self) -> None:
        await store.prune_posts(self._app.db, self._app.clock() - POSTS_KEPT_DAYS * 86_400)

    def members_in_memory(self) -> list[str]:
        return list(self._told)

    def forget(self, member: str) -> None:
        self._told.pop(member, None)

    async def allowed(self, place: Place) -> np.ndarray:
        """The catalogue's mask of what may be served here."""
        return self._allowed(await self._fitted.get(), place)

    async def find(self, id: str, place: Place) -> Joke:
        """One joke, if it may be served here."""
        catalogue = await self._fitted.get()
        joke, off = catalogue.jokes.get(id), self._app.settings.of(place.guild).subjects_off
        if not (joke and joke.fits(place) and off.isdisjoint([*joke.subject_keys, *joke.forms])):
            raise Refusal("That joke can no longer be shown here.")
        return joke

    async def of_server(self, guild: int | None) -> Sequence[str]:
        """The ids of a server's own jokes, newest first."""
        return _by_server(await self._fitted.get()).get(guild, ())

    async def explain(self, account: str, id: str, place: Place) -> Explained:
        catalogue = await self._fitted.get()
        if id not in catalogue.jokes or not catalogue.fitted(id):
            raise Refusal("I no longer have that joke.")
        history = await self.history(account)
        pick = catalogue.explain(Member(history.ratings, (), history.likes), id, place.guild)
        why = wording.why(pick, catalogue.jokes, history.ratings, place)
        return Explained(catalogue.jokes[id], pick.predicted, why)

    async def history(self, member: str) -> History:
        return await store.history(self._app.db, member)

    async def ratings(self, member: str) -> dict[str, float]:
        return (await self.history(member)).ratings

    async def rated(self, member: str, place: Place) -> list[Rated]:
        """All of a member's ratings: best first, and those that cannot be shown last."""
        jokes = (await self._fitted.get()).jokes
        rated = (
            Rated(id, score, jokes[id] if id in jokes and jokes[id].fits(place) else None)
            for id, score in (await self.ratings(member)).items()
        )
        return sorted(rated, key=lambda one: (not one.joke, -one.score))

    async def favourites(self, member: str, place: Place) -> list[tuple[Joke, float]]:
        """The jokes that they liked and this place may show, best first."""
        rated = await self.rated(member, place)
        return [(joke, score) for _, score, joke in rated if joke and score > 0]

    async def _claim(self, account: str, joke: str) -> bool:
        """False if another process has just told it to them, and has yet to record that."""
        if self._app.shards.share == 1 or self._app.consent.opted_out(account):
            return True
        return await self._app.peers.take(f"told {digest(account, joke)}", 1, CLAIM_SECONDS)

    def _allowed(
        self, catalogue: JokeCatalogue, place: Place, never: Collection[str] = ()
    ) -> np.ndarray:
        return catalogue.fitting(place, [*never, *self._app.settings.of(place.guild).subjects_off])

    def _choose(
        self,
        catalogue: JokeCatalogue,
        member: Member,
        allowed: np.ndarray,
        posted: Collection[str],
        place: Place,
        topic: Topic | None,
    ) -> str | None:
        for choices in catalogue.without(allowed, posted), allowed:
            if id := catalogue.choose(member, choices, self._app.rng, place.guild, topic):
                return id
        return None

    async def _new(
        self,
        catalogue: JokeCatalogue,
        account: str,
        seen: Sequence[str],
        allowed: np.ndarray,
        place: Place,
    ) -> str | None:
        """The server's newest joke that still needs an audience, if this member can join it."""
        own = _by_server(catalogue).get(place.guild)
        if not own or len(set(seen[-LAST_JOKES:]).intersection(own)) >= LAST_JOKES / 2:
            return None
        waiting = set(own).difference(self._has_audience, seen)
        for id in filter(waiting.__contains__, own):
            if (
                allowed[catalogue.recommender.positions[id]]
                and catalogue.jokes[id].member != account
            ):
                if await store.audience(self._app.db, id) < AUDIENCE:
                    return id
                self._has_audience.add(id)
        return None

    async def _last_posted(self, channel: int | None) -> deque[str]:
        if channel not in self._posted:
            last = await store.last_posted(self._app.db, channel, CHANNEL_MEMORY)
            self._posted.setdefault(channel, deque(last, CHANNEL_MEMORY))
        return self._posted[channel]

    async def _nothing_on_topic(self, place: Place) -> str:
        some = ", ".join([*await self._app.joke_topics.kinds(place)][:12])
        return f"I have no jokes about that here. {some and f'Try one of these: {some}.'}".strip()


async def _keep_in_step() -> None:
    """Requests that came together then read, choose and send in turn, from a warm CPU cache."""
    await asyncio.sleep(0)


@lru_cache(maxsize=1)
def _by_server(catalogue: JokeCatalogue) -> dict[int | None, list[str]]:
    own = defaultdict[int | None, list[str]](list)
    for joke in reversed(catalogue.jokes.values()):
        if joke.guild and catalogue.fitted(joke.id):
            own[joke.guild].append(joke.id)
    return own
