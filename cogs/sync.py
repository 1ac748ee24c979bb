"""Looks at the commands each hour, in case they were wiped on Discord's side, and on becoming the
leader, in case the last one ran an older version.
"""

from bot.client import TightFive
from cogs.ui.cog import Cog

CHECK_SECONDS = 3600
FOLLOWER_SECONDS = 2


class SyncCog(Cog):
    async def cog_load(self) -> None:
        self.every(CHECK_SECONDS, self.bot.sync_commands)
        if not self.app.leads:
            self._follower = self.every(FOLLOWER_SECONDS, self._sync_on_leading)

    async def _sync_on_leading(self) -> None:
        if self.app.leads:
            await self.bot.sync_commands()
            self._follower.stop()


async def setup(bot: TightFive) -> None:
    await bot.add_cog(SyncCog(bot))
