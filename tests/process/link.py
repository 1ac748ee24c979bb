"""The network between the bot and a server on loopback, which a test can cut."""

import asyncio
from contextlib import asynccontextmanager, suppress


class Link:
    """A cut loses every connection for good and tells neither end, as a failed router does."""

    def __init__(self, server_port):
        self.port = None
        self._server_port = server_port
        self._cut, self._era = False, 0  # a connection works only in the era that it was made in
        self._trigger = None
        self._ends, self._joins = set(), set()

    @asynccontextmanager
    async def serving(self):
        async with await asyncio.start_server(self._join, "127.0.0.1", 0) as listener:
            self.port = listener.sockets[0].getsockname()[1]
            try:
                yield self
            finally:
                for end in self._ends:
                    end.close()
                await asyncio.gather(*self._joins)

    def cut(self):
        self._cut, self._era = True, self._era + 1

    def cut_at(self, text):
        """Cuts when the bot next sends this, which is lost. Await the result for that moment."""
        self._trigger = text.encode(), asyncio.get_running_loop().create_future()
        return self._trigger[1]

    def mend(self):
        self._cut = False

    async def _join(self, from_bot, to_bot):
        self._joins.add(asyncio.current_task())
        era = None if self._cut else self._era
        try:
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._server_port)
        except OSError:
            to_bot.close()
            return
        self._ends |= {to_bot, to_server}
        await asyncio.gather(
            self._carry(from_bot, to_server, era, watched=True),
            self._carry(from_server, to_bot, era),
        )

    async def _carry(self, source, end, era, *, watched=False):
        with suppress(ConnectionError):
            while data := await source.read(1 << 16):
                if watched and self._trigger and self._trigger[0] in data:
                    (_, met), self._trigger = self._trigger, None
                    met.set_result(None)
                    self.cut()
                if era == self._era and not end.is_closing():
                    end.write(data)
        if era == self._era:
            end.close()
            self._ends.discard(end)
