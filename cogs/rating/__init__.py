"""Reactions as ratings. Raw events, because the others need a cache that a restart empties."""

import discord

from bot.client import TightFive
from bot.scale import spelling
from bot.services.rating import Ratings
from bot.store.rating import Reaction
from cogs.kit.cog import Cog
from cogs.kit.door import member_of
from cogs.rating.readback import Reader
from cogs.rating.sending import Sending


class RatingCog(Cog):
    def __init__(self, bot: TightFive) -> None:
        super().__init__(bot)
        self._ratings = self.app.service(Ratings)
        self._reader = Reader(bot)

    @Cog.listener()
    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        own = self.bot.user and self.bot.user.id
        by_a_bot = event.user_id == own or (event.member and event.member.bot)
        if not by_a_bot and event.message_author_id in (own, None):
            await self._make_way(event.channel_id, event.message_id)
            await self._ratings.react(event.message_id, _reaction(event))

    @Cog.listener()
    async def on_raw_reaction_remove(self, event: discord.RawReactionActionEvent) -> None:
        await self._make_way(event.channel_id, event.message_id)
        if self.bot.user and event.user_id == self.bot.user.id:
            await self._ratings.lose_face(event.message_id, _reaction(event).emoji)
        else:
            await self._ratings.unreact(event.message_id, _reaction(event))

    @Cog.listener()
    async def on_raw_reaction_clear(self, event: discord.RawReactionClearEvent) -> None:
        await self._make_way(event.channel_id, event.message_id)
        await self._ratings.clear(event.message_id)

    @Cog.listener()
    async def on_raw_reaction_clear_emoji(self, event: discord.RawReactionClearEmojiEvent) -> None:
        await self._make_way(event.channel_id, event.message_id)
        await self._ratings.clear(event.message_id, spelling(str(event.emoji)))

    @Cog.listener()
    async def on_shard_connect(self, shard: int) -> None:
        """A new login, as opposed to a resume: Discord will not replay what was missed."""
        await self._reader.catch_up(self.app.clock())

    @Cog.listener()
    async def on_post_adopted(self, due: float) -> None:
        """A daily post was recorded late, so its first reactions went unheeded."""
        await self._reader.catch_up(due)

    async def _make_way(self, channel: int, message: int) -> None:
        await self.app.service(Sending).landed(channel)
        self._reader.stir(message)


def _reaction(event: discord.RawReactionActionEvent) -> Reaction:
    return Reaction(member_of(event.user_id), spelling(str(event.emoji)), event.burst)


async def setup(bot: TightFive) -> None:
    await bot.add_cog(RatingCog(bot))
