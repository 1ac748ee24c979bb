"""Sending each server its daily post. `bot.servers.daily` says how it stays at one a day."""

import asyncio
import logging

import aiohttp
import discord

from bot.app import App
from bot.client import TightFive
from bot.errors import Refusal
from bot.headlines.service import HeadlineRequest
from bot.jokes.service import Post
from bot.jokes.wording import call
from bot.ratings.scale import signed
from bot.servers.daily import Claim, Schedule
from bot.servers.schedule import is_monday
from bot.tiers import Place, Tier
from cogs.comics import comic_controls, comic_embed
from cogs.headlines import headline_controls, headline_embed
from cogs.ratings.reactions import RatingCog
from cogs.servers.boards import board
from cogs.servers.posting import post_joke
from cogs.ui.channels import (
    PostingChannel,
    anchor_in,
    available,
    say_stopped,
    sent_since,
    why_cannot_post,
)
from cogs.ui.checks import place_of
from cogs.ui.cog import Cog
from cogs.ui.errors import log_failure
from cogs.ui.items import names_in
from cogs.ui.text import plain

log = logging.getLogger(__name__)

CHECK_SECONDS = 30
AT_ONCE = 4  # servers; many choose the same hour, and members' requests share the rate limit
_FINAL = (400, 403, 404)  # trying again would get the same answer


class DailyCog(Cog):
    async def cog_load(self) -> None:
        self._daily = self.app.daily
        self.every(CHECK_SECONDS, self.post_what_is_due)

    async def post_what_is_due(self) -> None:
        waiting = iter(await self._daily.waiting())

        async def work() -> None:
            for id in waiting:
                if guild := available(self.bot, id):
                    await self._serve(guild)

        await asyncio.gather(*(work() for _ in range(AT_ONCE)))

    async def _serve(self, guild: discord.Guild) -> None:
        """Whatever fails without stopping the schedule is tried again at the next check."""
        try:
            await self._post(guild)
        except Refusal as reason:
            await self._stop(guild, str(reason))
        except (aiohttp.ClientError, TimeoutError):
            log.warning("A daily post will be tried again: Discord cannot be reached")
        except Exception as error:
            log_failure("A daily post", error)
            if isinstance(error, discord.HTTPException) and error.status in _FINAL:
                await self._stop(guild, f"Discord refused it, with error code {error.code}")

    async def _stop(self, guild: discord.Guild, reason: str) -> None:
        log.info("The daily post has stopped in server %d: %s", guild.id, reason)
        await self._daily.change(guild.id, stopped=reason)
        await say_stopped(self.bot, guild, "The daily post", reason, "settings show")

    async def _post(self, guild: discord.Guild) -> None:
        schedule, _ = await self._daily.plan(guild.id)
        if not schedule.channel:
            return
        if fault := why_cannot_post(guild, schedule.channel):
            raise Refusal(fault)
        for claim in await self._daily.in_doubt(guild.id):
            await self._resolve(schedule, claim)
        schedule, slot = await self._daily.plan(guild.id)
        channel = guild.get_channel(schedule.channel or 0)
        if slot and slot <= self.app.clock() and isinstance(channel, PostingChannel):
            await self._send(schedule, slot, channel)

    async def _send(self, schedule: Schedule, slot: float, channel: PostingChannel) -> None:
        guild, anchor = schedule.guild, await anchor_in(channel)
        place = place_of(self.app, guild, channel)
        joke = await self._daily.joke(guild, place)
        lines = [f"<@&{schedule.role}>"] * bool(schedule.role)
        if last := await self._daily.last_result(place):
            score = f"**{signed(last.score)}** from {last.raters:,} of you"
            lines.append(f"Last time, {plain(call(last.joke))} got {score}.")
        claim = Claim(guild, slot, channel.id, anchor, joke.id)
        await self._daily.claim(claim)
        post = await post_joke(
            self.bot,
            channel,
            joke,
            "Joke of the day",
            content=" ".join(lines) or None,
            allowed_mentions=discord.AllowedMentions(
                roles=[discord.Object(schedule.role)] if schedule.role else False
            ),
            # Discord answers a repeated nonce with the first message, for a few minutes. That
            # covers a request that was still on its way when the history was read.
            nonce=f"{channel.id:x}{int(slot) // 60:x}",
        )
        await self._daily.settle(claim._replace(joke=post.joke), post.message)
        await self._follow_up(schedule, claim)

    async def _resolve(self, schedule: Schedule, claim: Claim) -> None:
        """Look in the channel for a post that was claimed and never recorded."""

        def is_it(message: discord.Message) -> bool:
            return not message.interaction_metadata and claim.joke in names_in(message)

        try:
            sent = await sent_since(self.bot, claim.channel, claim.anchor, is_it)
        except (discord.NotFound, discord.Forbidden):  # the post has since moved elsewhere
            sent = None
        if not sent:
            await self._daily.release(claim)
            return
        post = Post(sent.id, claim.channel, claim.guild, claim.joke)
        await self.app.jokes.record(None, (), post)
        await self._daily.settle(claim, sent.id)
        self.bot.dispatch("post_adopted", sent.id, claim.slot)
        if await (faces := RatingCog.of(self.bot).faces).reserve(post.channel, None):
            await faces.add(self.bot, post)
        await self._follow_up(schedule, claim)

    async def _follow_up(self, schedule: Schedule, claim: Claim) -> None:
        """Each extra is a silent message of its own, so that it keeps its buttons."""
        channel = self.bot.get_channel(claim.channel)
        if not isinstance(channel, PostingChannel):
            return
        place = place_of(self.app, claim.guild, channel)
        try:
            if schedule.headline:
                await send_headline(self.app, channel, place)
            if schedule.xkcd:
                await send_comic(self.app, channel, place, claim)
            if schedule.recap and is_monday(schedule, claim.slot):
                embeds, view = await board(self.app, place, week=True)
                await channel.send("The week in review", embeds=embeds, view=view, silent=True)
        except Exception as error:  # the day's post is made, and this must not stop tomorrow's
            log_failure("Following up a daily post", error)


async def send_headline(app: App, channel: PostingChannel, place: Place) -> None:
    headlines = app.headlines
    story = await headlines.write(HeadlineRequest(guild=channel.guild.id))
    await headlines.save(story)
    if place.shows(Tier.CLEAN, f"headline:{story.id}"):
        await channel.send(
            embed=headline_embed(story), view=headline_controls(story.id), silent=True
        )


async def send_comic(app: App, channel: PostingChannel, place: Place, claim: Claim) -> None:
    daily = app.daily
    if hit := await daily.new_comic(claim.guild, place):
        alt = await app.xkcd.alt(hit.comic.num) if hit.alt_allowed else None
        await channel.send(embed=comic_embed(hit, alt), view=comic_controls([hit]), silent=True)
        await daily.note_comic(claim, hit.comic.num)


async def setup(bot: TightFive) -> None:
    await bot.add_cog(DailyCog(bot))
