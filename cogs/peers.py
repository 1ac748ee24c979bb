"""Keeps up with the other processes on a PostgreSQL database."""

from bot.client import TightFive
from cogs.ui.cog import Cog

CHECK_SECONDS = 1


class PeersCog(Cog):
    async def cog_load(self) -> None:
        self.every(CHECK_SECONDS, self.app.peers.take_in_choices)
        self.every(CHECK_SECONDS, self.app.peers.take_in_models)
        self.every(60, self.app.peers.prune, leader=True)


async def setup(bot: TightFive) -> None:
    if bot.app.home.url:
        await bot.add_cog(PeersCog(bot))
