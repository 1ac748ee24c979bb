"""The rules of the game: who may enter and vote, what a voter reads next, and who won."""

import asyncio
import re
import secrets
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from cachetools import TTLCache

from bot import screening
from bot.app import App
from bot.errors import Refusal
from bot.openmic import prompts, store
from bot.openmic.rounds import (
    BOT,
    LONGEST_LINE,
    LONGEST_PROMPT,
    MOST_ENTRIES,
    SECONDS,
    DailyRound,
    Entry,
    Kind,
    Length,
    Player,
    Prompt,
    Round,
    Stage,
)
from bot.ratelimit import Allowance
from bot.servers.schedule import next_slot
from bot.servers.store import Schedule
from bot.tiers import Place, Tier, strictest
from models.openmic import Merits, estimate, next_entry, places

KEPT_DAYS = 7  # votes, and lines that did not win
CHECKS_A_STAGE = 8  # Discord does not tell the bot of a deleted message, so it looks this often
RETRY_SECONDS = 15
LATE = "Writing has closed for this round."
_LINK = re.compile(r"://|\bwww\.|\w\.[a-z]{2,4}/\w", re.IGNORECASE)


class Ballot(NamedTuple):
    entry: Entry | None  # None when they have read all that they may
    read: int
    total: int


class Standing(NamedTuple):
    entries: list[Entry]  # without those removed, best first
    voters: int
    reported: int


class OpenMic:
    def __init__(self, app: App) -> None:
        self._app, self._db = app, app.db
        self._starting = asyncio.Lock()  # or two channels could draw the same prompt
        # One thread at a time, or a crowd's would keep the event loop from answering in time.
        self._screening, self._estimating = asyncio.Lock(), asyncio.Lock()
        self._reports = Allowance(app.clock, "reports")
        self._merits = TTLCache[int, tuple[list[Entry], Merits]](256, 1, app.clock)

    async def round(self, id: int) -> Round:
        if round := await store.round_of(self._db, id):
            return round
        raise Refusal("That round is gone.")

    async def running_in(self, channel: int) -> list[Round]:
        return await store.running_in(self._db, channel)

    async def start(
        self, place: Place, length: Length, kind: Kind | None, message: int | None
    ) -> Round:
        async with self._starting:
            prompt = await prompts.choose(self._app, place, kind)
            return await self._open(place, length, prompt, BOT, message)

    async def host(
        self, place: Place, length: Length, host: Player, typed: str, message: int | None
    ) -> Round:
        """Start a round on a member's own prompt."""
        text = screening.one_line(typed)
        if not 0 < len(text) <= LONGEST_PROMPT:
            raise Refusal(f"A prompt needs a few words, and {LONGEST_PROMPT} characters at most.")
        _refuse_links(text)
        (tier,) = await self._tiers(text)
        _require_fit(place, tier, "prompt")
        return await self._open(place, length, Prompt(Kind.OWN, text, tier=tier), host, message)

    async def require_player(self, guild: int, member: str) -> None:
        if self._app.consent.opted_out(member):
            raise Refusal(
                "You have opted out, and playing means that I store your line and your votes."
                " /privacy opts back in."
            )
        if await store.is_barred(self._db, guild, member):
            raise Refusal("A moderator has barred you from open mic in this server.")

    async def line_to_edit(self, round: Round, member: str) -> str:
        """Their line so far. Refuses what would be refused whatever they wrote."""
        await self.require_player(round.guild, member)
        if round.stage is not Stage.WRITING:
            raise Refusal(LATE)
        entry = await self.entry_by(round, member)
        if entry and entry.removed:
            raise Refusal("A moderator removed your line from this round. You can still vote.")
        return entry.text if entry else ""

    async def enter(self, round: Round, author: Player, place: Place, typed: str) -> str:
        """Returns the line as voters will see it. A blank one withdraws their entry."""
        assert author.member
        await self.line_to_edit(round, author.member)
        text, tier = prompts.styled(round.kind, typed), Tier.CLEAN
        if len(screening.one_line(typed)) > LONGEST_LINE:
            raise Refusal(f"A line can have {LONGEST_LINE} characters at most.")
        if typed.strip():
            if not text:
                raise Refusal("That needs a word or two.")
            _refuse_links(text)
            tier, together, prompt = await self._tiers(text, round.with_line(text), round.opening)
            # The screen often takes a harmless question for edgy, which is not the line's fault.
            if together in (Tier.ADULT, Tier.NEVER) and together is not prompt:
                tier = strictest(tier, together)
            _require_fit(place, tier, "line")
        entry = Entry(_new_id(), round.id, round.guild, author, text, tier)
        match await store.enter(self._db, entry, self._app.clock()):
            case "late":
                raise Refusal(LATE)
            case "taken":
                raise Refusal("That very line is already in this round. Try another.")
            case "full":
                raise Refusal(f"This round is full, with {MOST_ENTRIES} lines. You can still vote.")
        return text

    async def entry(self, id: int) -> Entry | None:
        return await store.entry(self._db, id)

    async def entry_by(self, round: Round, member: str) -> Entry | None:
        return await store.entry_by(self._db, round.id, member)

    async def ballot(self, round: Round, member: str, place: Place) -> Ballot:
        entries, merits = await self._merits_of(round)
        read = await store.read_by(self._db, round.id, member)
        theirs = [
            n for n, e in enumerate(entries) if e.author.member != member and place.shows(e.tier)
        ]
        unread = np.array([n for n in theirs if entries[n].id not in read])
        entry = entries[next_entry(merits, unread, self._app.rng)] if len(unread) else None
        return Ballot(entry, len(theirs) - len(unread), len(theirs))

    async def vote(self, entry: Entry, member: str, vote: int | None) -> bool:
        """0, 1 or 2, or None to report it. False if voting has closed."""
        await self.require_player(entry.guild, member)
        if entry.author.member == member:
            raise Refusal("You cannot vote on your own line.")
        if vote is None:
            self._reports.take(entry.guild, member)
        return await store.vote(self._db, entry, member, vote, self._app.clock())

    async def standing(self, round: Round) -> Standing:
        entries = [one for one in await store.entries(self._db, round.id) if not one.removed]
        entries.sort(key=lambda one: (one.place or np.inf, one.author == BOT))
        voters = round.turnout or len(
            {voter for voter, *_ in await store.votes(self._db, round.id)}
        )
        reports = await self.reports(round.id)
        return Standing(entries, voters, sum(one.id in reports for one in entries))

    async def wins(self, guild: int, since: float, count: int) -> list[tuple[str, int]]:
        """Names, and how many rounds each has won, most first."""
        won = await store.wins(self._db, guild, since)
        names, wins = dict(won), Counter(member for member, _ in won)
        return [(names[member], rounds) for member, rounds in wins.most_common(count)]

    async def reports(self, round: int) -> dict[int, int]:
        return await store.reports(self._db, round)

    async def dismiss_reports(self, entry: Entry) -> None:
        await store.dismiss_reports(self._db, entry, self._app.clock())

    async def remove(self, entry: Entry, *, bar: bool) -> None:
        if bar and entry.author.member:
            await self._app.names.remember(entry.guild, entry.author.member, entry.author.name)
            await store.bar(self._db, entry.guild, entry.author.member)
        await store.remove(self._db, entry, self._app.clock())
        self._merits.pop(entry.round, None)

    async def barred(self, guild: int) -> dict[str, str]:
        """Names, by the key that `unbar` takes."""
        names = await store.barred(self._db, guild)
        return {key: name or "A member who deleted their data" for key, name in names.items()}

    async def unbar(self, guild: int, key: str) -> None:
        await store.unbar(self._db, guild, key)

    async def advance(self, round: Round) -> None:
        if round.running:
            await store.advance(self._db, round, _rank, self._app.clock())

    async def cancel(self, round: Round) -> None:
        await store.cancel(self._db, round.id, self._app.clock())

    async def redraw(self, round: Round) -> None:
        await store.redraw(self._db, round.id, self._app.clock())

    async def due(self) -> list[tuple[int, int]]:
        """The rounds, with their servers, whose deadline has come or whose message may be stale."""
        return await store.due(self._db, self._app.clock(), self._app.shards)

    async def any_unfinished(self) -> bool:
        return await store.any_unfinished(self._db)

    async def bring_up_to_date(self, id: int) -> Round:
        """Move it on if its time is up. It stays due until `settle` says that this is shown."""
        round = await self.round(id)
        if round.deadline <= self._app.clock():
            await self.advance(round)
            round = await self.round(id)
        retry = self._app.clock() + RETRY_SECONDS
        due = min(retry, round.deadline) if round.running else retry
        await store.set_due(self._db, round, due)
        return replace(round, due=due)

    async def save_message(self, round: Round) -> None:
        await store.save_message(self._db, round)

    async def settle(self, round: Round) -> None:
        due = None
        if round.running:
            pause = SECONDS[round.length][round.stage] / CHECKS_A_STAGE
            due = min(round.deadline, self._app.clock() + pause)
        await store.set_due(self._db, round, due)

    async def sweep(self) -> None:
        await store.sweep(self._db, self._app.clock() - KEPT_DAYS * 86_400)

    async def schedule(self, guild: int, daily: DailyRound | None) -> None:
        await store.schedule(self._db, guild, daily)

    async def schedule_of(self, guild: int) -> DailyRound | None:
        return await store.schedule_of(self._db, guild)

    async def schedules_due(self) -> list[DailyRound]:
        now, schedules = self._app.clock(), await store.schedules(self._db, self._app.shards)
        return await asyncio.to_thread(list, (s for s in schedules if self.next_round(s) <= now))

    def next_round(self, daily: DailyRound) -> float:
        schedule = Schedule(daily.guild, daily.channel, daily.minute, daily.zone, since=daily.since)
        return next_slot(schedule, 0, self._app.clock())

    async def _open(
        self, place: Place, length: Length, prompt: Prompt, author: Player, message: int | None
    ) -> Round:
        assert place.guild and place.channel
        entry, now = _new_id(), self._app.clock()
        id = await store.open_round(
            self._db, place.guild, place.channel, length, prompt, author, entry, message, now
        )
        if id is None:
            raise Refusal("A round has just started in this channel. Join that one!")
        return await self.round(id)

    async def _merits_of(self, round: Round) -> tuple[list[Entry], Merits]:
        """As they were up to a second ago."""
        async with self._estimating:
            if not (known := self._merits.get(round.id)):
                entries = [e for e in await store.entries(self._db, round.id) if not e.removed]
                ids, votes = (
                    dict.fromkeys(e.id for e in entries),
                    await store.votes(self._db, round.id),
                )
                merits = await asyncio.to_thread(_estimate, ids, votes)
                known = self._merits[round.id] = entries, merits
        return known

    async def _tiers(self, *texts: str) -> list[Tier]:
        async with self._screening:
            return await asyncio.to_thread(screening.tier_of, texts, self._app.embedding.embedder)


def _new_id() -> int:
    """An entry's id says nothing of when it was written, so nothing of who wrote it."""
    return secrets.randbits(52)


def _refuse_links(text: str) -> None:
    if _LINK.search(text):
        raise Refusal("Leave out the link: the open mic takes only words.")


def _require_fit(place: Place, tier: Tier, what: str) -> None:
    if not place.shows(tier):
        raise Refusal(
            f"My filter stopped that {what} as unkind or too strong for this channel, and nobody"
            " else has seen it. The filter is sometimes wrong: try other words."
        )


def _estimate(authors: store.Authors, votes: store.Votes) -> Merits:
    at = {id: position for position, id in enumerate(authors)}
    own = {author: at[id] for id, author in authors.items() if author}
    return estimate(len(at), [(voter, at[id], vote) for voter, id, vote in votes if id in at], own)


def _rank(authors: store.Authors, votes: store.Votes) -> dict[int, int]:
    ids = list(authors)
    return {ids[at]: place for at, place in places(_estimate(authors, votes)).items()}
