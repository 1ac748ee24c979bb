"""Whatever a server can block, looked up by its name, such as `jester:50` or `xkcd:327`."""

from typing import NamedTuple

from bot.app import App
from bot.services.headline import ASKER
from bot.services.refit import Refit
from bot.services.special import Specials
from bot.services.xkcd_library import Library
from bot.store import report as store
from bot.tiers import Place, Tier


class Item(NamedTuple):
    name: str
    kind: str
    text: str
    tier: Tier  # its own, whatever the server has made of it


async def find_item(app: App, guild: int, name: str) -> Item | None:
    """None for what the server could never be shown, another server's jokes among that."""
    item = await _FINDERS.get(name.partition(":")[0], _joke)(app, guild, name)
    return item if item and item.tier is not Tier.NEVER else None


async def _joke(app: App, guild: int, name: str) -> Item | None:
    joke = (await app.service(Refit).repertoire()).jokes.get(name)
    if joke and joke.text and joke.guild in (None, guild):
        return Item(name, "joke", joke.text, joke.tier)
    return None


async def _headline(app: App, guild: int, name: str) -> Item | None:
    text = await store.headline(app.db, guild, name.partition(":")[2])
    return Item(name, "headline", text.replace(ASKER, "A MEMBER"), Tier.CLEAN) if text else None


async def _comic(app: App, guild: int, name: str) -> Item | None:
    for entry in (await app.service(Library).shelf()).entries:
        if entry.comic.item == name:
            tier = next((tier for tier in Tier if entry.shown_in(Place(tier))), Tier.NEVER)
            return Item(name, "comic", entry.comic.title, tier)
    return None


async def _special(app: App, guild: int, name: str) -> Item | None:
    heading = await app.service(Specials).heading(name.partition(":")[2])
    return Item(name, "special", heading, Tier.CLEAN) if heading else None


_FINDERS = {"headline": _headline, "special": _special, "xkcd": _comic}
