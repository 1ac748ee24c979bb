"""The real bot in a simulated server, with a manager and two members."""

import logging
from contextlib import AsyncExitStack, asynccontextmanager

import discord
import numpy as np
import simcord
from simcord.backend import serializers

import cogs.peers
from bot.app import open_app
from bot.client import PERMISSIONS, TightFive

# A club has no other process to keep up with, and a simulated hour would poll for one 3,600 times.
del cogs.peers.setup


class Club:
    def __init__(self, home):
        self.home = home
        self.env = None
        self._running = AsyncExitStack()

    def now(self):
        return self.env.now().timestamp()

    async def new_bot(self):
        self.app = await self._running.enter_async_context(
            open_app(self.home, clock=self.now, rng=np.random.default_rng(0))
        )
        self.bot = TightFive(self.app, shard_count=1)
        return self.bot

    def furnish(self):
        env = self.env
        self.guild = env.create_guild("Comedy Cellar")
        self.general = self.guild.create_text_channel("general")
        managers = self.guild.create_role(
            "Mods", permissions=discord.Permissions(manage_guild=True)
        )
        self.manager = self.guild.add_member(env.create_user("mia"), roles=[managers])
        self.ann = self.guild.add_member(env.create_user("ann"))
        self.bob = self.guild.add_member(env.create_user("bob"))
        assert self.bot.get_guild(self.guild.id).me.guild_permissions >= PERMISSIONS

    @asynccontextmanager
    async def outage(self):
        """The bot is down inside this block, and a new one has started after it."""
        await self.env.settle()
        for cog in list(self.bot.cogs):
            await self.bot.remove_cog(cog)
        yield
        await self.env.settle()
        await self._running.aclose()
        await self.env.restart_bot(await self.new_bot())

    async def restart(self):
        async with self.outage():
            pass

    async def idle(self, seconds, *, but=()):
        """A long wait, before which the scheduled jobs stop, but for those of these cogs."""
        for cog in self.bot.cogs.values():
            for loop in () if isinstance(cog, but) else cog._loops:
                loop.cancel()
        await self.env.advance_time(seconds)

    async def set(self, **values):
        """Change the server's settings without going through /settings."""
        await self.app.settings.change(self.guild.id, lambda s: vars(s).update(values))


class _PatientEnv(simcord.Env):
    """simcord gives a start-up five seconds whatever it is told, too few on a busy machine."""

    async def _settle_internal(self, *, timeout=None, **options):
        await super()._settle_internal(**options)


def _as_the_bot_sees_it(backend, message, **options):
    """simcord's history forgets which reactions are the bot's own, and Discord's does not."""
    return _message_payload(backend, message, **options | {"for_user": backend.bot_user.id})


_message_payload, serializers.message_payload = serializers.message_payload, _as_the_bot_sees_it


class _Bugs(logging.Handler):
    """The error boundary hides bugs from members. It must not hide them from tests."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.found = []

    def emit(self, record):
        if record.exc_info:
            self.found.append(record.exc_info[1])


@asynccontextmanager
async def open_club(home):
    club, bugs = Club(home), _Bugs()
    club.bugs = bugs.found  # a test that provokes one on purpose clears this list
    logging.getLogger().addHandler(bugs)
    try:
        club.env = _PatientEnv(await club.new_bot(), settle_timeout=120)
        await club.env.start()
        club.furnish()
        await club.env.settle()
        yield club
    finally:
        if club.env:
            await club.env.shutdown()
        logging.getLogger().removeHandler(bugs)
        await club._running.aclose()
    if bugs.found:
        raise bugs.found[0]


def text_of(message):
    """Everything that a member can read in a message."""
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text, embed.author.name]
        parts += [text for field in embed.fields for text in (field.name, field.value)]
    return "\n".join(part for part in parts if part)


def custom_ids(message):
    rows = message.components
    return [item["custom_id"] for row in rows for item in row["components"] if "custom_id" in item]


def joke_in(message):
    (why,) = (id for id in custom_ids(message) if id.startswith("joke:why:"))
    return why.removeprefix("joke:why:")


async def rate_by_menu(member, message, score):
    """Opens the menu under a joke and picks a score. Returns the last that they were told."""
    menu = (await member.click(message, label="Rate…")).response
    if menu.components:
        picked = await member.select(menu, [str(score)])
        return picked.followups[-1] if picked.followups else menu
    return menu
