"""Scores every special for a request. Each part is a standard score over the catalogue.

    score = Σ moods  strength · z(Σ facets  want · z(facet))
          + relevance: BM25F, and subjects and summary by meaning
          + likeness to a named comedian or special
          + a little for being acclaimed, well documented and easy to find

A mood's fit is flattened above 1, so meeting every preference beats overdoing one. The more a
request says about subjects, the more relevance counts and the less its adjectives do. What a limit
rules out is removed, not scored down, so that no good match can outweigh it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from models.search.embedder import unit
from models.search.index import standard
from models.search.terms import content_words
from models.specials.catalogue import Catalogue, known
from models.specials.names import Name
from models.specials.request import Criterion, Request
from models.specials.special import TONES

FIELDS = {"transcript": 1, "subjects": 4, "summary": 3, "style": 3, "billing": 4}
LABELS = {"subjects": 1, "summary": 1, "style": 1, "billing": 1}
K1 = 2.0
WORDS, SUBJECTS, SUMMARY, STYLE = 0.75, 0.33, 0.27, 0.25
PRIOR = {"findable": 0.2, "renown": 0.1, "acclaimed": 0.25, "known:act": -0.15, "transcribed": 0.1}
PRIOR |= {"warm": 0.02, "year": 0.02}  # which break ties
PRIOR_OF_DESCRIBED = {"findable": 0.38, "renown": 0.3, "transcribed": 1.0}
DESCRIBED_WORDS, DESCRIBED_LABELS, DESCRIBED_SUMMARY, DESCRIBED_SUBJECTS = 1.2, 0.5, 0.6, 0.25
GOOD_NATURE = 0.3
NAMED, LIKE, MET, ON_SUBJECT = 12.0, 2.0, 0.5, 1.5
LATEST = 4.0
LENGTH_POWER = 0.3
MOODS_HALVED_AT = 25  # words about subjects
FITS = 0.7  # the fit from which a special is said to have a mood
SAME_SUBJECT = 0.62  # the cosine from which a label is taken to name a subject
LABELLED_SHARE = 0.6  # of a subject's words, by idf
REPEATED = 0.65  # BM25's saturation at about three uses
USUAL, UNUSUAL = 60, 88  # percentiles, since most transcripts say "kids" three times
FEW = 3  # specials labelled with a subject, below which transcripts are searched for it too
ESTIMATE_MARGIN = 1.5  # points by which an estimated tone must clear a ceiling
PEERS, TONE, COUNTRY, WOMAN, ERA = 4.0, 1.0, 0.5, 0.3, 0.25  # in likeness


@dataclass(frozen=True)
class Ranking:
    """Each array has an entry for every special."""

    scores: np.ndarray
    met: dict[Criterion, np.ndarray]  # for each preference, the specials that have it


class Ranker:
    def __init__(self, catalogue: Catalogue, peers: Sequence[Sequence[str]]) -> None:
        self._catalogue, self._peers = catalogue, peers
        self._tones = np.array([catalogue.score(name) for name in TONES]).T
        self._prior = self._weighted(PRIOR)
        self._identifiable = self._weighted(PRIOR_OF_DESCRIBED)
        performers = [set(special.performers) for special in catalogue.specials]
        self._groups = np.array([[not one.isdisjoint(g) for one in performers] for g in peers])

    def allows(self, criterion: Criterion) -> np.ndarray:
        """Which specials are within a criterion's limits. What is not known is not."""
        catalogue = self._catalogue
        mask = np.ones(len(catalogue), dtype=bool)
        for facet, (least, most) in criterion.limits.items():
            margin = ESTIMATE_MARGIN * catalogue.facet("estimated") if facet in TONES else 0
            mask &= (catalogue.facet(facet) >= least) & (catalogue.facet(facet) + margin <= most)
        if criterion.firm and criterion.wants and not criterion.limits:  # a mood that is ruled out
            mask &= standard(self._weighted(criterion.wants)) > -FITS
        if criterion.name and (criterion.refused or criterion.alike):
            mask[list(criterion.name.specials)] = False
        if criterion.subject and criterion.refused:
            mask &= ~self._is_about(criterion, self._nearness(criterion))
            mask &= ~self._dwells_on(criterion.subject, USUAL)
            mask &= ~np.isnan(catalogue.facet("swearing"))  # or too little is known of it
        return mask

    def _dwells_on(self, subject: str, percentile: float) -> np.ndarray:
        """Which transcripts keep coming back to a subject's words."""
        said = self._catalogue.match(subject, {"transcript": 1})
        usual = np.percentile(said.scores, percentile)
        return said.scores > max(REPEATED * said.idf.sum(), usual)

    def rank(self, request: Request) -> Ranking:
        catalogue = self._catalogue
        preferences = [one for one in request.criteria if not one.refused]
        subjects = [one for one in preferences if one.subject]
        length = sum(one.strength * len(content_words(one.subject)) for one in subjects)
        slope = 1.0 if sum(bool(one.wants and not one.firm) for one in preferences) == 1 else 0.6
        damping = 1 if request.is_description else 1 + length / MOODS_HALVED_AT
        scores, met = (self._identifiable if request.is_description else self._prior).copy(), {}

        for one in preferences:
            if one.wants:
                fit = standard(self._weighted(one.wants))
                met[one] = (fit > FITS) & self._has_leading_facet(one)
                merit = _flattened(fit, 1, slope) + MET * met[one]
                scores += one.strength * merit / damping
            elif one.name:
                own = np.zeros(len(catalogue), dtype=bool)
                own[list(one.name.specials)] = True
                likeness = self._likeness(one.name)
                met[one] = own | (likeness > FITS)
                scores += LIKE * _flattened(likeness, 2) * (~own) + own * (NAMED + LIKE * 4)
                if own.any():  # "latest" and "early" are then meant among that comedian's own
                    lateness = sum(p.wants.get("year", 0) for p in preferences if p.assumed)
                    scores[own] += LATEST * lateness * known(catalogue.facet("year")[own])

        if request.is_description:
            for one in subjects:
                relevance, met[one] = self._resemblance(one)
                scores += relevance
        elif subjects:
            nearness = {one: self._nearness(one) for one in subjects}
            weight = min(1.0, sum(one.strength for one in subjects))
            scores += weight * max(length, 1) ** LENGTH_POWER * self._relevance(nearness)
            for one in subjects:
                about = self._is_about(one, nearness[one])
                met[one] = about | (about.sum() < FEW) & self._dwells_on(one.subject, UNUSUAL)
                scores += ON_SUBJECT * one.strength * met[one]
        if request.vector is not None:
            scores += STYLE * known(catalogue.styles.cosines(request.vector))
        if all(one.firm or one.limits for one in met):  # suggest what most people can enjoy
            scores += GOOD_NATURE * (catalogue.score("warm") - catalogue.score("provocative"))
        return Ranking(scores, met)

    def _weighted(self, wants: Mapping[str, float]) -> np.ndarray:
        return np.asarray(np.dot([*wants.values()], [*map(self._catalogue.score, wants)]))

    def _has_leading_facet(self, criterion: Criterion) -> np.ndarray:
        """Being above average is not enough to be called musical, or full of wordplay."""
        largest = max(map(abs, criterion.wants.values()))
        has = np.zeros(len(self._catalogue), dtype=bool)
        for facet, want in criterion.wants.items():
            if abs(want) >= 0.8 * largest:
                values = self._catalogue.facet(facet)
                if facet in TONES:
                    has |= values >= 6 if want > 0 else values <= 3
                else:
                    has |= want * (values - np.nanmean(values)) > 0
        return has

    def _nearness(self, criterion: Criterion) -> np.ndarray:
        """Each special's best cosine with a subject, among its own; NaN if it has no vectors."""
        if criterion.vector is None:
            return np.full(len(self._catalogue), np.nan)
        return self._catalogue.subjects.cosines(criterion.vector)

    def _is_about(self, criterion: Criterion, nearness: np.ndarray) -> np.ndarray:
        labelled = self._catalogue.words.match(criterion.subject, LABELS).coverage
        return (labelled > LABELLED_SHARE) | (nearness >= SAME_SUBJECT)

    def _relevance(self, nearness: dict[Criterion, np.ndarray]) -> np.ndarray:
        catalogue = self._catalogue
        text = " ".join(one.subject for one in nearness)
        # One rare word can score fifteen deviations, which would leave no say to anything else.
        words = _flattened(standard(catalogue.match(text, FIELDS, K1).scores), 4, 0.3)
        vectors = [one.vector for one in nearness if one.vector is not None]
        if not vectors:
            return words
        near = [one.strength * nearness[one] ** 2 for one in nearness if one.vector is not None]
        # An operator's special may have no labels; its transcript then speaks for them.
        subjects = np.where(catalogue.subjects.sizes > 0, known(np.sum(near, axis=0)), words)
        summary = known(catalogue.summaries.cosines(unit(np.sum(vectors, axis=0))))
        summary = np.where(catalogue.summaries.sizes > 0, summary, words)
        return WORDS * words + SUBJECTS * subjects + SUMMARY * summary

    def _resemblance(self, description: Criterion) -> tuple[np.ndarray, np.ndarray]:
        """How well each special answers to a blurb, and which share some of its subjects."""
        catalogue = self._catalogue
        words = catalogue.match(description.subject, FIELDS, K1)
        labels = catalogue.match(description.subject, LABELS)
        scores = DESCRIBED_WORDS * _flattened(standard(words.scores), 4, 0.3)
        scores += DESCRIBED_LABELS * _flattened(standard(labels.scores), 4, 0.3)
        if description.vector is not None:
            scores += DESCRIBED_SUMMARY * known(catalogue.summaries.cosines(description.vector))
            scores += DESCRIBED_SUBJECTS * known(self._nearness(description))
        return scores, labels.scores > 0

    def _likeness(self, name: Name) -> np.ndarray:
        """Shared groups of peers, and nearness in tone, style, subjects, country and years."""
        catalogue, own = self._catalogue, list(name.specials)
        people = {name.text, *(who for at in own for who in catalogue.specials[at].performers)}
        groups = self._groups[[not people.isdisjoint(group) for group in self._peers]]
        own = own or np.flatnonzero(groups.any(axis=0)).tolist()
        if not own:
            return np.zeros(len(catalogue))
        tone = self._tones[own].mean(axis=0)
        # Distance keeps everything close; the product favours what makes them stand out.
        likeness = TONE * standard(self._tones @ tone)
        likeness -= TONE * standard(np.linalg.norm(self._tones - tone, axis=1))
        likeness += PEERS * np.sqrt(groups.sum(axis=0) / max(len(groups), 1))
        for index in (catalogue.styles, catalogue.subjects):
            cosines = index.centres @ unit(index.centres[own].sum(axis=0))
            likeness += 0.6 * known(np.where(index.sizes > 0, cosines, np.nan))
        likeness += COUNTRY * (catalogue.facet(f"country:{catalogue.specials[own[0]].country}") > 0)
        for weight, facet in ((WOMAN, "woman"), (ERA, "year")):
            likeness -= weight * np.abs(catalogue.score(facet) - catalogue.score(facet)[own].mean())
        return standard(catalogue.smoothed(likeness))


def _flattened(values: np.ndarray, knee: float, slope: float = 0.45) -> np.ndarray:
    return np.minimum(values, knee + slope * (values - knee))
