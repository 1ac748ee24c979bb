"""The base of every cog."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, Self, cast

from discord.ext import commands, tasks
from discord.utils import MISSING

from bot.client import TightFive
from cogs.ui.errors import log_failure


class Cog(commands.Cog):
    def __init__(self, bot: TightFive) -> None:
        self.bot, self.app = bot, bot.app
        self._loops: list[tasks.Loop[Any]] = []

    @classmethod
    def of(cls, bot: TightFive) -> Self:
        """The running cog, for a control or another cog that needs its state."""
        return cast(Self, bot.cogs[cls.__name__])

    @classmethod
    def listener(cls, name: str = MISSING) -> Callable[[Any], Any]:
        """A raw event is something that a member did, so a shutdown waits for its listener."""
        register = super().listener(name)

        def decorate(handler: Any) -> Any:
            @wraps(handler)
            async def awaited(self: Cog, *details: object) -> None:
                self.bot.finish_before_closing()
                await handler(self, *details)

            raw = (name or handler.__name__).startswith("on_raw_")
            return register(awaited if raw else handler)

        return decorate

    def every(
        self, seconds: float, job: Callable[[], Awaitable[object]], *, leader: bool = False
    ) -> tasks.Loop[Any]:
        """Run a job once the bot is ready, then at an interval. A failure is logged, no more.

        With `leader`, it is passed over while another process leads.
        """

        @tasks.loop(seconds=seconds)
        async def loop() -> None:
            try:
                if self.app.leads or not leader:
                    await job()
            except Exception as error:
                log_failure(job.__qualname__, error)

        loop.before_loop(self.bot.wait_until_ready)
        loop.start()
        self._loops.append(loop)
        return loop

    async def cog_unload(self) -> None:
        for loop in self._loops:
            loop.cancel()
