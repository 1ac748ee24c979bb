"""The statistics of Jester's ratings that ship with the package, and what imports add to them.

No rating counts twice. An imported copy of a shipped source is passed over unless it is fuller,
and then it takes that source's place. In an operator's own file, Jester's raters are left out.
"""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path

import numpy as np

from bot.home import Home
from bot.ratings.history import Histories, History, without_raters
from models.jokes.inputs import Ratings
from models.jokes.summary import Summary

STATISTICS = Path(__file__).parents[1] / "jokes" / "data" / "jester.npz"
SHIPPED = ("jester-1-1", "jester-1-3", "jester-2")
COVERS = {"jester-3": "jester-2"}  # Dataset 3 spans Dataset 2's years


def sources(home: Home, positions: Mapping[str, int]) -> Iterator[tuple[str, Summary | Ratings]]:
    """Each source once, under the name of the shipped source that it replaces, if any."""
    with np.load(STATISTICS) as saved:
        shipped = {name: _summary(saved, name, positions) for name in SHIPPED}
        raters = saved["fingerprints"]
    held = Histories(home)
    imported = {COVERS.get(name, name): name for name in held.names()}
    for name in sorted({*shipped, *imported}):
        history = held.load(imported[name]) if name in imported else None
        if history and not name.startswith("jester-"):
            yield name, without_raters(history, raters).among(positions)
        elif history and (name not in shipped or _is_fuller(history, shipped[name])):
            yield name, history.among(positions)
        else:
            yield name, shipped[name]


def _is_fuller(history: History, summary: Summary) -> bool:
    return len(np.unique(history.ratings.users)) > summary.raters


def _summary(saved: Mapping[str, np.ndarray], name: str, positions: Mapping[str, int]) -> Summary:
    ids, raters, *arrays = (saved[f"{name}/{field.name}"] for field in fields(Summary))
    jokes = np.array([positions[id] for id in ids.tolist()])
    return Summary(jokes, int(raters), *arrays)
