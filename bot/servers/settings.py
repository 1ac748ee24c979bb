"""What each server's managers have chosen. It is held in memory, by the process that serves it."""

import asyncio
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from bot.app import App
from bot.servers import store
from bot.tiers import Place, Tier

Feature = Literal["joke", "headline", "special", "xkcd", "taste", "top", "submit", "openmic"]
PUBLIC_A_MINUTE = 5


class GuildSettings(BaseModel):
    tier: Tier = Tier.CLEAN
    channel_tiers: dict[int, Tier] = {}
    overrides: dict[str, Tier] = {}  # items re-tiered here; `never` blocks one
    channels: set[int] = set()  # where the bot answers; empty means everywhere
    disabled: set[Feature] = set()
    cooldown: int = 0  # seconds between one member's requests
    private: bool = False  # every reply is ephemeral
    review_channel: int | None = None
    moderator_roles: set[int] = set()
    subjects_off: set[str] = set()  # of jokes
    flood_limits: dict[int, int] = {}  # by channel, in place of PUBLIC_A_MINUTE
    open_mic_for_all: bool = False  # anyone may start a round
    greeted: bool = False


_DEFAULTS = GuildSettings()


class Settings:
    def __init__(self, app: App) -> None:
        self._db, self._shards = app.db, app.shards
        self._revision = -1
        self._guilds: dict[int | None, GuildSettings] = {}
        self._changing = asyncio.Lock()

    async def load(self) -> None:
        """Take in what has been saved since the last call, here or by another process."""
        if (revision := await store.settings_revision(self._db)) == self._revision:
            return
        async with self._changing:
            stored = await store.settings_since(self._db, self._revision, self._shards)
            for guild, text in stored.items():
                if text == "{}":
                    self.forget(guild)
                else:
                    self._guilds[guild] = GuildSettings.model_validate_json(text)
            self._revision = revision

    def forget(self, guild: int) -> None:
        self._guilds.pop(guild, None)

    def of(self, guild: int | None) -> GuildSettings:
        return self._guilds.get(guild, _DEFAULTS)

    async def change(self, guild: int, edit: Callable[[GuildSettings], object]) -> GuildSettings:
        """Apply `edit` to the stored settings. It takes effect once it is saved."""

        def edited(stored: str) -> str:
            settings = GuildSettings.model_validate_json(stored)
            edit(settings)
            return settings.model_dump_json(exclude_defaults=True)

        async with self._changing:
            saved = await store.change_settings(self._db, guild, edited)
            self._guilds[guild] = GuildSettings.model_validate_json(saved)
        return self._guilds[guild]

    def place(
        self, guild: int | None, channel: int | None, parent: int | None, *, age_restricted: bool
    ) -> Place:
        """`parent` is a thread's parent, any other channel itself, or None if it is unknown."""
        settings = self.of(guild)
        tier = Tier.CLEAN
        if channel and parent:
            tiers = settings.channel_tiers
            tier = tiers.get(channel) or tiers.get(parent) or settings.tier
        if tier is Tier.ADULT and not age_restricted:
            tier = Tier.EDGY
        return Place(tier, guild, channel, settings.overrides)
