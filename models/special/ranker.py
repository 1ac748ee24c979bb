"""Scores every special for a request. All parts are in standard deviations over the catalogue.

    score = Σ moods  strength · weight · soft(Σ facets want · z(facet))
          + relevance: BM25F and passages, subjects and summary by meaning
          + likeness to a named comedian or special
          + a little for being easy to find

`soft` flattens above 1, so meeting every wish beats overdoing one. What a request rules out is
not scored down but removed.
"""

from dataclasses import dataclass

import numpy as np

from models.search.embedder import Embedder, unit
from models.search.index import Match, Weights, standard
from models.special.catalogue import Catalogue
from models.special.names import Name
from models.special.period import Period
from models.special.phrasebook import Mood
from models.special.request import Request, Topic
from models.special.special import TONES

TEXT = Weights({"transcript": 1, "subjects": 4, "summary": 3, "style": 3}, meaning=0.3, k1=2.0)
P = dict(
    text=1.0,
    subjects=0.6,
    summary=0.4,
    style=0.3,
    rel=1.0,
    grow=0.5,
    fade=12,
    find=0.25,
    renown=0.2,
    cap=4.0,
    same=0.4,
    soft=0.35,
    like=1.5,
)
NAMED = 12.0
SAME_SUBJECT = 0.62  # the cosine from which a label is taken to name a topic
ESTIMATE_MARGIN = 2.0  # an estimated tone must clear a ceiling by this much


@dataclass(frozen=True)
class Ranking:
    """Each array has an entry for every special."""

    scores: np.ndarray
    allowed: np.ndarray
    weak: np.ndarray
    fits: dict[Mood, np.ndarray]
    match: Match | None


class Ranker:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._facets: dict[str, np.ndarray] = {}
        self._tones = np.array([self._standard(name) for name in (*TONES, "swearing")]).T
        self._estimated = np.array([special.estimated for special in catalogue.specials])

    def rank(self, request: Request, embedder: Embedder | None) -> Ranking:
        vector = (
            embedder.embed([request.text])[0] if embedder and request.text.strip(", ") else None
        )
        fits = {mood: self._fit(mood) for mood in request.moods}
        scores = P["find"] * self._standard("findable") + P["renown"] * self._standard("renown")
        # In a long description of one show, the subjects say more than the adjectives.
        length = sum(topic.weight * len(topic.text.split()) for topic in request.topics)
        for mood, strength in request.moods.items():
            fit = _soft(np.sign(strength) * fits[mood], 1 if strength > 0 else 0.3, P["soft"])
            scores = scores + abs(strength) * mood.weight * fit / (1 + length / P["fade"])

        match, weak = None, np.zeros(len(scores), dtype=bool)
        if request.topics:
            match, relevance, found = self._relevance(request.topics, vector)
            weight = min(1.0, sum(topic.weight for topic in request.topics))
            scores += P["rel"] * weight * max(length, 1) ** P["grow"] * relevance / 1.5
            weak = ~found
        if vector is not None:
            scores += P["style"] * _known(self._catalogue.styles.cosines(vector))
        for name in request.like:
            scores += P["like"] * self._likeness(name) / len(request.like) ** 0.5
        for name in request.named:
            scores[list(name.specials)] += NAMED / (1 + length / 4)
        for period in request.periods:
            scores += 2 * self._within(period)
        return Ranking(scores, self._allowed(request), self._weak(request, fits, weak), fits, match)

    def _standard(self, facet: str) -> np.ndarray:
        if facet not in self._facets:
            values = self._catalogue.facet(facet)
            if facet.startswith("style:"):
                # A few style words cannot say everything, so a comedian's others count too.
                who = self._catalogue.comedians
                values = values + (np.bincount(who, values) / np.bincount(who))[who]
            self._facets[facet] = _known(values).clip(-3, 3)
        return self._facets[facet]

    def _fit(self, mood: Mood) -> np.ndarray:
        parts = [want * self._standard(facet) for facet, want in mood.wants.items()]
        return standard(np.sum(parts, axis=0))

    def _relevance(
        self, topics: list[Topic], vector: np.ndarray | None
    ) -> tuple[Match, np.ndarray, np.ndarray]:
        """The text match, the relevance of each special, and which of them really has a topic."""
        words = " ".join(topic.text for topic in topics if topic.weight > 0.15)
        match = self._catalogue.text.search(words, vector, TEXT)
        relevance, found = P["text"] * _soft(match.scores, P["cap"], 0.3), ~match.weak
        near = [(one.weight, one.nearness) for one in topics if one.nearness is not None]
        if near and vector is not None:
            relevance += P["subjects"] * standard(sum(w * cosines**2 for w, cosines in near))
            relevance += P["summary"] * _known(self._catalogue.summaries.cosines(vector))
            if match.words.words:
                found |= np.max([cosines for _, cosines in near], axis=0) >= SAME_SUBJECT
        return match, relevance, found

    def _likeness(self, name: Name) -> np.ndarray:
        catalogue, own = self._catalogue, list(name.specials)
        distance = np.linalg.norm(self._tones - self._tones[own].mean(axis=0), axis=1)
        likeness = -1.5 * standard(distance)
        for index in (catalogue.styles, catalogue.subjects, catalogue.text.vectors):
            cosines = index.centres @ unit(index.centres[own].sum(axis=0))
            likeness += 0.5 * _known(np.where(index.sizes > 0, cosines, np.nan))
        return standard(likeness)

    def _within(self, period: Period) -> np.ndarray:
        # A show is often released the year after it is recorded.
        years, slack = self._catalogue.facet("year"), period.first == period.last
        return (years >= period.first - slack) & (years <= period.last + slack)

    def _allowed(self, request: Request) -> np.ndarray:
        catalogue = self._catalogue
        allowed = np.ones(len(catalogue), dtype=bool)
        for facet, ceiling in request.ceilings.items():
            margin = ESTIMATE_MARGIN * self._estimated * (facet in TONES)
            allowed &= ~(catalogue.facet(facet) + margin > ceiling)
        for name in request.barred + request.like:
            allowed[list(name.specials)] = False
        if spans := [period for period in request.periods if period.first < period.last]:
            allowed &= np.any([self._within(period) for period in spans], axis=0)
        for period in request.barred_periods:
            allowed &= ~self._within(period)
        for topic in request.unwanted:
            allowed &= ~self._touches(topic)
        return allowed

    def _touches(self, topic: Topic) -> np.ndarray:
        """Which specials are labelled with a subject, or keep coming back to its words."""
        words = self._catalogue.text.words
        labelled = words.match(topic.text, {"subjects": 1, "summary": 1, "style": 1}).coverage
        said = words.match(topic.text, {"transcript": 1})
        touches = (labelled > 0.6) | ((said.coverage > 0.99) & (standard(said.scores) > 1))
        return touches if topic.nearness is None else touches | (topic.nearness >= SAME_SUBJECT)

    def _weak(
        self, request: Request, fits: dict[Mood, np.ndarray], off_topic: np.ndarray
    ) -> np.ndarray:
        """Weak: it has none of what was asked for, or the request was not understood."""
        answers = [~off_topic] if any(topic.weight > 0.3 for topic in request.topics) else []
        answers += [fits[mood] > 0.3 for mood, strength in request.moods.items() if strength > 0.5]
        answers += [np.isin(np.arange(len(off_topic)), name.specials) for name in request.named]
        narrowed = request.like or request.periods or request.ceilings or request.barred
        narrowed = narrowed or request.unwanted or min(request.moods.values(), default=0) < 0
        if request.like or (narrowed and not answers):
            return np.zeros(len(off_topic), dtype=bool)
        return ~np.any([np.zeros(len(off_topic), dtype=bool), *answers], axis=0)


def varied(
    scores: np.ndarray, allowed: np.ndarray, comedians: np.ndarray, count: int, step: float
) -> list[int]:
    """The best specials, where each pick costs its comedian's others `step`, doubling each time."""
    scores = np.where(allowed, scores, -np.inf)
    picked: list[int] = []
    for _ in range(min(count, int(allowed.sum()))):
        picked.append(best := int(scores.argmax()))
        same = comedians == comedians[best]
        scores[same] -= step[same] * 2.0 ** min(same[picked].sum() - 1, 10)
        scores[best] = -np.inf
    return picked


def _soft(values: np.ndarray, knee: float, slope: float) -> np.ndarray:
    return np.minimum(values, knee + slope * (values - knee))


def _known(values: np.ndarray) -> np.ndarray:
    """Standard scores, with what is unknown counted as average."""
    known = ~np.isnan(values)
    scores = np.zeros(len(values))
    scores[known] = standard(values[known])
    return scores
