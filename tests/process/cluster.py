"""Two real processes with two shards each, which share a PostgreSQL database and nothing else."""

import asyncio
import json
import os
import re
import time
from contextlib import asynccontextmanager

import asyncpg

from bot.app import open_app
from bot.home import Home, Url
from tests.conftest import configure
from tests.postgres import database
from tests.process.link import Link
from tests.process.stage import open_stage
from tests.standin.process import launch, until
from tests.standin.world import snowflake

RANGES, SHARDS = ("0-1", "2-3"), 4
MANAGER = 10**17 - 1000
BRISK = {  # how often the bot looks for work, which changes nothing but how long a run takes
    "cogs.servers.daily:CHECK_SECONDS": 1,
    "cogs.openmic.posting:CHECK_SECONDS": 1,
    "bot.openmic.service:RETRY_SECONDS": 2,
    "cogs.ratings.reactions:RETRY_SECONDS": 1,
    "cogs.ratings.readback:RETRY_SECONDS": 1,
    "cogs.ratings.readback:PAUSE": 0.005,
    "cogs.jokes.command:CHECK_SECONDS": 1,
}


class Cluster:
    def __init__(self, stage, server, url, link, folder):
        self.stage, self.server, self.url, self.link = stage, server, url, link
        self.discord, self.rest, self.gateway = stage.discord, stage.rest, stage.gateway
        self.constants = dict(BRISK)
        linked = Url.read(url.secret.replace(f":{server.port}/", f":{link.port}/"))
        self.homes = [Home(folder / name, linked) for name in RANGES]
        self.bots = [None, None]
        for n, home in enumerate(self.homes):
            home.root.mkdir()
            self.configure(n)
        self.channels = [self.add_server(shard) for shard in range(SHARDS)]
        self.discord.managers.add(MANAGER)
        self._clock = folder / "ahead"
        self._clock.touch()
        os.utime(self._clock, (0, 0))

    def configure(self, n, **values):
        configure(self.homes[n], embedding_folder="none", **values)  # it would slow every start

    def add_server(self, shard):
        """Its channel."""
        id = next(id for id in iter(snowflake, None) if (id >> 22) % SHARDS == shard)
        return self.discord.add_guild(id=id).channels[0]

    def channels_of(self, n):
        return self.channels[2 * n : 2 * n + 2]

    def now(self):
        return time.time() + self._clock.stat().st_mtime

    def skip(self, seconds):
        os.utime(self._clock, (0, self._clock.stat().st_mtime + seconds))

    async def launch(self, home, *arguments):
        variables = {
            "STANDIN_AHEAD": str(self._clock),
            "STANDIN_CONSTANTS": json.dumps(self.constants),
        }
        starting = launch(self.discord, home, "--hasty", "run", *arguments, variables=variables)
        return await self.stage.enter(starting)

    async def start(self, *which):
        """Both, unless it is told which."""
        for n in which or (0, 1):
            shards = "--shards", RANGES[n], "--shard-count", SHARDS
            self.bots[n] = await self.launch(self.homes[n], *shards)
        for n in which or (0, 1):
            await self.bots[n].says("Ready in")

    async def leader(self):
        """Its number, once exactly one says that it leads."""

        def leading():
            said = (re.findall("This process (.*)", bot.log) for bot in self.bots)
            return [n for n, lines in enumerate(said) if lines[-1:] == ["leads"]]

        await until(lambda: len(leading()) == 1, pause=0.05)
        return leading()[0]

    async def query(self, sql, *values):
        """Not through the link."""
        connection = await asyncpg.connect(self.url.secret)
        try:
            return list(map(tuple, await connection.fetch(sql, *values)))
        finally:
            await connection.close()

    def elsewhere(self):
        """The services, as a third process has them."""
        return open_app(Home(self.homes[0].root, self.url))

    async def take_submissions(self, channel):
        """Returns once the running bot has heard of it."""

        def edit(settings):
            settings.review_channel = channel.id

        async def has_form():
            return not await self.discord.command(MANAGER, channel, "submit")

        async with self.elsewhere() as app:
            await app.settings.change(channel.guild.id, edit)
        await until(has_form, pause=0.1)

    async def end_connections(self):
        await self.query("""
            SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE datname = current_database() AND pid != pg_backend_pid()""")

    @asynccontextmanager
    async def server_stopped(self, mode):
        await asyncio.to_thread(self.server.stop, mode)
        try:
            yield
        finally:
            await asyncio.to_thread(self.server.start)


@asynccontextmanager
async def open_cluster(server, folder):
    """On an empty database, with no process started. A logged password fails the test."""
    with database(server.url) as url:
        async with Link(server.port).serving() as link, open_stage(None, shards=SHARDS) as stage:
            yield Cluster(stage, server, url, link, folder)
    assert not any(server.password in process.log for process in stage.processes)
