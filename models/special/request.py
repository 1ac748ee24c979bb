"""What a request asks for: moods, subjects, names and years, each wanted or ruled out.

Words that the phrasebook does not have are embedded, a run at a time. A run is taken for a mood
to the degree that it is nearer to that mood's phrases than to any special's subject.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from models.search.embedder import Embedder
from models.special.catalogue import Catalogue
from models.special.clauses import Clause, Piece, Splitter
from models.special.names import Name, Names
from models.special.period import Period
from models.special.phrasebook import Examples, Mood, Phrasebook

MAX_RUNS = 8  # embedded one by one; the rest of a longer request counts through its words
MOOD_FLOOR = 0.47  # nearness at which a run is as likely a mood as not
SUBJECT_HANDICAP = 0.17  # there are more subjects than phrases, so one is always rather near
SHARPNESS = 25
SLACK = 2  # points of tone that "not too" allows beyond "no"


@dataclass(frozen=True)
class Topic:
    text: str
    weight: float = 1.0
    vector: np.ndarray | None = None
    nearness: np.ndarray | None = None  # each special's best cosine among its subjects


@dataclass
class Request:
    text: str = ""  # what is wanted, without the refusals and names
    moods: dict[Mood, float] = field(default_factory=dict)  # negative where it is unwanted
    ceilings: dict[str, float] = field(default_factory=dict)
    topics: list[Topic] = field(default_factory=list)
    unwanted: list[Topic] = field(default_factory=list)
    named: list[Name] = field(default_factory=list)
    like: list[Name] = field(default_factory=list)
    barred: list[Name] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    barred_periods: list[Period] = field(default_factory=list)

    def feel(self, mood: Mood, strength: float) -> None:
        self.moods[mood] = max(self.moods.get(mood, 0.0), strength, key=abs)

    def refusals(self) -> "Request":
        """Only what this request rules out."""
        return Request(
            ceilings=self.ceilings,
            unwanted=self.unwanted,
            barred=self.barred,
            barred_periods=self.barred_periods,
        )

    def cap(self, ceilings: Mapping[str, float]) -> None:
        for facet, ceiling in ceilings.items():
            self.ceilings[facet] = min(ceiling, self.ceilings.get(facet, ceiling))


class Reader:
    def __init__(self, catalogue: Catalogue, book: Phrasebook, examples: Examples) -> None:
        self._catalogue, self._book, self._examples = catalogue, book, examples
        forms = catalogue.text.words.forms
        self._splitter = Splitter(book, Names(catalogue, book.tokens), forms.__contains__)

    def read(self, text: str, embedder: Embedder | None) -> Request:
        request, clauses = Request(), self._splitter.clauses(text)
        alike = any(piece.kind == "like" for clause in clauses for piece in clause.pieces)
        runs = []
        for clause in clauses:
            if clause.stance != "allow":
                _note_found(request, clause, alike)
                runs += [(clause.stance, *run) for run in _runs(clause)]
        runs += [("want", mood.about, True) for mood in _implying_subjects(request)]

        embedded = [run for _, run, _ in runs[:MAX_RUNS]] if embedder else []
        topics = [*self._topics(embedded, embedder), *(Topic(r[1]) for r in runs[len(embedded) :])]
        for (stance, _, is_subject), topic in zip(runs, topics, strict=True):
            self._note_run(request, stance, topic, is_subject)

        wanted = (clause.pieces for clause in clauses if clause.stance == "want")
        request.text = ", ".join(
            " ".join(piece.text for piece in pieces if not isinstance(piece.kind, Name))
            for pieces in wanted
        )
        return request

    def _topics(self, texts: list[str], embedder: Embedder | None) -> list[Topic]:
        if not (embedder and texts):
            return []
        vectors = embedder.embed(texts)
        nearness = np.nan_to_num(self._catalogue.subjects.cosines(vectors.T), nan=0.2).T
        return [
            Topic(text, 1.0, *rest) for text, *rest in zip(texts, vectors, nearness, strict=True)
        ]

    def _note_run(self, request: Request, stance: str, topic: Topic, is_subject: bool) -> None:
        mood, belief = self._mood_of(topic)
        if stance != "want":
            if mood and belief > 0.5:
                _note_mood(request, mood, stance)
            request.unwanted.append(topic)
            return
        if is_subject:
            request.topics.append(topic)
            return
        if mood and belief > 0.2:
            request.feel(mood, belief)
            if belief > 0.8:
                request.cap(mood.asked)
        weight = 1.0 if mood and mood.topical else 1 - belief
        request.topics.append(
            Topic(topic.text, weight * _concreteness(topic), topic.vector, topic.nearness)
        )

    def _mood_of(self, topic: Topic) -> tuple[Mood | None, float]:
        if topic.vector is None or topic.nearness is None:
            return None, 0.0
        nearness = self._examples.nearness(topic.vector)
        guessable = [mood for mood in self._book.moods.values() if mood.guessed]
        mood = max(guessable, key=lambda mood: nearness.get(mood.name, 0.0))
        rival = max(MOOD_FLOOR, topic.nearness.max() - SUBJECT_HANDICAP)
        return mood, float(1 / (1 + np.exp(SHARPNESS * (rival - nearness[mood.name]))))


def _note_found(request: Request, clause: Clause, alike: bool) -> None:
    wanted = clause.stance == "want"
    for piece in clause.pieces:
        match piece.kind:
            case Mood() as mood:
                _note_mood(request, mood, clause.stance)
            case Name() as name:
                (request.barred if not wanted else request.like if alike else request.named).append(
                    name
                )
            case Period() as period:
                (request.periods if wanted else request.barred_periods).append(period)


def _note_mood(request: Request, mood: Mood, stance: str) -> None:
    if stance == "want":
        request.feel(mood, 1.0)
        request.cap(mood.asked)
    else:
        slack = SLACK if stance == "reduce" else 0
        request.feel(mood, -1.0)
        request.cap({facet: ceiling + slack for facet, ceiling in mood.refused.items()})


def _implying_subjects(request: Request) -> list[Mood]:
    return [mood for mood, strength in request.moods.items() if mood.about and strength > 0]


def _runs(clause: Clause) -> list[tuple[str, bool]]:
    """The stretches of a clause that nothing has claimed, and whether "about" leads into each."""

    def is_free(piece: Piece) -> bool:
        if isinstance(piece.kind, Mood):
            return piece.kind.topical
        if isinstance(piece.kind, Name):
            return piece.kind.is_title and clause.stance == "want"
        return piece.kind in ("word", "filler", "like", "refuse", "refuse_before")

    runs, about = [], False
    for free, group in groupby(clause.pieces, is_free):
        pieces = list(group)
        about = about or any(piece.kind == "about" for piece in pieces)
        content = [at for at, piece in enumerate(pieces) if piece.has_content]
        if free and content:
            runs.append((" ".join(p.text for p in pieces[content[0] : content[-1] + 1]), about))
    return runs


def _concreteness(topic: Topic) -> float:
    """Near 1 for words that name something specials are about, less for incidental ones."""
    if topic.nearness is None:
        return 1.0
    return float(np.interp(topic.nearness.max(), [0.4, 0.75], [0.35, 1.0]))
