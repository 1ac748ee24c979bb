"""Reads ratings: rows of user, joke and rating, or a matrix with a row for each user."""

import unicodedata
from array import array
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from bot.errors import Refusal
from bot.importing.files import File
from bot.importing.report import Imported, Request, quoted
from bot.importing.tables import Row, Table, as_text, read_tables
from bot.jokes.importer import own_id
from bot.ratings.history import History
from bot.ratings.matrix import NUMBERED, UNRATED, layout_of, score_of
from bot.ratings.scale import HIGHEST, LOWEST
from models.jokes.inputs import Ratings

SYNONYMS = {
    "user": "userid user username memberid member uid rater person name",
    "joke": "jokeid joke itemid item jokenumber jid id",
    "rating": "rating ratings score rate vote value",
}
Rated = tuple[str, str, float]  # user, joke and rating

ENOUGH = 20  # ratings, to judge a whole file by
WIDEST_LIST = 6  # columns; a wider table is more likely a matrix
STARS = 5
_SUMMARIES = {"total", "grand total", "sum", "average", "mean"}


@dataclass(frozen=True)
class RatingsFile:
    """One file's ratings. A matrix names nobody, and only a matrix has a `shape`."""

    history: History
    raters: list[str]
    shape: tuple[int, int] | None = None


def read_ratings(
    file: File, jokes: Container[str], request: Request, report: Imported
) -> RatingsFile:
    """`jokes` are the catalogue's ids."""
    reader = _Reader(jokes, request, report)
    tables = read_tables(file, SYNONYMS, request, report)
    if listed := [table for table in tables if _has_three_columns(table)]:
        return reader.collect(reader.in_rows(listed))
    for table in tables:
        if layout := layout_of(table, reader.joke):
            return reader.collect(reader.in_matrix(table, layout))
    if any(table.width > WIDEST_LIST for table in tables):
        raise Refusal(
            f"I cannot tell which joke each column of {file.name} rates. Give it a first row with"
            " each column headed by its id, as in user,jester:1,own:pun-1, and a row for each user."
            " If it has a rating a row, head three columns user, joke and rating."
        )
    raise Refusal(
        f"{file.name} needs columns headed user, joke and rating, or a column for each joke, headed"
        " by its id. If it has a rating a row, name the columns: --columns user=1,joke=2,rating=3."
    )


def read_rated(file: File, jokes: Container[str], report: Imported) -> Iterator[Rated]:
    """Rows of user, joke and rating, each taken at its word."""
    tables = [t for t in read_tables(file, SYNONYMS, Request(), report) if _has_three_columns(t)]
    if not tables:
        raise Refusal(f"{file.name} needs three columns, headed user, joke and rating.")
    return _Reader(jokes, Request(first_id=1), report).in_rows(tables)


def latest(ratings: Ratings) -> Ratings:
    """One rating for each rater and joke: the last."""
    pairs = ratings.users.astype(np.int64) << 32 | ratings.jokes
    keep = len(pairs) - 1 - np.unique(pairs[::-1], return_index=True)[1]
    return Ratings(ratings.users[keep], ratings.jokes[keep], ratings.scores[keep])


def _has_three_columns(table: Table) -> bool:
    """Headed so or, with no header, in that order."""
    if len(table.columns) > 1 or len(table.headings) > 2:
        return len(table.columns) == 3
    for index, row in enumerate(table.sample):  # titles come first, and have fewer cells
        if len(filled := row.filled()) > 2:
            if len(filled) > 3 or all(np.isnan(score_of(row.text(n))) for n in filled):
                return False
            table.start_at(index, headed=False)
            table.columns, table.width = dict(zip(SYNONYMS, filled, strict=True)), filled[2] + 1
            return True
    return False


class _Reader:
    def __init__(self, jokes: Container[str], request: Request, report: Imported) -> None:
        self._jokes, self._request, self._report = jokes, request, report
        self.joke = cache(self._identify)
        self._low, self._high = request.scale or (LOWEST, HIGHEST)
        self._outside = f"is not a rating from {self._low} to {self._high}"
        self._misfits = 0  # numbers that are no joke's, or off the scale
        self._shape: tuple[int, int] | None = None

    def _identify(self, cell: Any) -> str | None:
        named, first = as_text(cell).lower(), self._request.first_id
        if not (number := NUMBERED.fullmatch(named)):
            return next((id for id in (named, own_id(named)) if id in self._jokes), None)
        if not (explicit := named.startswith("jester")) and own_id(named) in self._jokes:
            if not named[0].isdigit():
                return own_id(named)
            self._report.note(f"A bare {named} is Jester's. For your joke, write {own_id(named)}.")
        if not int(number[1]) and first is None:
            raise Refusal(
                f"The jokes in {self._report.name} seem to be numbered from 0, and Jester's are"
                " from 1. Choose with --first-id 0 or --first-id 1."
            )
        jester = f"jester:{int(number[1]) + (first == 0 and not explicit)}"
        return jester if jester in self._jokes else None

    def _rows(self, table: Table) -> Iterator[Row]:
        for row in table.rows(self._report):
            if not row.number % 5000:
                self._request.progress(f"Reading {self._report.name}, {row.where}")
            yield row

    def in_rows(self, tables: list[Table]) -> Iterator[Rated]:
        rater = cache(lambda cell: unicodedata.normalize("NFC", as_text(cell)))
        reject, unrated = self._report.reject, self._request.unrated
        for table in tables:
            u, j, r = (table.columns[field] for field in SYNONYMS)
            last = max(u, j, r)
            for row in self._rows(table):
                cells = row.cells
                if len(cells) <= last or "" in (user := rater(cells[u]), cells[j], cells[r]):
                    reject(row.where, "needs a user, a joke and a rating")
                elif user.lower() in _SUMMARIES:
                    reject(row.where, f"{quoted(user)} is a spreadsheet's summary, not a user")
                elif (score := score_of(cells[r])) == unrated:
                    continue
                elif not (joke := self.joke(cells[j])):
                    self._misfits += not np.isnan(score_of(cells[j]))
                    reject(row.where, f"there is no joke {quoted(cells[j])} in the catalogue")
                elif not self._low <= score <= self._high:
                    self._misfits += abs(score) > HIGHEST and score != UNRATED
                    reject(row.where, f"{quoted(cells[r])} {self._outside}")
                else:
                    yield user, joke, score

    def in_matrix(self, table: Table, layout: dict[int, str]) -> Iterator[Rated]:
        table.columns = {id: column for column, id in layout.items()}
        unrated, height = {UNRATED, self._request.unrated}, 0
        for height, row in enumerate(self._rows(table), start=1):
            user = f"rater {height:,}"
            for column, score in enumerate(map(score_of, row.cells)):
                if score in unrated or column not in layout:
                    continue
                if self._low <= score <= self._high:
                    yield user, layout[column], score
                else:
                    self._misfits += 1
                    cause = f"{quoted(row.cells[column])} {self._outside}"
                    self._report.reject(f"{row.where}, {layout[column]}", cause)
        self._shape = height, len(layout)
        self._report.columns = {layout[n]: table.heading(n) for n in (min(layout), max(layout))}
        self._report.format += f", as a matrix of {len(layout):,} jokes"

    def collect(self, rated: Iterator[Rated]) -> RatingsFile:
        raters: dict[str, int] = {}
        ids: dict[str, int] = {}
        users, jokes, scores = array("i"), array("i"), array("f")
        for user, joke, score in rated:
            users.append(raters.setdefault(user, len(raters)))
            jokes.append(ids.setdefault(joke, len(ids)))
            scores.append(score)
        self._check(np.asarray(scores))
        if self._request.scale:
            scores = array("f", np.interp(scores, self._request.scale, (LOWEST, HIGHEST)))
        if scores:
            self._report.first, self._report.last = (
                f"{[*raters][users[n]]} gave {[*ids][jokes[n]]} {scores[n]:+g}" for n in (0, -1)
            )
        ratings = Ratings(*map(np.asarray, (users, jokes, scores)))
        if self._shape:
            return RatingsFile(History(list(ids), ratings), [], self._shape)
        ratings = latest(ratings)
        self._report.duplicates = len(scores) - len(ratings.scores)
        return RatingsFile(History(list(ids), ratings), list(raters))

    def _check(self, scores: np.ndarray) -> None:
        """Refuses a file that as a whole seems to mean something else."""
        report = self._report
        if self._misfits >= max(ENOUGH, len(scores) / 4):
            raise Refusal(
                f"{report.name} seems to rate other things, or on another scale:"
                f" {self._misfits:,} ratings do not fit ({report.problems[0]})."
            )
        zeros = np.mean(scores == 0) if len(scores) >= ENOUGH else 0
        # In a matrix where nothing else marks a joke as unrated, fewer zeros are suspect.
        full = self._shape and len(scores) + self._misfits == np.prod(self._shape)
        if zeros > (0.1 if full else 0.5) and self._request.unrated is None:
            raise Refusal(
                f"{zeros:.0%} of the ratings in {report.name} are 0, which may mean unrated."
                " Choose with --unrated 0, or with --unrated 99 if they are ratings."
            )
        if len(scores) >= ENOUGH and scores.min() >= 0 and not self._request.scale:
            if scores.min() < scores.max() <= STARS:
                raise Refusal(
                    f"The ratings in {report.name} may be stars. Choose with --scale"
                    f" {min(1, int(scores.min()))}:{STARS}, or with --scale=-10:10."
                )
            report.note("No rating is below 0. They were read from -10 to 10: see --scale.")
