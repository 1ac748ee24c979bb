"""The map of all comics, as a picture and as files for the embedding projector."""

import asyncio
import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from bot.app import App
from bot.comics import picture
from bot.comics.index import ComicIndex
from bot.comics.service import Hit, is_search
from bot.tiers import Place

MATCHES_MARKED = 3
VECTORS, LABELS = "vectors.tsv", "labels.tsv"


@dataclass(frozen=True)
class Marks:
    hits: Sequence[Hit] = ()
    about: Sequence[str] = ()  # the topics of the description that found them
    withheld: str = ""  # why the hits are substitutes, if they are


@dataclass(frozen=True)
class Drawn:
    png: bytes
    caption: str
    description: str  # for those who cannot see the picture


class Maps:
    def __init__(self, app: App) -> None:
        self._comics, self._index = app.comics, app.fitted_comics
        self._unmarked = LRUCache[tuple[str, bytes, bool], picture.Map](4)  # 2 MB each

    async def locate(self, query: str | None, place: Place) -> Marks:
        if not query:
            return Marks()
        searching = is_search(query)
        found = await self._comics.find(query, place, MATCHES_MARKED if searching else 1)
        described = searching and not found.hits[0].weak
        about = await self._comics.about(query, place) if described else ()
        return Marks(found.hits, about, found.withheld)

    async def draw(self, place: Place, marks: Marks, *, by_date: bool = False) -> Drawn:
        index = await self._index.get()
        shown = index.shown_in(place)
        key = (self._index.version, shown.tobytes(), by_date)
        if (unmarked := self._unmarked.get(key)) is None:
            entries = [index.entries[row] for row in np.flatnonzero(shown)]
            unmarked = await asyncio.to_thread(picture.draw, entries, by_date=by_date)
            self._unmarked[key] = unmarked

        summary = f"{shown.sum():,} comics, similar ones close together."
        description = f"{summary} Clusters: {'; '.join(unmarked.regions)}"
        if not marks.hits:
            return Drawn(unmarked.png, summary, description)
        pinned = [index.entries[index.rows[hit.comic.num]] for hit in marks.hits]
        lines = [marks.withheld, f"That sounds like {', '.join(marks.about)}." * bool(marks.about)]
        for hit, entry in zip(marks.hits, pinned, strict=True):
            name = f"xkcd {hit.comic.num}, {hit.comic.title}"
            lines.append(f"{name}, is in “{entry.region}”{hit.caveat}.")
        png = await asyncio.to_thread(picture.mark, unmarked, pinned)
        return Drawn(png, "\n".join(filter(None, lines)), description)

    async def export(self, place: Place, folder: Path) -> int:
        """Write the two files that projector.tensorflow.org loads, and count their comics."""
        index = await self._index.get()
        rows = np.flatnonzero(index.shown_in(place) & (index.wholes.sizes > 0))
        hits = await self._comics.still_shown((index.entries[r].comic.num for r in rows), place)
        await asyncio.to_thread(_export, index, hits, folder)
        return len(hits)


def _export(index: ComicIndex, hits: list[Hit], folder: Path) -> None:
    rows = [index.rows[hit.comic.num] for hit in hits]
    folder.mkdir(parents=True, exist_ok=True)
    vectors = np.concatenate([index.wholes.of(row) for row in rows])
    np.savetxt(folder / VECTORS, vectors, "%.4f", delimiter="\t")
    with (folder / LABELS).open("w", encoding="utf-8", newline="") as file:
        # The projector splits at tabs and knows no quoting. Titles hold no tabs.
        table = csv.writer(file, delimiter="\t", quotechar=None, lineterminator="\n")
        table.writerow(["comic", "year", "cluster", "topic"])
        for row, hit in zip(rows, hits, strict=True):
            # The number in front also keeps a spreadsheet from reading a title as a formula.
            name, topic = f"{hit.comic.num}: {hit.comic.title}", next(iter(hit.topics), "other")
            table.writerow([name, hit.comic.date.year, index.entries[row].region, topic])
