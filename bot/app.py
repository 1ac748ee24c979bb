"""Every service, and what they are built from, whether they answer Discord or the terminal."""

import asyncio
import pkgutil
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

import numpy as np

from bot.config import Config, load_config
from bot.db.database import Database, open_database
from bot.db.files import files_of
from bot.db.migrate import migrate
from bot.home import Home
from bot.privacy.consent import Consent
from bot.shards import ALL, Shards

if TYPE_CHECKING:
    from bot.backups.service import Backups
    from bot.comics.maps import Maps
    from bot.comics.service import Comics
    from bot.comics.site import Site
    from bot.comics.training import FittedComics
    from bot.downloads.service import Downloads
    from bot.embedding import Embedding
    from bot.headlines.service import Headlines
    from bot.headlines.training import FittedHeadlines
    from bot.importing.service import Imports
    from bot.jokes.about import JokeTopics
    from bot.jokes.predictions import Predictions
    from bot.jokes.preferences import Preferences
    from bot.jokes.service import Jokes
    from bot.jokes.topics import FittedTopics
    from bot.jokes.training import FittedJokes
    from bot.openmic.service import OpenMic
    from bot.peers import Peers
    from bot.privacy.service import Privacy
    from bot.ratings.readback import ReadBack
    from bot.ratings.service import Ratings
    from bot.servers.boards import Boards
    from bot.servers.daily import Daily
    from bot.servers.names import Names
    from bot.servers.reports import Reports
    from bot.servers.settings import Settings
    from bot.servers.submissions import Submissions
    from bot.specials.service import Specials
    from bot.tastes.service import Tastes
    from bot.tastes.training import FittedTastes

T = TypeVar("T")


class Worker(Protocol):
    """Runs slow work away from the event loop: in a child process for the bot, else a thread."""

    def __call__(self, job: Callable[..., T], /, *args: Any) -> Awaitable[T]: ...


class Lazy(Generic[T]):
    """A service that is imported and built on first use, so that a command pays for no other."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, app: "App", owner: type) -> T:
        service: T = pkgutil.resolve_name(self._path)(app)
        setattr(app, self._name, service)
        return service


class App:
    backups: "Lazy[Backups]" = Lazy("bot.backups.service:Backups")
    boards: "Lazy[Boards]" = Lazy("bot.servers.boards:Boards")
    comic_maps: "Lazy[Maps]" = Lazy("bot.comics.maps:Maps")
    comics: "Lazy[Comics]" = Lazy("bot.comics.service:Comics")
    daily: "Lazy[Daily]" = Lazy("bot.servers.daily:Daily")
    downloads: "Lazy[Downloads]" = Lazy("bot.downloads.service:Downloads")
    embedding: "Lazy[Embedding]" = Lazy("bot.embedding:Embedding")
    fitted_comics: "Lazy[FittedComics]" = Lazy("bot.comics.training:FittedComics")
    fitted_headlines: "Lazy[FittedHeadlines]" = Lazy("bot.headlines.training:FittedHeadlines")
    fitted_jokes: "Lazy[FittedJokes]" = Lazy("bot.jokes.training:FittedJokes")
    fitted_topics: "Lazy[FittedTopics]" = Lazy("bot.jokes.topics:FittedTopics")
    fitted_tastes: "Lazy[FittedTastes]" = Lazy("bot.tastes.training:FittedTastes")
    headlines: "Lazy[Headlines]" = Lazy("bot.headlines.service:Headlines")
    imports: "Lazy[Imports]" = Lazy("bot.importing.service:Imports")
    joke_topics: "Lazy[JokeTopics]" = Lazy("bot.jokes.about:JokeTopics")
    jokes: "Lazy[Jokes]" = Lazy("bot.jokes.service:Jokes")
    names: "Lazy[Names]" = Lazy("bot.servers.names:Names")
    openmic: "Lazy[OpenMic]" = Lazy("bot.openmic.service:OpenMic")
    peers: "Lazy[Peers]" = Lazy("bot.peers:Peers")
    predictions: "Lazy[Predictions]" = Lazy("bot.jokes.predictions:Predictions")
    preferences: "Lazy[Preferences]" = Lazy("bot.jokes.preferences:Preferences")
    privacy: "Lazy[Privacy]" = Lazy("bot.privacy.service:Privacy")
    ratings: "Lazy[Ratings]" = Lazy("bot.ratings.service:Ratings")
    read_back: "Lazy[ReadBack]" = Lazy("bot.ratings.readback:ReadBack")
    reports: "Lazy[Reports]" = Lazy("bot.servers.reports:Reports")
    settings: "Lazy[Settings]" = Lazy("bot.servers.settings:Settings")
    specials: "Lazy[Specials]" = Lazy("bot.specials.service:Specials")
    submissions: "Lazy[Submissions]" = Lazy("bot.servers.submissions:Submissions")
    tastes: "Lazy[Tastes]" = Lazy("bot.tastes.service:Tastes")
    xkcd: "Lazy[Site]" = Lazy("bot.comics.site:Site")

    def __init__(
        self,
        home: Home,
        config: Config,
        db: Database,
        clock: Callable[[], float] = time.time,
        rng: np.random.Generator | None = None,
        run_in_worker: Worker = asyncio.to_thread,
        shards: Shards = ALL,
    ) -> None:
        self.home, self.config, self.db = home, config, db
        self.files = files_of(home)
        self.consent = Consent(self.files)
        self.clock, self.rng = clock, rng or np.random.default_rng()
        self.run_in_worker = run_in_worker
        self.shards = shards
        self.leads = True  # it does what is done once for all processes: see `bot.peers`


@asynccontextmanager
async def open_app(home: Home, **overrides: Any) -> AsyncIterator[App]:
    config = load_config(home)
    migrate(home)
    async with open_database(home.database) as db:
        yield App(home, config, db, **overrides)
