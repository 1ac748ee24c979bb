"""From a request in words to a varied list of specials, each with the reasons that hold for it."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from cachetools.func import ttl_cache

from models.search.embedder import Embedder
from models.search.terms import content_words
from models.specials.catalogue import Catalogue
from models.specials.clauses import SHORT
from models.specials.names import Name
from models.specials.ranker import SAME_SUBJECT, Ranker, Ranking
from models.specials.reading import Reader
from models.specials.request import Criterion, Request, length
from models.specials.special import Special

REPEAT_COST = 0.5  # in deviations of the scores, for a comedian's second place on a list
BROWSING = 6.0  # what a genre's share counts for when nothing else is asked
MAX_SWITCHES = 5
HALF_HOUR = 30
RECENT, RECENT_SECONDS = 256, 600  # requests


@dataclass(frozen=True)
class Pick:
    special: Special
    weak: bool
    met: list[Criterion]  # the preferences that it meets and the limits that were enforced
    subjects: list[str]  # its own, which answer the subjects that were asked for


@dataclass(frozen=True)
class Switch:
    """A part of the request that can be turned off, or a common one that can be turned on."""

    key: str
    label: str
    on: bool


@dataclass(frozen=True)
class Result:
    picks: list[Pick]
    understood: list[Criterion]
    switches: list[Switch]
    unused: list[str]  # words of the request that meant nothing, or that no special is about
    missing: list[str]  # comedians who were named and are not in the catalogue
    given_up: list[Criterion]  # preferences that would have left nothing


class Finder:
    def __init__(
        self, catalogue: Catalogue, reader: Reader, peers: Sequence[Sequence[str]]
    ) -> None:
        self.catalogue, self.reader, self._ranker = catalogue, reader, Ranker(catalogue, peers)
        # Every control on a list asks again with the same text.
        self._read = ttl_cache(RECENT, RECENT_SECONDS)(reader.read)
        self._offered = [
            reader.moods["family"].wanted(),
            reader.moods["political"].ruled_out(),
            length((0, SHORT)),
        ]

    def find(
        self,
        text: str,
        embedder: Embedder | None,
        count: int = 10,
        *,
        genre: str | None = None,
        like: str | None = None,
        flipped: Collection[str] = (),
        hidden: Collection[str] = (),
    ) -> Result:
        """`like`, a special's id, replaces what the text asks for but not what it rules out.

        `flipped` has the keys of the switches that were pressed.
        """
        catalogue, request = self.catalogue, self._read(text, embedder)
        if like:
            position = catalogue.positions[like]
            name = Name(catalogue.specials[position].title, (position,), is_title=True)
            similar = Criterion(f"like {name.text}", name=name, alike=True)
            request = Request([similar, *(one for one in request.criteria if one.firm)])
        request, switches = self._switched(request, flipped)

        listed = np.ones(len(catalogue), dtype=bool)
        listed[[catalogue.positions[id] for id in hidden if id in catalogue.positions]] = False
        if genre:
            listed &= catalogue.facet(f"genres:{genre}") > 0
        given_up: list[Criterion] = []
        stated = [one for one in request.criteria if not one.assumed]
        listed = self._narrowed(listed, sorted(stated, key=lambda one: not one.firm), given_up)
        request = replace(
            request, criteria=[_alike_if_ruled_out(one, listed) for one in request.criteria]
        )
        ranking = self._ranker.rank(request)
        answers = [met for one, met in ranking.met.items() if _is_preference(one)]
        if (answering := listed & np.any(answers, axis=0)).any() and not request.is_description:
            listed = answering  # a short list is better than one padded with misses
        listed = self._narrowed(listed, [one for one in request.criteria if one.assumed], given_up)

        for one in given_up:  # nothing is that short, so the shortest will have to do
            if one.limits.get("minutes", (1,))[0] == 0:
                ranking.scores[catalogue.facet("minutes") <= HALF_HOUR] += BROWSING
        scores, browsing = ranking.scores, bool(genre) and not ranking.met
        if genre:
            scores = scores + catalogue.facet(f"genre:{genre}") * (BROWSING if browsing else 1)
        cost = np.full(
            len(catalogue), REPEAT_COST * max(scores[listed].std() if listed.any() else 0, 1)
        )
        for one in request.criteria:
            cost[list(one.name.specials) if one.name else []] = 0
        unmet = [one for one, met in ranking.met.items() if one.subject and not met.any()]
        shown = [one for one in request.criteria if one.label and one not in given_up]
        only_symbols = text.strip() and not any(map(str.isalnum, text))
        anything_goes = not (request.criteria or request.unused or only_symbols)
        picks = [
            self._explain(position, shown, ranking, bool(given_up), browsing or anything_goes)
            for position in _varied(scores, listed, catalogue.comedians, cost, count)
        ]
        strange = [one for one in unmet if one.label]
        understood = [one for one in shown if one not in strange]
        unused = request.unused + [one.subject for one in strange]
        absent = [one for one in shown if one.name and not (one.name.specials or one.refused)]
        understood = [one for one in understood if one not in absent or ranking.met[one].any()]
        missing = [one.name.text for one in absent if one.name]
        return Result(picks, understood, switches, unused, missing, given_up)

    def _narrowed(
        self, listed: np.ndarray, criteria: list[Criterion], given_up: list[Criterion]
    ) -> np.ndarray:
        """Within each criterion in turn. One that is not firm and would leave none is given up."""
        for one in criteria:
            left = listed & self._ranker.allows(one)
            if one.firm or left.any() or not listed.any():
                listed = left
            else:
                given_up.append(one)
        return listed

    def _switched(self, request: Request, flipped: Collection[str]) -> tuple[Request, list[Switch]]:
        read = [one for one in request.criteria if one.label]
        read = sorted(read, key=lambda one: not one.firm)[:MAX_SWITCHES]
        facets = [one.limits.keys() for one in read if one.label != "safe in company"]
        offered = [one for one in self._offered if one.limits.keys() not in facets]
        offered = offered[: MAX_SWITCHES - len(read)]
        off = [one for one in read if _key(one) in flipped]
        off += [one for one in offered if _key(one) not in flipped]
        return (
            replace(
                request, criteria=[one for one in request.criteria + offered if one not in off]
            ),
            [Switch(_key(one), one.label, one not in off) for one in read + offered],
        )

    def _explain(
        self, position: int, shown: list[Criterion], ranking: Ranking, short: bool, browsing: bool
    ) -> Pick:
        """`short`: a limit was given up, so no pick is all that was asked for."""
        preferences = [one for one in ranking.met if _is_preference(one)]
        met = [
            one
            for one in shown
            if one.limits or one.refused or (one in ranking.met and ranking.met[one][position])
        ]
        subjects = [
            label
            for one, about in ranking.met.items()
            if one.subject and about[position] and (label := self._label(position, one))
        ]
        answered = (
            any(one in met for one in preferences) or bool(subjects)
            if preferences
            else bool(met or subjects)
        )
        weak = short or not (answered or (browsing and not preferences))
        return Pick(self.catalogue.specials[position], weak, met, list(dict.fromkeys(subjects)))

    def _label(self, position: int, criterion: Criterion) -> str | None:
        """The special's own name for a subject that was asked for."""
        labels, term = self.catalogue.specials[position].subjects, self.catalogue.words.term
        if criterion.vector is not None and len(vectors := self.catalogue.subjects.of(position)):
            cosines = vectors @ criterion.vector
            if cosines.max() >= SAME_SUBJECT:
                return labels[cosines.argmax()]
        asked = set(map(term, content_words(criterion.subject))) - {None}
        shared = (label for label in labels if asked & set(map(term, content_words(label))))
        return next(shared, None)


def _is_preference(criterion: Criterion) -> bool:
    """Whether it was asked for in so many words, and ranks instead of filtering."""
    return bool(criterion.label) and not (criterion.limits or criterion.firm)


def _alike_if_ruled_out(asked: Criterion, listed: np.ndarray) -> Criterion:
    """A name whose own specials are all ruled out asks for others like it: "a female Bill Burr"."""
    if asked.name and not (asked.alike or asked.refused or listed[list(asked.name.specials)].any()):
        return replace(asked, label=f"like {asked.name.text}", alike=True)
    return asked


def _key(criterion: Criterion) -> str:
    """Short enough for five to fit a custom id."""
    return f"{zlib.crc32(criterion.label.encode(errors='ignore')) & 0xFFFF:04x}"


def _varied(
    scores: np.ndarray, listed: np.ndarray, comedians: np.ndarray, cost: np.ndarray, count: int
) -> list[int]:
    """The best, where each pick takes `cost` from its comedian's others, more each time."""
    scores = np.where(listed, scores, -np.inf)
    picked: list[int] = []
    for _ in range(min(count, int(listed.sum()))):
        picked.append(best := int(scores.argmax()))
        same = comedians == comedians[best]
        scores[same] -= cost[same] * same[picked].sum() ** 2
        scores[best] = -np.inf
    return picked
