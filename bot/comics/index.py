"""The comics that can be found: their facts and their search index, as one .npz file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, BinaryIO

import numpy as np
from pydantic import TypeAdapter

from bot.comics import bundle
from bot.comics.bundle import Tiers
from bot.tiers import Place, Tier
from models.comics.comic import Comic
from models.comics.finder import WEIGHTS, Finder, Quotes
from models.search.index import SearchIndex
from models.search.vectors import VectorIndex


@dataclass(frozen=True, slots=True)
class Entry:
    comic: Comic
    topics: tuple[str, ...]
    region: str
    point: tuple[float, float]
    fame: float = 0.0
    screened: Tier = Tier.ADULT  # stands in for a label; only new comics are screened

    @property
    def tiers(self) -> Tiers:
        return bundle.tiers().get(self.comic.num) or Tiers(self.screened, self.screened)

    def shown_in(self, place: Place) -> bool:
        return place.shows(self.tiers.drawing, self.comic.item)

    def alt_shown_in(self, place: Place) -> bool:
        """A server that admits a comic has judged the drawing, not an alt text that is stronger."""
        drawing, alt = self.tiers
        return self.shown_in(place) and (place.shows(alt) or Place(drawing).shows(alt))


_ENTRY = TypeAdapter(Entry)


class ComicIndex:
    """Row r of each part is `entries[r]`, and numbers rise with the rows."""

    def __init__(
        self, entries: list[Entry], search: SearchIndex, wholes: VectorIndex, quotes: Quotes
    ) -> None:
        """`wholes` has a vector for all that is written in and about each comic."""
        self.entries, self.search, self.wholes, self._quotes = entries, search, wholes, quotes
        comics = [entry.comic for entry in entries]
        self.rows = {comic.num: row for row, comic in enumerate(comics)}
        self._rows_by_item = {comic.item: row for row, comic in enumerate(comics)}
        names = [[comic.title, *bundle.nicknames().get(comic.num, [])] for comic in comics]
        fames = np.array([entry.fame for entry in entries])
        self.finder = Finder(search, wholes, quotes, names, fames)
        self._masks: dict[str, np.ndarray] = {}  # by tier, and by topic

    def __add__(self, newer: "ComicIndex") -> "ComicIndex":
        return ComicIndex(
            self.entries + newer.entries,
            self.search + newer.search,
            self.wholes + newer.wholes,
            self._quotes + newer._quotes,
        )

    @property
    def newest(self) -> int:
        return self.entries[-1].comic.num

    def shown_in(self, place: Place) -> np.ndarray:
        """A mask of the rows that a place may show."""
        if place.tier not in self._masks:
            anywhere = Place(place.tier)
            self._masks[place.tier] = np.array([one.shown_in(anywhere) for one in self.entries])
        mask = self._masks[place.tier].copy()
        for item in place.overrides.keys() & self._rows_by_item.keys():
            row = self._rows_by_item[item]
            mask[row] = self.entries[row].shown_in(place)
        return mask

    def on_topic(self, topic: str) -> np.ndarray:
        if topic not in self._masks:
            self._masks[topic] = np.array([topic in entry.topics for entry in self.entries])
        return self._masks[topic]

    def similarity(self, row: int) -> np.ndarray:
        """Of every comic to this one: by meaning, or by its title if it has no vector yet."""
        if self.wholes.sizes[row]:
            return np.nan_to_num(self.wholes.cosines(self.wholes.of(row)[0]), nan=-1)
        return self.search.search(self.entries[row].comic.title, None, WEIGHTS).scores

    def save(self, file: Path | IO[bytes]) -> None:
        self.search.save(
            file,
            entries=np.frombuffer(b"\n".join(map(_ENTRY.dump_json, self.entries)), np.uint8),
            newest=np.array(self.newest),
            whole_codes=self.wholes.codes,
            whole_sizes=self.wholes.sizes,
            **self._quotes.arrays(),
        )

    @classmethod
    def load(cls, file: Path | BinaryIO) -> "ComicIndex":
        with np.load(file) as arrays:
            entries = list(map(_ENTRY.validate_json, arrays["entries"].tobytes().splitlines()))
            return cls(
                entries,
                SearchIndex.from_arrays(arrays),
                VectorIndex(arrays["whole_codes"], arrays["whole_sizes"]),
                Quotes.from_arrays(arrays, len(entries)),
            )


@cache
def bundled_index() -> ComicIndex:
    return ComicIndex.load(bundle.INDEX)


@cache
def last_bundled() -> int:
    with np.load(bundle.INDEX) as arrays:
        return int(arrays["newest"])
