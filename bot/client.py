"""The Discord client. It finds its cogs in the `cogs` package."""

import asyncio
import hashlib
import importlib
import json
import logging
import pkgutil
import sys
from typing import Any, TypeAlias

import discord
from discord import app_commands
from discord.ext import commands

import cogs
from bot.app import App
from bot.db import meta
from bot.errors import Refusal, Unavailable
from bot.login import PERMISSIONS as PERMISSIONS
from bot.login import answer_of, connection_options, invite_link, login_delay
from bot.ratelimit import RateLimit
from bot.shards import ALL
from cogs.ui.errors import log_failure, report_error, send_notice

log = logging.getLogger(__name__)

INTENTS = discord.Intents(guilds=True, guild_reactions=True, dm_reactions=True)
DRAIN_SECONDS = 5
LAST_LOGINS = 10  # of the day's; these are never used
LOGIN_SECONDS = 5.5  # Discord allows each bucket of shards one login in 5


class TightFive(commands.AutoShardedBot):
    def __init__(self, app: App, **options: Any) -> None:
        if app.shards != ALL:
            options |= {"shard_ids": list(app.shards.ids), "shard_count": app.shards.total}
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=CommandTree,
            intents=INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **connection_options() | options,
        )
        self.app = app
        self.limits = RateLimit(app.clock)  # cooldowns and the flood rule, for every feature
        self._command_ids: dict[str, int] = {}
        self._buckets = 1
        self._unfinished = set[asyncio.Task[Any]]()

    async def setup_hook(self) -> None:
        await self.app.settings.load()
        for module in pkgutil.walk_packages(cogs.__path__, "cogs."):
            # Not `load_extension`, which would run a module twice if another cog imports it.
            if setup := getattr(importlib.import_module(module.name), "setup", None):
                await setup(self)
        await self.sync_commands()
        log.info("Add the bot to a server: %s", invite_link(self.application_id or 0))

    async def connect(self, *, reconnect: bool = True) -> None:
        limits = await self.fetch_session_start_limits()
        self._buckets = limits.max_concurrency
        if delay := login_delay(limits):
            log.warning(
                "Only %d of today's %d logins are left, so this one waits %.0f s."
                " Is the bot being restarted in a loop?",
                *(limits.remaining, limits.total, delay),
            )
            await asyncio.sleep(delay)
        await super().connect(reconnect=reconnect)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """A connection that keeps losing its session logs in again without passing `connect`."""
        await super().before_identify_hook(shard_id, initial=initial)
        if not initial and (await self.fetch_session_start_limits()).remaining <= LAST_LOGINS:
            raise Refusal("Today's logins are nearly used up. Start the bot again: it will wait.")
        while not await self._may_log_in(shard_id or 0):
            await asyncio.sleep(LOGIN_SECONDS / 10)

    async def _may_log_in(self, shard: int) -> bool:
        try:
            return await self.app.peers.take(f"login {shard % self._buckets}", 1, LOGIN_SECONDS)
        except Unavailable:
            return False

    async def on_ready(self) -> None:
        log.info("Ready in %d servers on %d shards", len(self.guilds), len(self.shards))

    async def on_app_command_completion(self, interaction: discord.Interaction, _: object) -> None:
        await send_notice(interaction)

    def mention(self, command: str) -> str:
        """A slash command's name, such as "settings show", as a link that runs it."""
        id = self._command_ids.get(command.partition(" ")[0])
        return f"</{command}:{id}>" if id else f"**/{command}**"

    async def on_error(self, event: str, /, *_: object, **__: object) -> None:
        if error := sys.exception():
            log_failure(event, error)

    def finish_before_closing(self) -> None:
        """Called by a handler of something that a member did, so that `close` waits for it."""
        if task := asyncio.current_task():
            self._unfinished.add(task)
            task.add_done_callback(self._unfinished.discard)

    async def close(self) -> None:
        """Stop listening, let the running handlers finish, and only then close the connections."""
        for shard in self.shards.values():
            await shard.disconnect()
        if self._unfinished:
            _, late = await asyncio.wait(self._unfinished, timeout=DRAIN_SECONDS)
            for task in late:
                task.cancel()
        await super().close()

    async def sync_commands(self) -> None:
        """Discord limits how often commands are replaced, so wait for a change on either side."""
        users = (await self.application_info()).user_integration_config is not None
        self.tree.allowed_installs = app_commands.AppInstallationType(guild=True, user=users)
        self.tree.allowed_contexts = app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=users
        )
        try:
            changed = await self._commands_digest() != await meta.get(self.app.db, "commands")
            if changed and self.app.leads:
                log.info("Synced %d commands", len(await self.tree.sync()))
                await meta.put(self.app.db, "commands", await self._commands_digest())
        except discord.HTTPException as error:
            raise Refusal(
                f"Discord refused the bot's commands ({answer_of(error)})."
                " Run `tightfive setup` to check the application, or try again later."
            ) from None

    async def _commands_digest(self) -> str:
        ours = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        registered = await self.tree.fetch_commands()
        self._command_ids = {command.name: command.id for command in registered}
        theirs = {command.id: command.to_dict() for command in registered}
        return hashlib.sha256(json.dumps([ours, theirs], sort_keys=True).encode()).hexdigest()


Interaction: TypeAlias = discord.Interaction[TightFive]


class CommandTree(app_commands.CommandTree[TightFive]):
    async def interaction_check(self, interaction: Interaction, /) -> bool:
        self.client.finish_before_closing()
        return True

    async def on_error(
        self, interaction: Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        name = interaction.command.qualified_name if interaction.command else "unknown"
        await report_error(interaction, f"/{name}", error)
