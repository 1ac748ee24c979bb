"""Saves a file of ratings beside the others, so that no rating counts twice.

- Each of Jester's data sets has one file, which holds the fullest copy seen. Dataset 3 covers
  Dataset 2's years, and replaces it.
- An operator's file that repeats an earlier one's names and ratings is a later export of it, and
  is merged into it.
- Two raters in different files with just the same ratings are one person, who is kept once.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bot.home import Home
from bot.importing.files import File
from bot.ratings.history import (
    Histories,
    History,
    fingerprints,
    name_hashes,
    rating_hashes,
    without_raters,
)
from bot.ratings.reader import RatingsFile, latest
from models.jokes.inputs import Ratings

OWN = "own-"  # begins the name of an operator's set

_MATRICES = {  # by their raters and the most jokes that they have
    24_983: ("jester-1-1", 100),
    23_500: ("jester-1-2", 100),
    24_938: ("jester-1-3", 100),
    54_905: ("jester-3", 150),
    7_699: ("jester-4", 158),
}
# The fingerprints of its first three raters.
_DATASET_2_RATERS = (0x96528C15C209611D, 0xD00E594C0F56BF4E, 0x62BDEAC417553391)


def jester_source(file: File, found: RatingsFile) -> str | None:
    if found.shape:
        source, width = _MATRICES.get(found.shape[0], (None, 0))
        return source if found.shape[1] <= width else None
    only_jester = all(id.startswith("jester:") for id in found.history.ids)
    opens_so = np.isin(np.array(_DATASET_2_RATERS, np.uint64), fingerprints(found.history)).any()
    double_tabbed = file.data[:100].partition(b"\n")[0].count(b"\t\t") == 2  # as Berkeley has it
    return "jester-2" if only_jester and (opens_so or double_tabbed) else None


def save_jester(home: Home, source: str, history: History, dry_run: bool) -> int:
    """How many ratings were new."""
    held = Histories(home)
    names = held.names()
    if source == "jester-2" and "jester-3" in names:
        return 0
    before = len(held.load(source).ratings.scores) if source in names else 0
    added = max(0, len(history.ratings.scores) - before)
    if dry_run:
        return added
    if added:
        held.save(source, history)
    # Also when nothing was new, in case the last import was killed just here.
    if "jester-3" in (source, *names):
        held.delete("jester-2")
    for name, own in _own(held):
        rest = without_raters(own, fingerprints(history))
        if not len(rest.ratings.scores):
            held.delete(name)
        elif len(rest.ratings.scores) < len(own.ratings.scores):
            held.save(name, rest)
    return added


def save_own(home: Home, found: RatingsFile, dry_run: bool) -> int:
    """How many ratings were new or changed."""
    held, history = Histories(home), replace(found.history, raters=name_hashes(found.raters))
    digest = hashlib.blake2b(np.unique(fingerprints(history)).tobytes(), digest_size=6)
    name, names = _earlier_export(held, history) or OWN + digest.hexdigest(), held.names()
    before = np.empty(0, np.uint64)
    if name in names:
        before = _keys(earlier := held.load(name))
        if not (found.raters and np.isin(_keys(history), before).any()):
            return 0  # the same ratings, under other names or none
        history = _merged(earlier, history)
    for other in set(names) - {name}:
        history = without_raters(history, fingerprints(held.load(other)))
    added = int(np.isin(_keys(history), before, invert=True).sum())
    if added and not dry_run:
        held.save(name, history)
    return added


def _earlier_export(held: Histories, history: History) -> str | None:
    """The set whose namesakes mostly gave the same scores, where they rated the same jokes."""
    agreeing = {}
    for name, own in _own(held) if len(history.raters) else ():
        if len(own.raters):
            same = np.isin(_keys(history), _keys(own)).sum()
            if same and 2 * same >= np.isin(_pairs(history), _pairs(own)).sum():
                agreeing[name] = same
    return max(agreeing, key=agreeing.__getitem__, default=None)


def _merged(old: History, new: History) -> History:
    raters, user = np.unique([*old.raters, *new.raters], return_inverse=True)
    ids, joke = np.unique([*old.ids, *new.ids], return_inverse=True)
    a, b = old.ratings, new.ratings
    both = Ratings(
        user[np.concatenate([a.users, b.users + len(old.raters)])].astype(np.int32),
        joke[np.concatenate([a.jokes, b.jokes + len(old.ids)])].astype(np.int32),
        np.concatenate([a.scores, b.scores]),
    )
    return History(ids.tolist(), latest(both), raters)


def _keys(history: History) -> np.ndarray:
    """For each rating, a hash of the joke, the score and, if known, the rater's name."""
    hashes = rating_hashes(history)
    return hashes ^ history.raters[history.ratings.users] if len(history.raters) else hashes


def _pairs(history: History) -> np.ndarray:
    return history.raters[history.ratings.users] - name_hashes(history.ids)[history.ratings.jokes]


def _own(held: Histories) -> Iterator[tuple[str, History]]:
    return ((name, held.load(name)) for name in held.names() if name.startswith(OWN))
