"""Other people's ratings, kept as one compact file a source."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

import numpy as np

from bot.db.files import files_of
from bot.errors import Refusal
from bot.home import IMPORTED, Home
from models.jokes.inputs import Ratings

TELLING = 5  # ratings; two people can agree exactly on fewer

_FOLDER = f"{IMPORTED}/ratings"
_UNNAMED = np.empty(0, np.uint64)


@dataclass(frozen=True)
class History:
    ids: list[str]
    ratings: Ratings  # its `jokes` are positions in `ids`
    # A hash of each user's name, if an operator's file named them.
    raters: np.ndarray = field(default_factory=lambda: _UNNAMED)

    def among(self, positions: Mapping[str, int]) -> Ratings:
        """The ratings renumbered for a catalogue, without those of jokes that it lacks."""
        renumbered = np.array([positions.get(id, -1) for id in self.ids], dtype=np.int32)
        jokes = renumbered[self.ratings.jokes]
        ratings = replace(self.ratings, jokes=jokes)
        return ratings.only(jokes >= 0) if (renumbered < 0).any() else ratings


class Histories:
    """The imported sets of ratings, by name."""

    def __init__(self, home: Home) -> None:
        self._files = files_of(home)

    def versions(self) -> dict[str, int]:
        files = self._files.versions(_FOLDER).items()
        return {PurePosixPath(file).stem: n for file, n in files if file.endswith(".npz")}

    def names(self) -> list[str]:
        return list(self.versions())

    def load(self, name: str) -> History:
        with self._files.open(f"{_FOLDER}/{name}.npz") as file:
            try:
                with np.load(file) as saved:
                    ratings = Ratings(saved["users"], saved["jokes"], saved["scores"])
                    return History(saved["ids"].tolist(), ratings, saved.get("raters", _UNNAMED))
            except Exception as error:  # zipfile and numpy have many ways to say "damaged"
                raise Refusal(
                    f"The imported ratings {name} are damaged. Run `tightfive data remove {name}`"
                    " and import them again."
                ) from error

    def save(self, name: str, history: History) -> None:
        with self._files.replacing(f"{_FOLDER}/{name}.npz") as file:
            ids = np.array(history.ids, dtype=str)
            np.savez(file, ids=ids, raters=history.raters, **vars(history.ratings))

    def delete(self, name: str) -> None:
        self._files.delete(f"{_FOLDER}/{name}.npz")


def fingerprints(history: History) -> np.ndarray:
    """For each rater, a hash of all their ratings in any order."""
    sums = np.zeros(history.ratings.users.max(initial=-1) + 1, np.uint64)
    np.add.at(sums, history.ratings.users, rating_hashes(history))
    return sums


def without_raters(history: History, others: np.ndarray) -> History:
    """Leaves out the raters with these fingerprints, which may be cut short to a smaller type."""
    users = history.ratings.users
    known = np.isin(fingerprints(history).astype(others.dtype), others)
    kept = ~(known & (np.bincount(users) >= TELLING))[users]
    return replace(history, ratings=history.ratings.only(kept))


def rating_hashes(history: History) -> np.ndarray:
    thousandths = np.rint((history.ratings.scores + 10) * 1000).astype(np.uint64)
    mixed = (name_hashes(history.ids)[history.ratings.jokes] + thousandths) * 0xBF58476D1CE4E5B9
    return (mixed ^ mixed >> 31) * 0x94D049BB133111EB  # splitmix64's constants


def name_hashes(names: list[str]) -> np.ndarray:
    digests = (hashlib.blake2b(name.encode(), digest_size=8).digest() for name in names)
    return np.frombuffer(b"".join(digests), "<u8")
