"""From a request in words to a varied list of specials, each with its reasons."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from models.search.embedder import Embedder
from models.special.catalogue import Catalogue
from models.special.names import Name
from models.special.phrasebook import Examples, Phrasebook
from models.special.ranker import P, Ranker, Ranking, varied
from models.special.request import Reader, Request
from models.special.special import Special

RELATED_SUBJECT = 0.5


@dataclass(frozen=True)
class Pick:
    special: Special
    weak: bool
    named: bool = False
    dated: bool = False  # its year was asked for
    like: list[str] = field(default_factory=list)
    moods: list[str] = field(default_factory=list)
    subjects: list[str] = field(default_factory=list)  # the special's own, nearest first
    words: list[str] = field(default_factory=list)  # the asker's own, found in the show
    limits: list[str] = field(default_factory=list)  # facets that were kept under a ceiling


class Finder:
    def __init__(self, catalogue: Catalogue, book: Phrasebook, examples: Examples) -> None:
        self.catalogue = catalogue
        self._reader, self._ranker = Reader(catalogue, book, examples), Ranker(catalogue)

    def find(
        self,
        text: str,
        embedder: Embedder | None,
        count: int = 10,
        *,
        genre: str | None = None,
        like: str | None = None,
        hidden: Collection[str] = (),
    ) -> list[Pick]:
        """`like` is a special's id; it replaces what the text asks for, but not what it rules out."""
        catalogue, request = self.catalogue, self._reader.read(text, embedder)
        if like:
            position = catalogue.positions[like]
            request = request.refusals()
            request.like.append(Name(catalogue.specials[position].title, (position,), True))
        ranking = self._ranker.rank(request, embedder)

        scores, allowed = ranking.scores, ranking.allowed.copy()
        allowed[[catalogue.positions[id] for id in hidden if id in catalogue.positions]] = False
        if genre:
            allowed &= [genre in special.genres for special in catalogue.specials]
            scores = scores + catalogue.facet(f"genre:{genre}") * (1 if text.strip() else 3)
        named = [position for name in request.named for position in name.specials]
        step = np.full(len(catalogue), P["same"] * max(scores.std(), 0.5))
        step[named] = 0
        return [
            self._explain(position, request, ranking, position in named, bool(text.strip()))
            for position in varied(scores, allowed, catalogue.comedians, count, step)
        ]

    def _explain(
        self, position: int, request: Request, ranking: Ranking, named: bool, asked: bool
    ) -> Pick:
        special = self.catalogue.specials[position]
        moods = [
            mood.says
            for mood, strength in sorted(request.moods.items(), key=lambda item: -item[1])
            if mood.says and strength > 0.5 and ranking.fits[mood][position] > 0.5
        ]
        subjects = []
        for topic in request.topics:
            if topic.vector is not None and topic.weight > 0.3:
                cosines = self.catalogue.subjects.of(position) @ topic.vector
                if len(cosines) and cosines.max() >= RELATED_SUBJECT:
                    subjects.append(special.subjects[cosines.argmax()])
        return Pick(
            special,
            asked and bool(ranking.weak[position]),
            named,
            any(one.first <= (special.year or 0) <= one.last for one in request.periods),
            [name.text for name in request.like],
            list(dict.fromkeys(moods)),
            list(dict.fromkeys(subjects)),
            ranking.match.words.found_in(position) if ranking.match else [],
            list(request.ceilings),
        )
