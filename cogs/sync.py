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
        if self.app.home.url:
            self._led = self.app.leads
            self.every(FOLLOWER_SECONDS, self._sync_on_leading)

    async def _sync_on_leading(self) -> None:
        led, self._led = self._led, self.app.leads
        if self._led and not led:
            await self.bot.sync_commands()


async def setup(bot: TightFive) -> None:
    await bot.add_cog(SyncCog(bot))
