"""An operator's own jokes: their ids, categories, twins and tiers."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace

from bot.content.columns import Problems
from bot.content.joke.catalogue import Joke
from bot.content.joke.known import digest, labelled_ids
from bot.content.joke.texts import Entry
from bot.tiers import Tier
from models.joke.twins import find_twin, find_twins

PREFIX = "own:"
MAX_ID = 60  # ids and categories travel in Discord's custom ids, which hold 100 characters
MAX_CATEGORY = 40
MAX_CATEGORIES = 5

_TIERS = list(Tier)


def own_id(given: str) -> str:
    """The id for what a file calls a joke. One that is too long or odd gives way to its digest."""
    name = "-".join(given.lower().removeprefix(PREFIX).split())
    name = re.sub(r"^(\d+)\.0$", r"\1", name)  # a whole number that went through a spreadsheet
    if not re.fullmatch(r"[a-z0-9._:-]+", name) or len(PREFIX + name) > MAX_ID:
        name = hashlib.blake2b(name.encode(), digest_size=8).hexdigest()
    return PREFIX + name


def adopt(entries: list[Entry], tier: Tier, catalogue: dict[str, Joke], problems: Problems) -> int:
    """Puts the entries in the catalogue, and says how many that changed. No tier gets milder."""
    before, taken = dict(catalogue), set()
    by_digest = {digest(j.text): j.id for j in catalogue.values() if j.id.startswith(PREFIX)}
    for entry in entries:
        stated = _strictest(tier, Tier(entry.tier or tier))
        words = digest(entry.text)
        id = spare = by_digest.get(words, PREFIX + words)
        if entry.id and _is_another(catalogue.get(id := own_id(entry.id)), entry.text):
            problems.note(f"{entry.where}: {id} is another joke already, so this one is {spare}")
            id = spare
        held = catalogue.get(id, Joke(id, entry.text, tier))
        strictest = _strictest(stated, held.tier)
        if id in taken:  # of a file's two copies the first stands, or each import would flip them
            catalogue[id] = replace(held, tier=strictest)
            continue
        if strictest is not stated:
            problems.note(f"{entry.where}: {id} stays {strictest}; an import never relaxes a tier")
        categories = _categories(entry.categories) or held.categories
        catalogue[id] = replace(held, text=entry.text, tier=strictest, categories=categories)
        taken.add(id)
        by_digest.setdefault(words, id)
    return sum(catalogue[id] != before.get(id) for id in taken)


def settle_twins(catalogue: Mapping[str, Joke]) -> dict[str, Joke]:
    """The operator's jokes, each tied to the joke that it repeats, at the strictest of their tiers.

    A server's submitted jokes are left out: they must not stand in for one that all servers get.
    """
    own = {id: joke for id, joke in catalogue.items() if id.startswith(PREFIX)}
    if not own:
        return {}
    others = {j.id: j.text for j in catalogue.values() if j.text and not (j.guild or j.id in own)}
    first = {id: joke.twin or id for id, joke in catalogue.items()}
    strictest: dict[str, Tier] = {}
    for id, twins in find_twins({id: joke.text for id, joke in own.items()}, others):
        # A digest finds a labelled joke even before its collection has been fetched.
        twins = [*labelled_ids(own[id].text), *twins[:20]]
        first[id] = first[twins[0]] if twins else id
        tiers = (catalogue[one].tier for one in (id, *twins))
        strictest[first[id]] = _strictest(strictest.get(first[id], Tier.CLEAN), *tiers)
    return {
        id: replace(joke, twin=first[id] if first[id] != id else None, tier=strictest[first[id]])
        for id, joke in own.items()
    }


def _is_another(held: Joke | None, text: str) -> bool:
    """An id keeps its joke through a small edit, but never passes its ratings to a new one."""
    return bool(held and held.text != text and not find_twin(text, {held.id: held.text}))


def _strictest(*tiers: Tier) -> Tier:
    return max(tiers, key=_TIERS.index)


def _categories(cell: str) -> tuple[str, ...]:
    parts = (
        " ".join(re.findall(r"[\w&'+-]+", part)) for part in re.split(r"[,;|\n]", cell.lower())
    )
    names = dict.fromkeys(part.strip("'")[:MAX_CATEGORY].strip() for part in parts)
    return tuple(filter(None, names))[:MAX_CATEGORIES]
