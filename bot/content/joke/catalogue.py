"""Every joke the bot knows: the starter set, and stored texts joined to the bundled labels."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.content import BUNDLED
from bot.store.joke import all_jokes
from bot.tiers import Place, Tier

FOLDER = BUNDLED / "joke"
OWN = "own:"  # begins the id of an operator's joke


@dataclass(frozen=True, slots=True)
class Joke:
    id: str
    text: str  # empty until its collection has been fetched
    tier: Tier
    categories: tuple[str, ...] = ()
    quality: float | None = None  # model-labelled, 1 to 5
    handle: str | None = None  # fits "the ___ one"
    twin: str | None = None  # the same joke under another id, which is preferred
    guild: int | None = None  # a submitted joke stays in its server
    member: str | None = None  # and is credited to its author

    def fits(self, place: Place) -> bool:
        return (
            bool(self.text)
            and self.guild in (None, place.guild)
            and place.shows(self.id, self.tier)
        )


def load_catalogue(database: Path) -> dict[str, Joke]:
    fields: dict[str, dict[str, Any]]
    fields = {label["id"]: {"text": ""} | label for label in _bundled("labels.jsonl")}
    fields |= {joke["id"]: {"tier": Tier.CLEAN} | joke for joke in _bundled("starter.jsonl")}
    for stored in all_jokes(database):
        if stored.id.startswith(OWN) and not stored.tier:  # removed; the row only reserves its id
            continue
        unlabelled = vars(stored) | {"tier": stored.tier or Tier.NEVER}
        del unlabelled["fidelity"]
        fields.setdefault(stored.id, unlabelled)["text"] = stored.text
    for joke in fields.values():
        joke.update(tier=Tier(joke["tier"]), categories=tuple(joke["categories"]))
    return {id: Joke(**joke) for id, joke in fields.items()}


def _bundled(name: str) -> Iterator[dict[str, Any]]:
    return map(json.loads, (FOLDER / name).read_bytes().splitlines())
