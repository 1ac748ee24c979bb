"""A reaction can reach the bot before Discord has told it the id of its own message."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from bot.app import App


class Sending:
    def __init__(self, app: App) -> None:
        self._flights: dict[int | None, list[asyncio.Event]] = defaultdict(list)

    @contextmanager
    def to(self, channel: int | None) -> Iterator[None]:
        """Around sending a joke. Record its post straight after, with no `await` between."""
        flight = asyncio.Event()
        self._flights[channel].append(flight)
        try:
            yield
        finally:
            flight.set()
            self._flights[channel].remove(flight)
            if not self._flights[channel]:
                del self._flights[channel]

    async def landed(self, channel: int) -> None:
        for flight in list(self._flights.get(channel, ())):
            await flight.wait()
