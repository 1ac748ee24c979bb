"""Reactions as ratings. Raw events, because the others need a cache that a restart empties."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import discord
from cachetools import LRUCache

from bot.app import App
from bot.client import TightFive
from bot.jokes.service import Post
from bot.ratelimit import RateLimit
from bot.ratings.scale import spelling
from bot.ratings.service import Reaction
from bot.shards import Shards
from cogs.ratings.readback import Reader
from cogs.ui.checks import member_of
from cogs.ui.cog import Cog
from cogs.ui.errors import log_failure
from cogs.ui.items import custom_ids

# Five requests a message: half of Discord's global 50 a second, which reactions count against.
MESSAGES_A_SECOND = 5
# A channel takes about four reactions a second, so more messages than this would be a queue.
AT_ONCE_IN_A_CHANNEL = 2
AT_ONCE = 10  # reached only when Discord is holding requests back

RETRY_SECONDS = 15
_WHY = "joke:why:"  # the button that every joke message has
_NEEDED = discord.Permissions(view_channel=True, read_message_history=True, add_reactions=True)


class RatingCog(Cog):
    def __init__(self, bot: TightFive) -> None:
        super().__init__(bot)
        self._ratings = self.app.ratings
        self._reader = Reader(bot)
        self._looked_at = LRUCache[int, bool](5000)  # our messages that are no jokes
        self._failed: dict[int, float] = {}  # messages with an event that was not stored, and when
        self._failed_logins = set[int]()  # shards whose posts could not be marked as unread
        self.sending, self.faces = Sending(), Faces(self.app)

    async def cog_load(self) -> None:
        self.every(6 * 3600, self.app.jokes.prune, leader=True)
        self.every(RETRY_SECONDS, self._read_back_failures)

    async def cog_unload(self) -> None:
        await super().cog_unload()
        self._reader.stop()

    @Cog.listener()
    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        own = self.bot.user and self.bot.user.id
        by_a_bot = event.user_id == own or (event.member and event.member.bot)
        if not by_a_bot and event.message_author_id in (own, None):
            async with self._storing(event.channel_id, event.message_id):
                if not await self._ratings.react(event.message_id, _reaction(event)):
                    await self._adopt(event)

    @Cog.listener()
    async def on_raw_reaction_remove(self, event: discord.RawReactionActionEvent) -> None:
        async with self._storing(event.channel_id, event.message_id):
            await self._ratings.unreact(event.message_id, _reaction(event))

    @Cog.listener()
    async def on_raw_reaction_clear(self, event: discord.RawReactionClearEvent) -> None:
        async with self._storing(event.channel_id, event.message_id):
            await self._ratings.clear(event.message_id)

    @Cog.listener()
    async def on_raw_reaction_clear_emoji(self, event: discord.RawReactionClearEmojiEvent) -> None:
        async with self._storing(event.channel_id, event.message_id):
            await self._ratings.clear(event.message_id, spelling(str(event.emoji)))

    @Cog.listener()
    async def on_shard_connect(self, shard: int) -> None:
        """A new login, as opposed to a resume: Discord will not replay what was missed."""
        await self._note_login(shard)
        self._reader.wake()

    @Cog.listener()
    async def on_post_adopted(self, message: int, missed_until: float) -> None:
        """A post was recorded late, so its first reactions went unheeded."""
        await self.app.read_back.note_missed([message], missed_until)
        self._reader.wake()

    async def _adopt(self, event: discord.RawReactionActionEvent) -> None:
        """Any joke message of ours takes ratings, also one that is old or was never recorded."""
        if event.message_id in self._looked_at:
            return
        channel = self.bot.get_partial_messageable(event.channel_id)
        try:
            message = await channel.fetch_message(event.message_id)
        except (discord.NotFound, discord.Forbidden):
            message = None
        if not (message and message.author == self.bot.user and (joke := joke_on(message))):
            self._looked_at[event.message_id] = True
            return
        post, posted_at = Post(message.id, channel.id, event.guild_id, joke), message.created_at
        await self.app.jokes.record_late(post, posted_at.timestamp(), member_of(event.user_id))
        await self._ratings.react(message.id, _reaction(event))
        self.bot.dispatch("post_adopted", message.id, posted_at.timestamp())

    @asynccontextmanager
    async def _storing(self, channel: int, message: int) -> AsyncIterator[None]:
        await self.sending.landed(channel)
        self._reader.note_event(message)
        try:
            yield
        except Exception:  # such as a full disk
            self._failed[message] = self.app.clock()
            raise

    async def _note_login(self, shard: int) -> None:
        try:
            await self.app.read_back.note_login(Shards(shard, shard, self.bot.shard_count or 1))
        except Exception:
            self._failed_logins.add(shard)
            raise

    async def _read_back_failures(self) -> None:
        while self._failed_logins:
            await self._note_login(self._failed_logins.pop())
        for message, at in list(self._failed.items()):
            await self.app.read_back.note_missed([message], at)
            del self._failed[message]
        if await self.app.read_back.unread():
            self._reader.wake()


def joke_on(message: discord.Message) -> str | None:
    ids = custom_ids(message)
    return next((id.removeprefix(_WHY) for id in ids if id.startswith(_WHY)), None)


def _reaction(event: discord.RawReactionActionEvent) -> Reaction:
    return Reaction(member_of(event.user_id), spelling(str(event.emoji)), event.burst)


class Sending:
    """A reaction can reach the bot before Discord has told it the id of its own message."""

    def __init__(self) -> None:
        self._flights: dict[int | None, list[asyncio.Event]] = defaultdict(list)

    @contextmanager
    def to(self, channel: int | None) -> Iterator[None]:
        """Around sending a joke. Record its post straight after, with no `await` between."""
        flight = asyncio.Event()
        self._flights[channel].append(flight)
        try:
            yield
        finally:
            flight.set()
            self._flights[channel].remove(flight)
            if not self._flights[channel]:
                del self._flights[channel]

    async def landed(self, channel: int) -> None:
        for flight in list(self._flights.get(channel, ())):
            await flight.wait()


class Faces:
    """Puts the five faces on a joke. One that cannot have them gets buttons instead."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._budget = RateLimit(app.clock)
        self._busy = Counter[int]()

    async def reserve(self, channel: int, permissions: discord.Permissions | None) -> bool:
        """Whether the next joke there gets them. `permissions` is None if unknown, as in a DM."""
        return (
            (permissions is None or permissions >= _NEEDED)
            and self._busy[channel] < AT_ONCE_IN_A_CHANNEL
            and self._busy.total() < AT_ONCE
            and not self._budget.take("all", MESSAGES_A_SECOND, 1)
            and await self._app.peers.take("faces", MESSAGES_A_SECOND, 1)
        )

    async def add(self, client: discord.Client, post: Post) -> None:
        """Call this after `reserve`, once the joke is out."""
        message = client.get_partial_messageable(post.channel).get_partial_message(post.message)
        self._busy += Counter([post.channel])
        try:
            for face in self._app.ratings.scale.faces:
                await message.add_reaction(discord.PartialEmoji.from_str(face))
        except discord.HTTPException as error:
            log_failure("Adding the faces", error)
        finally:
            self._busy -= Counter([post.channel])


async def setup(bot: TightFive) -> None:
    await bot.add_cog(RatingCog(bot))
