"""Parody headlines: writing them, voting on them, and importing more to learn from."""

import asyncio
import hashlib
import re
from collections.abc import Awaitable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

from cachetools import LRUCache, TTLCache

from bot.app import App
from bot.errors import Refusal
from bot.headlines import store
from bot.headlines.importer import key_of, screen
from bot.headlines.store import Tally, Voted
from bot.headlines.stylebook import name_for_card, stylebook
from bot.headlines.training import DEFAULT_ORDER, FittedHeadlines, stats_of
from bot.importing.report import Imported
from bot.tiers import Tier
from models.headlines.audience import Audience, fit_taste
from models.headlines.drafts import Style
from models.headlines.lexicon import squash
from models.headlines.stylebook import Subject
from models.headlines.typesetting import BREAK, Headline, Star
from models.headlines.writer import Writer

if TYPE_CHECKING:
    from models.headlines.training import CorpusStats

ME = "me"
ASKER = "{you}"  # stands in the text for the member who stars
MAX_ABOUT = 200
VOTED_ON = 500  # headlines that a server's taste is fitted to
NO_STORY = "I could not come up with one. Please try again."


@dataclass(frozen=True)
class HeadlineRequest:
    """What is wanted. `starring` is one of the cast, or `ME`."""

    about: str | None = None
    starring: str | None = None
    member: str | None = None  # who asks
    style: Style = Style.TRIGRAM
    order: int = DEFAULT_ORDER
    seed: int | None = None
    guild: int | None = None  # whose history and votes count
    friend: str | None = None  # a member to star instead


@dataclass(frozen=True)
class Story:
    headline: Headline
    about: str | None = None  # what it was steered to, in our own words
    member: str | None = None  # whom `ASKER` stands for
    by_friend: bool = False
    guild: int | None = None
    id: int | None = None  # for voting, which opens with `Headlines.save`

    @property
    def text(self) -> str:
        return self.headline.text


@dataclass(frozen=True)
class Prompt:
    """A headline for people to finish."""

    key: int  # to pass back in `avoid`
    lead: str
    ending: str  # the bot's own, in capitals

    @property
    def text(self) -> str:
        return f"{self.lead} {BREAK} And"


class Headlines:
    def __init__(self, app: App) -> None:
        self._app = app
        self._model = app.fitted_headlines
        self._writing = asyncio.Lock()  # so that each headline knows of the one before
        # Ahead of the database while a write waits. All that is not a server shares `None`.
        self._heard = LRUCache[int | None, bytes](256)
        # A vote clears a server's taste at once. One that is deleted stops counting on expiry.
        self._tastes = TTLCache[int, Mapping[str, float]](16, 600, app.clock)

    async def write(self, request: HeadlineRequest | None = None) -> Story:
        """One headline. Every headline is `clean`, so it may be shown anywhere."""
        request = request or HeadlineRequest()
        star, writer = await self.star_of(request), await self._writer(request)
        async with self._writing:
            audience = await self._audience(request.guild)
            story = await asyncio.to_thread(next, self._stories(writer, request, star, audience))
            self._heard[request.guild] = audience.heard
        return story

    async def stories(self, request: HeadlineRequest) -> Iterator[Story]:
        """Headlines without end, for an audience that has heard none yet."""
        star = await self.star_of(request)
        return self._stories(await self._writer(request), request, star, Audience())

    def save(self, story: Story) -> Awaitable[object]:
        """Keep a server's headline. This queues the writes at once, ahead of any vote on it."""
        db, writes = self._app.db, []
        if story.guild and story.guild in self._heard:
            writes.append(store.save_heard(db, story.guild, self._heard[story.guild]))
        if story.guild and story.id:
            row = story.id, story.guild, story.member, story.text, self._app.clock()
            writes.append(store.add(db, *row, by_friend=story.by_friend))
        return asyncio.gather(*writes)

    async def prompt(self, guild: int | None, avoid: Collection[int] = ()) -> Prompt:
        """A lead to finish, unlike those whose keys are given, and the bot's own ending."""
        writer = await self._model.writer()
        async with self._writing:
            audience = await self._audience(guild)
            found = await asyncio.to_thread(writer.prompt, self._rng(), audience, set(avoid))
            self._heard[guild] = audience.heard
        if not found:
            raise Refusal(NO_STORY)
        key, headline = found
        return Prompt(key, headline.lead, headline.follow_up.removeprefix("And ").upper())

    def cast(self) -> list[Star]:
        return stylebook().cast.stars

    async def star_of(self, request: HeadlineRequest) -> Star | None:
        """Only the cast, whoever asks and a friend who agreed: a typed name could be anybody's."""
        name, friend = squash(request.starring or ""), request.friend
        if friend and name:
            raise Refusal("A headline has one star. Choose either starring or friend.")
        if (
            friend
            and friend != request.member
            and not await self.allows_friends(request.guild, friend)
        ):
            raise Refusal(
                "They have not agreed to star in headlines here. In a server, they can agree with"
                " /headline friends_can_star_me:True."
            )
        if friend or (name == ME and request.member):
            return Star(ASKER)
        star = next((one for one in self.cast() if squash(one.name) == name), None)
        if name and not star:
            me = f', or "{ME}"' if request.member else ""
            raise Refusal(f"The star must be one of the cast, such as {self.cast()[0].name}{me}.")
        return star

    async def allows_friends(self, guild: int | None, member: str) -> bool:
        if not guild or self._app.consent.opted_out(member):
            return False
        return await store.allows_friends(self._app.db, guild, member)

    async def allow_friends(self, guild: int, member: str, *, allowed: bool) -> None:
        if not allowed:
            await store.disallow_friends(self._app.db, guild, member)
        elif self._app.consent.opted_out(member):
            raise Refusal("You have opted out, so I keep nothing of yours and nobody can star you.")
        else:
            await store.allow_friends(self._app.db, guild, member)

    async def card(self, story: Story, *names: str) -> bytes:
        """The front page, as a PNG. A member who stars gets the first of `names` that is fit."""
        from bot.headlines.card import render

        def draw() -> bytes:
            name, headline = name_for_card(*names), story.headline
            stars = [Star(name) if star.name == ASKER else star for star in headline.stars]
            lead, follow_up = (part.replace(ASKER, name) for part in headline[1:3])
            return render(headline._replace(lead=lead, follow_up=follow_up, stars=tuple(stars)))

        return await asyncio.to_thread(draw)

    async def winner_card(self, lead: str, ending: str, *names: str) -> bytes:
        """The front page for a `Prompt`'s lead and an ending, which must have been screened."""
        from bot.drawing import printable
        from bot.headlines.card import render

        def draw() -> bytes:
            words = re.sub(r"(?i)^[. …]*(and\b)?|[. ]+$", "", printable(ending)).strip()
            stars = sorted(
                (s for s in self.cast() if s.name in lead), key=lambda s: lead.index(s.name)
            )
            mark = "" if words.endswith(("!", "?")) else "!!!"
            headline = Headline("OPEN MIC WINNER!!!", lead, f"And {words}", mark, "", tuple(stars))
            return render(headline, byline=name_for_card(*names))

        return await asyncio.to_thread(draw)

    async def vote(self, id: int, guild: int, member: str, *, funny: bool) -> Tally:
        """A member has one vote on a headline. Casting the same one again withdraws it."""
        if self._app.consent.opted_out(member):
            raise Refusal("You have opted out, so I keep no votes of yours.")
        vote, now = 1 if funny else -1, self._app.clock()
        if not (tally := await store.vote(self._app.db, id, guild, member, vote, now)):
            raise Refusal("That headline is no longer open to votes.")
        self._tastes.pop(guild, None)
        return tally

    async def top(
        self, guild: int, since: float | None, word: str | None, limit: int
    ) -> list[Voted]:
        """A server's best by votes cast since then, holding every word given in some form."""
        wanted = [stylebook().lexicon.forms(one) for one in _words(word or "")]
        if word and word.strip() and not wanted:
            return []
        place = self._app.settings.place(guild, None, None, age_restricted=False)
        matching = (
            voted
            for voted in await store.liked(self._app.db, guild, since or 0)
            if place.shows(Tier.CLEAN, f"headline:{voted.id}")
            and all(not forms.isdisjoint(_words(voted.text)) for forms in wanted)
        )
        names = self._app.names
        return [v._replace(name=await names.of(guild, v.member)) for v in islice(matching, limit)]

    async def import_lines(
        self, name: str, lines: Sequence[tuple[str, str]], *, dry_run: bool = False
    ) -> Imported:
        """Keep the fit ones of some lines, each given after its place, and train on them."""
        kept, hashes, rejected, problems = await self._app.run_in_worker(screen, lines)
        added = len(kept.keys() - await store.line_keys(self._app.db))
        if not dry_run:
            await store.add_lines(self._app.db, kept, hashes)
            await self._model.refresh()
        report = Imported(name, "headlines", added, len(kept) - added, rejected, tuple(problems))
        report.duplicates = len(lines) - len(kept) - rejected
        return report

    async def remove_lines(self, texts: Sequence[str] | None) -> int:
        """Take back these imported lines, or all for None. Returns how many kept ones went."""
        before = await self.imported_lines()
        await store.remove_lines(self._app.db, None if texts is None else set(map(key_of, texts)))
        await self._model.refresh()
        return before - await self.imported_lines()

    async def imported_lines(self) -> int:
        return await store.count_lines(self._app.db)

    async def corpus_stats(self) -> "CorpusStats":
        return await self._app.run_in_worker(stats_of, self._app.home.database)

    async def _writer(self, request: HeadlineRequest) -> Writer:
        if len(request.about or "") > MAX_ABOUT:
            raise Refusal(f"Say what it should be about in {MAX_ABOUT} characters or fewer.")
        if request.order == DEFAULT_ORDER:
            return await self._model.writer()
        return await FittedHeadlines(self._app, request.order).refresh()

    async def _audience(self, guild: int | None) -> Audience:
        if not guild:
            return Audience(self._heard.get(None, b""))
        if (taste := self._tastes.get(guild)) is None:
            tallies = await store.tallies(self._app.db, guild, VOTED_ON)
            taste = self._tastes[guild] = await asyncio.to_thread(taste_of, tallies)
        return Audience(self._heard.get(guild) or await store.heard(self._app.db, guild), taste)

    def _rng(self, seed: int | None = None) -> Random:
        return Random(int(self._app.rng.integers(2**63)) if seed is None else seed)

    def _stories(
        self, writer: Writer, request: HeadlineRequest, star: Star | None, audience: Audience
    ) -> Iterator[Story]:
        """Where `about` means nothing to us, they are about anything."""
        rng, guild = self._rng(request.seed), request.guild
        member = (request.friend or request.member) if star == Star(ASKER) else None
        by_friend = member not in (None, request.member)
        kept = guild and not (member and self._app.consent.opted_out(member))
        asked = stylebook().subjects_in(request.about or "")[:3]
        # The grammar can use nouns that no training line holds.
        ways: list[tuple[Style, Subject | None]] = [
            *((style, one) for one in asked for style in dict.fromkeys([request.style, *Style])),
            (request.style, None),
        ]
        for style, subject in ways:
            while headline := writer.write(rng, audience, style, subject, star):
                digest = hashlib.blake2b(repr((guild, member, headline)).encode(), digest_size=6)
                id = int.from_bytes(digest.digest()) if kept else None
                yield Story(
                    headline, subject.name if subject else None, member, by_friend, guild, id
                )
        raise Refusal(NO_STORY)


def taste_of(tallies: Sequence[tuple[str, int, int]]) -> dict[str, float]:
    if not any(up or down for _, up, down in tallies):
        return {}
    features = [stylebook().features_of_printed(text) for text, _, _ in tallies]
    return fit_taste(features, [(up, down) for _, up, down in tallies])


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.replace(ASKER, "").lower())
