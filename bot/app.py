"""What every service is built from, whether it answers Discord or the terminal."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar, cast

import numpy as np

from bot.config import Config, load_config
from bot.consent import Consent
from bot.home import Home
from bot.store.database import Database
from bot.store.migrate import migrate

T = TypeVar("T")


class Bulk(Protocol):
    """Runs slow work away from the event loop: in a child process for the bot, else a thread."""

    def __call__(self, job: Callable[..., T], /, *args: Any) -> Awaitable[T]: ...


@dataclass
class App:
    home: Home
    config: Config
    db: Database
    consent: Consent
    clock: Callable[[], float] = time.time
    rng: np.random.Generator = field(default_factory=np.random.default_rng)
    bulk: Bulk = asyncio.to_thread
    _services: dict[object, object] = field(default_factory=dict)

    def service(self, kind: Callable[["App"], T]) -> T:
        """The one instance of a service, built on first use so that a command pays for no other."""
        if kind not in self._services:
            self._services[kind] = kind(self)
        return cast(T, self._services[kind])


@asynccontextmanager
async def open_app(home: Home, **overrides: Any) -> AsyncIterator[App]:
    config = load_config(home)
    migrate(home)
    async with Database.open(home.database) as db:
        yield App(home, config, db, Consent(home), **overrides)
