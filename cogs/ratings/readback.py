"""Asks Discord, slowly, what reactions the unread jokes carry now."""

import asyncio
import logging
from collections import defaultdict
from itertools import islice

import aiohttp
import discord

from bot.client import TightFive
from bot.ratings.readback import Reaction, Unread
from bot.ratings.scale import spelling
from cogs.ui.checks import member_of
from cogs.ui.errors import log_failure

log = logging.getLogger(__name__)

PAUSE = 0.1  # between requests, which leaves four fifths of Discord's limit to everything else
PAGE = 100  # messages, or members, that Discord lists in one answer
RETRY_SECONDS = 15
CHANNELS_A_ROUND = 50  # before the long list of unread posts is fetched again


class Reader:
    def __init__(self, bot: TightFive) -> None:
        self._bot, self._service = bot, bot.app.read_back
        self._reading: asyncio.Task[None] | None = None
        self._woken = False
        self._changed: set[int] = set()  # by live events, since the page in hand was asked for

    def wake(self) -> None:
        """There are unread posts."""
        self._woken = True
        if not self._reading:
            self._reading = asyncio.create_task(self._run())

    def stop(self) -> None:
        if self._reading:
            self._reading.cancel()

    def note_event(self, message: int) -> None:
        if self._reading:
            self._changed.add(message)

    async def _run(self) -> None:
        try:
            await self._bot.wait_until_ready()
            while self._woken:
                self._woken = False
                log.info("Read back the reactions on %d recent jokes", await self._read_all())
        except Exception as error:  # what is unread stays so, and the cog tries again
            log_failure("Reading back reactions", error)
        finally:
            self._reading = None

    async def _read_all(self) -> int:
        done, tried = 0, set[int]()
        while unread := await self._service.unread():
            due = defaultdict[int, list[Unread]](list)
            for post in unread:
                if post.message not in tried:
                    due[post.channel].append(post)
            for posts in islice(due.values(), CHANNELS_A_ROUND):
                done += await self._read_page(posts)
                tried.add(posts[0].message)
            if not due:
                log.warning("The reactions on %d jokes could not be read back yet", len(unread))
                await asyncio.sleep(RETRY_SECONDS)
                tried.clear()
        return done

    async def _read_page(self, posts: list[Unread]) -> int:
        """The first of a channel's posts, and any others among the messages just before it."""
        self._changed.clear()
        first, channel = posts[0], self._bot.get_partial_messageable(posts[0].channel)
        done = 0
        try:
            await self._pause(1)
            history = channel.history(limit=PAGE, before=discord.Object(first.message + 1))
            page = {message.id: message async for message in history}
            if first.message not in page:
                await self._service.give_up(first)
            for post in posts:
                if post.message in page:
                    done += await self._read(post, page[post.message])
        except (discord.Forbidden, discord.NotFound):  # 10,000 refusals get an address blocked
            for post in posts:
                await self._service.give_up(post)
        except (aiohttp.ClientError, OSError):
            pass
        except discord.HTTPException as error:
            log_failure("Reading back reactions", error)
            if error.status < 500:
                await self._service.give_up(first)
        return done

    async def _read(self, post: Unread, message: discord.Message) -> bool:
        """Every holder is listed: an unchanged count may hide one member in place of another."""
        stored, shown, own = await self._service.stored(post), [], set()
        try:
            for reaction in message.reactions:
                emoji = spelling(str(reaction.emoji))
                own |= {emoji} if reaction.me else set()
                if self._bot.app.ratings.scale.mark(emoji):
                    if reaction.normal_count > reaction.me:
                        shown += await self._holders(reaction, burst=False)
                    if reaction.burst_count:
                        shown += await self._holders(reaction, burst=True)
        except discord.NotFound:  # deleted since the page came
            await self._service.give_up(post)
            return True
        if post.message in self._changed:
            return False
        await self._service.settle(post, stored, shown, own)
        return True

    async def _holders(self, reaction: discord.Reaction, *, burst: bool) -> list[Reaction]:
        await self._pause(1 + reaction.count // PAGE)
        kind = discord.ReactionType.burst if burst else discord.ReactionType.normal
        return [
            Reaction(member_of(user.id), spelling(str(reaction.emoji)), burst)
            async for user in reaction.users(type=kind)
            if not user.bot
        ]

    async def _pause(self, requests: int) -> None:
        """Discord's limit is for all processes together."""
        await asyncio.sleep(PAUSE * requests / self._bot.app.shards.share)
