"""A data folder, a stand-in with one server, and the processes that a test starts on them."""

import os
import shutil
import signal
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import replace

from bot.app import open_app
from bot.ratings import store
from bot.ratings.scale import FACES
from tests.standin.process import launch, python
from tests.standin.server import StandIn
from tests.standin.world import BOT, TOKEN

ANN, BOB, CAT = (10**17 + n for n in range(3))
AWFUL, BAD, NOTHING, GOOD, PERFECT = FACES
READ_BACK = "Read back the reactions"
REFITTED = "Refitted the joke recommender"
SORRY = "Something went wrong"


class Stage:
    def __init__(self, home, discord, running):
        self.home, self.discord, self._running = home, discord, running
        self.rest, self.gateway = discord.rest, discord.gateway
        self.general = discord.add_guild().channels[0]
        self.processes = []
        self.bot = None

    async def enter(self, starting):
        self.processes.append(await self._running.enter_async_context(starting))
        return self.processes[-1]

    async def launch(self, *arguments, **options):
        return await self.enter(launch(self.discord, self.home, "--hasty", *arguments, **options))

    async def start(self):
        self.bot = await self.launch("run")
        await self.bot.says("Ready in")
        return self.bot

    async def terminal(self, *arguments, **options):
        """Starts a command that has nothing to do with Discord, and has no token to try."""
        return await self.enter(python(self.home, "bot", *arguments, token="", **options))

    async def succeeds(self, *arguments):
        command = await self.terminal(*arguments)
        assert await command.ended() == 0, command.log
        return command.log

    def query(self, sql, *parameters):
        return query(self.home, sql, *parameters)

    def forget_models(self):
        shutil.rmtree(self.home.cache / "joke")

    async def freeze_worker(self, bot):
        """Stops the next child that does bulk work, so that a test acts while it is unfinished."""
        await bot.until(bot.workers, pause=0.002)
        worker = bot.workers()[0]
        os.kill(worker, signal.SIGSTOP)
        return worker

    def ratings(self, member):
        return dict(
            self.query(
                "SELECT joke, score FROM ratings JOIN members USING (member) WHERE account = ?",
                str(member),
            )
        )

    async def stored(self, member, message, score):
        await self.bot.until(lambda: self.ratings(member).get(joke_in(message)) == score)

    def joke(self, member=ANN, channel=None, **options):
        return self.discord.command(member, channel or self.general, "joke", **options)

    async def posted(self, member=ANN, channel=None):
        """A public joke, once the bot has finished putting its faces on it."""
        message = await self.joke(member, channel)
        await self.bot.until(lambda: all(message.holders(face) == [BOT] for face in FACES))
        return message

    async def saved(self, member, message, score):
        assert "Saved" in (await self.pick(member, message, score)).text

    def pick(self, member, message, score):
        message = with_menu(message)
        return self.discord.use(member, message, message.control("joke:rate:"), str(score))


def query(home, sql, *parameters):
    with closing(sqlite3.connect(home.sqlite, timeout=60, isolation_level=None)) as db:
        return db.execute(sql, parameters).fetchall()


async def rate(home, member, joke, score):
    async with open_app(home) as app:
        await store.rate(app.db, str(member), joke, None, score, 0)


def joke_in(message):
    return message.control("joke:why:")["custom_id"].removeprefix("joke:why:")


def with_menu(message):
    """A joke's message with the menu of scores on it, as older ones have: one step to a rating."""
    options = [{"label": str(score), "value": str(score)} for score in range(-10, 11)]
    menu = {"type": 3, "custom_id": f"joke:rate:{joke_in(message)}", "options": options}
    return replace(message, body={"components": [{"type": 1, "components": [menu]}]})


async def refusal(process):
    """The one line with which a process failed."""
    assert await process.ended() == 1, process.log
    assert len(process.log.splitlines()) == 1, process.log
    return process.log


@asynccontextmanager
async def open_stage(home, **traits):
    """A request that Discord would refuse, a traceback or a logged token fails the test."""
    async with StandIn(**traits).serving() as discord, AsyncExitStack() as running:
        stage = Stage(home, discord, running)
        try:
            yield stage
        finally:
            logs = "\n".join(process.log for process in stage.processes)
            print(logs)  # pytest shows it with a failure
    assert not discord.rest.violations, discord.rest.violations
    assert "Traceback" not in logs, "a traceback was logged"
    assert TOKEN not in logs
    assert "interaction-token" not in logs
