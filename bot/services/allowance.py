"""Keeps one member from burying a server's managers in reports or submissions."""

import math

from bot.app import App
from bot.errors import Refusal
from bot.recent import Recent

AN_HOUR = 5  # of each kind, by one member in one server


class Allowance(Recent[float]):
    def __init__(self, app: App, what: str) -> None:
        super().__init__(AN_HOUR)
        self._clock, self._what = app.clock, what

    def check(self, guild: int, member: str) -> None:
        times = self[guild, member]
        if len(times) == AN_HOUR and 0 <= (waited := self._clock() - times[0]) < 3600:
            raise Refusal(
                f"That makes {AN_HOUR} {self._what} in an hour."
                f" Try again in {math.ceil(60 - waited / 60)} min."
            )

    def take(self, guild: int, member: str) -> None:
        self.check(guild, member)
        self[guild, member].append(self._clock())
