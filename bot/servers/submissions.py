"""Members' own jokes: offered, checked against what the server has, and approved or rejected."""

import asyncio

from bot import screening
from bot.app import App
from bot.errors import Refusal
from bot.jokes.store import StoredJoke
from bot.jokes.wording import call
from bot.ratelimit import Allowance
from bot.screening import one_line
from bot.servers import store
from bot.servers.store import Submission
from bot.tiers import Place, Tier
from models.jokes.duplicates import find_duplicate

LONGEST = 1500  # characters: all of it shows even if each one needs escaping
MOST_LINES = 30
FEWEST_LETTERS = 5
WAITING_A_MEMBER = 10
WAITING_A_SERVER = 500


class Submissions:
    def __init__(self, app: App) -> None:
        self._app = app
        self._allowance = Allowance(app.clock, "submissions")
        self._offering = asyncio.Lock()  # or two copies sent together would both pass as new

    async def check(self, guild: int, member: str) -> None:
        """Refuses what would be refused whatever the joke, so that nobody types one in vain."""
        settings = self._app.settings.of(guild)
        if not settings.review_channel or "submit" in settings.disabled:
            raise Refusal(
                "This server is not taking jokes. A manager can turn that on in /settings,"
                " by picking a review channel."
            )
        self._require_consent(member)
        self._allowance.check(guild, member)
        waiting = await self.pending(guild)
        if sum(one.member == member for one in waiting) >= WAITING_A_MEMBER:
            raise Refusal(
                f"You have {WAITING_A_MEMBER} jokes waiting. Let the moderators catch up."
            )
        if len(waiting) >= WAITING_A_SERVER:
            raise Refusal(f"{WAITING_A_SERVER} jokes are waiting. Let the moderators catch up.")

    async def offer(
        self, member: str, name: str, place: Place, text: str, category: str | None
    ) -> Submission:
        assert place.guild
        text = _tidy(text)
        async with self._offering:
            await self.check(place.guild, member)
            self._allowance.take(place.guild, member)
            await self._refuse_duplicate(place.guild, place, text)
            if await self.suggested_tier(text) is Tier.NEVER:
                raise Refusal("I cannot tell that one anywhere. Reword it and try again.")
            await self._app.names.remember(place.guild, member, name)
            now = self._app.clock()
            return await store.add_submission(
                self._app.db, place.guild, member, text, category, place.channel, now
            )

    async def suggested_tier(self, text: str) -> Tier:
        embedder = self._app.embedding.embedder
        return (await asyncio.to_thread(screening.tier_of, [text], embedder))[0]

    async def keep(self, member: str, place: Place, text: str) -> Submission:
        """Make a joke of what a moderator has seen in this place, with no further review."""
        assert place.guild
        text, now = _tidy(text), self._app.clock()
        async with self._offering:
            self._require_consent(member)
            await self._refuse_duplicate(place.guild, place, text)
            kept = await store.add_submission(
                self._app.db, place.guild, member, text, None, place.channel, now
            )
            await self.decide(place.guild, kept.id, place.tier)
        return kept

    async def pending(self, guild: int) -> list[Submission]:
        return await store.pending_submissions(self._app.db, guild)

    async def find(self, guild: int, id: int) -> Submission | None:
        return next((one for one in await self.pending(guild) if one.id == id), None)

    async def decide(self, guild: int, id: int, tier: Tier | None) -> Submission | None:
        """Approve at a tier or, with None, reject. Returns None if it is no longer waiting."""
        submission = await self.find(guild, id)
        if not submission:
            return None
        joke = tier and StoredJoke(
            f"member:{id}",
            submission.text,
            tier=tier,
            categories=[submission.category] if submission.category else [],
            guild=guild,
            member=submission.member,
        )
        return (
            submission
            if await store.close_submission(self._app.db, submission, joke or None)
            else None
        )

    def _require_consent(self, member: str) -> None:
        if self._app.consent.opted_out(member):
            raise Refusal("Its author has opted out, so I cannot keep it. /privacy opts back in.")

    async def _refuse_duplicate(self, guild: int, place: Place, text: str) -> None:
        jokes = (await self._app.fitted_jokes.get()).jokes
        known = {id: joke.text for id, joke in jokes.items() if joke.text and not joke.guild}
        known |= {f"waiting:{one.id}": one.text for one in await self.pending(guild)}
        known |= await store.approved(self._app.db, guild)
        same = await asyncio.to_thread(find_duplicate, text, known)
        if same is None:
            return
        if same.startswith("waiting:"):
            raise Refusal("That one, or one very like it, is already waiting for a moderator.")
        if same in jokes and jokes[same].fits(place):
            raise Refusal(f"I know that joke already: it is very like {call(jokes[same])}.")
        raise Refusal("I know that joke already, or one very like it.")


def _tidy(text: str) -> str:
    """Without control characters, padding or empty lines."""
    text = "\n".join(filter(None, map(one_line, text.splitlines())))
    if len(text) > LONGEST or text.count("\n") >= MOST_LINES:
        raise Refusal(f"A joke can have {LONGEST:,} characters on {MOST_LINES} lines at most.")
    if sum(map(str.isalnum, text)) < FEWEST_LETTERS:
        raise Refusal("That is too short for a joke. It needs a few words.")
    return text
