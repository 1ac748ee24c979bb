"""Moving rounds on at their deadlines, and keeping exactly one message true for each.

The database says what a round is, and its message is only ever redrawn from that, so any step here
can be repeated. A message is edited in place. If it was deleted, or a new stage would go unnoticed,
another is sent in its stead. Before sending, the channel's newest message is noted: after a crash,
what follows that one shows whether ours arrived.
"""

import asyncio
import io
import logging
from contextlib import suppress
from dataclasses import replace

import aiohttp
import discord

from bot.client import TightFive
from bot.openmic.rounds import DailyRound, Kind, Length, Round, Stage
from cogs.openmic.screens import round_card
from cogs.ui.channels import anchor_in, available, say_stopped, sent_since, why_cannot_post
from cogs.ui.checks import place_of
from cogs.ui.cog import Cog
from cogs.ui.controls import Card
from cogs.ui.errors import log_failure
from cogs.ui.items import custom_ids

log = logging.getLogger(__name__)

TICK_SECONDS = 1
CHECK_SECONDS = 30
AT_ONCE = 8  # rounds; members' requests share the rate limit
BURIED = 5  # messages below a round's, after which its next stage is posted afresh
ARCHIVED_THREAD = 50083  # which takes no edit, and is reopened by a new message


class PostingCog(Cog):
    async def cog_load(self) -> None:
        self._game = self.app.openmic
        self._attending: dict[int, asyncio.Task[None]] = {}
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._ticker = self.every(CHECK_SECONDS, self._tick)
        self.every(CHECK_SECONDS, self._start_what_is_due)
        self.every(6 * 3600, self._game.sweep, leader=True)

    async def cog_unload(self) -> None:
        await super().cog_unload()
        for task in self._attending.values():
            task.cancel()

    async def _start_what_is_due(self) -> None:
        for daily in await self._game.schedules_due():
            if guild := available(self.bot, daily.guild):
                try:
                    await self._start_daily(guild, daily)
                except Exception as error:  # it stays due, and must not hold up other servers'
                    log_failure("Starting a daily open mic", error)

    def wake(self) -> None:
        """The deadlines are watched closely only while there is a round."""
        self._ticker.change_interval(seconds=TICK_SECONDS)

    def attend(self, id: int) -> None:
        if id not in self._attending:
            self._attending[id] = asyncio.create_task(self._attend(id))

    async def _tick(self) -> None:
        busy = await self._game.any_unfinished()
        self._ticker.change_interval(seconds=TICK_SECONDS if busy else CHECK_SECONDS)
        for id, guild in await self._game.due() if busy else ():
            if available(self.bot, guild):
                self.attend(id)

    async def _start_daily(self, guild: discord.Guild, daily: DailyRound) -> None:
        if "openmic" in self.app.settings.of(guild.id).disabled:
            return
        if fault := why_cannot_post(guild, daily.channel):
            await self._game.schedule(guild.id, None)
            await say_stopped(self.bot, guild, "The daily open mic", fault, "openmic")
        elif all(r.length is Length.QUICK for r in await self._game.running_in(daily.channel)):
            place = place_of(self.app, guild.id, guild.get_channel(daily.channel))
            kind = Kind(daily.kind) if daily.kind else None
            self.attend((await self._game.start(place, Length.ALL_DAY, kind, None)).id)
            self.wake()

    async def _attend(self, id: int) -> None:
        """What fails here leaves the round due, and so is tried again."""
        try:
            round = await self._game.bring_up_to_date(id)
            async with self._turns:
                await self._show(round)
            await self._game.settle(round)
        except (aiohttp.ClientError, TimeoutError):
            log.warning("An open mic message will be tried again: Discord cannot be reached")
        except Exception as error:
            log_failure("Showing an open mic round", error)
        finally:
            del self._attending[id]

    async def _show(self, round: Round) -> None:
        """With its channel lost, a round runs on unseen, and its result goes to the moderators."""
        try:
            await self._show_in_channel(round)
        except discord.HTTPException as error:
            if error.status not in (400, 403, 404):
                raise
            log_failure("Showing an open mic round", error)
            review = self.app.settings.of(round.guild).review_channel
            unseen = round.stage is Stage.OVER and round.shown != round.stage
            if unseen and review and review != round.channel:
                await self._show(replace(round, channel=review, message=None, anchor=None))

    async def _show_in_channel(self, round: Round) -> None:
        channel = self.bot.get_partial_messageable(round.channel)
        if round.anchor and (arrived := await self._find_sent(round)):
            round = await self._adopt(channel, round, arrived)
        if round.message and not await self._would_go_unnoticed(channel, round):
            card, files = await self._draw(round)
            try:
                await channel.get_partial_message(round.message).edit(**card, attachments=files)
            except discord.HTTPException as error:
                if error.status != 404 and error.code != ARCHIVED_THREAD:
                    raise
            else:
                if round.shown != round.stage or round.anchor:
                    await self._game.save_message(replace(round, shown=round.stage, anchor=None))
                return
        if round.running or (round.stage is Stage.OVER and round.shown != round.stage):
            await self._send(channel, round)

    async def _would_go_unnoticed(self, channel: discord.PartialMessageable, round: Round) -> bool:
        """An edit marks no channel as unread, and is not seen far up a busy one."""
        if round.stage not in (Stage.VOTING, Stage.OVER) or round.shown == round.stage:
            return False
        if round.length is Length.ALL_DAY:
            return True
        later = channel.history(after=discord.Object(round.message or 0), limit=BURIED)
        return len([message async for message in later]) == BURIED

    async def _send(self, channel: discord.PartialMessageable, round: Round) -> None:
        card, files = await self._draw(round)
        await self._game.save_message(replace(round, anchor=await anchor_in(channel)))
        # Discord answers a repeated nonce with the first message, for a few minutes. That covers a
        # request that was still on its way when the history was read.
        nonce = f"{round.message or channel.id:x}{round.stage[0]}{round.id:x}"
        sent = await channel.send(**card, files=files, nonce=nonce)
        await self._adopt(channel, round, sent)

    async def _find_sent(self, round: Round) -> discord.Message | None:
        mark = f"openmic:moderate:{round.id}"
        return await sent_since(
            self.bot, round.channel, round.anchor or 0, lambda sent: mark in custom_ids(sent)
        )

    async def _adopt(
        self, channel: discord.PartialMessageable, round: Round, sent: discord.Message
    ) -> Round:
        if round.message and round.message != sent.id:
            with suppress(discord.NotFound):
                await channel.get_partial_message(round.message).delete()
        round = replace(round, message=sent.id, shown=round.stage, anchor=None)
        await self._game.save_message(round)
        return round

    async def _draw(self, round: Round) -> tuple[Card, list[discord.File]]:
        guild = self.bot.get_guild(round.guild)
        channel = guild.get_channel_or_thread(round.channel) if guild else None
        place, standing = place_of(self.app, round.guild, channel), await self._game.standing(round)
        card = round_card(round, standing, place)
        winner = next((entry for entry in standing.entries if entry.place == 1), None)
        can_attach = channel and channel.permissions_for(channel.guild.me).attach_files
        if not (round.kind is Kind.HEADLINE and winner and place.shows(winner.tier) and can_attach):
            return card, []
        _, name, username = winner.author
        png = await self.app.headlines.winner_card(round.prompt, winner.text, name, username)
        card["embed"].set_image(url="attachment://winner.png")
        alt = f"A tabloid front page: {round.with_line(winner.text)}"
        return card, [discord.File(io.BytesIO(png), "winner.png", description=alt)]


async def setup(bot: TightFive) -> None:
    await bot.add_cog(PostingCog(bot))
