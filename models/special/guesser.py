"""Which mood some words ask for, when the phrasebook does not have them.

    P(mood | text) = softmax(W · embedding(text) + b)

The logistic regression is fitted on the phrasebook's phrases, so "my brain is mush" lands beside
"brain is fried". One more class, fitted on subjects and everyday words, stands for "no mood".
"""

from dataclasses import dataclass

import numpy as np

from models.search.embedder import Embedder
from models.special.catalogue import Catalogue
from models.special.phrasebook import Phrasebook, listed

NO_MOOD = ""
COMMON_WORDS = 1200
NO_MOOD_WEIGHT = 0.15  # it has three times the examples of all the moods together
INVERSE_PENALTY = 20


@dataclass(frozen=True)
class Guesser:
    moods: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, book: Phrasebook, catalogue: Catalogue, embedder: Embedder) -> "Guesser":
        from sklearn.linear_model import LogisticRegression  # too slow to import for a search

        subjects = {subject for special in catalogue.specials for subject in special.subjects}
        neutral = map(book.tokens, sorted(subjects) + _common_words(catalogue))
        examples = {" ".join(one): NO_MOOD for one in neutral if one and not book.look_up(one)}
        for mood in book.moods.values():
            # An embedding hardly tells "no filter" from "filter", so negated phrases would mislead.
            phrases = (book.tokens(phrase) for phrase in listed(mood.phrases))
            label = mood.name if mood.guessed else NO_MOOD
            examples |= {" ".join(one): label for one in phrases if not book.negates(one)}
        model = LogisticRegression(
            C=INVERSE_PENALTY, class_weight={NO_MOOD: NO_MOOD_WEIGHT}, max_iter=500
        ).fit(embedder.embed(list(examples)), list(examples.values()))
        return cls(model.classes_, model.coef_.astype(np.float32), model.intercept_)

    def guess(self, vector: np.ndarray) -> dict[str, float]:
        odds = np.exp(self.weights @ vector + self.bias)
        return dict(zip(self.moods.tolist(), (odds / odds.sum()).tolist(), strict=True))


def _common_words(catalogue: Catalogue) -> list[str]:
    words = catalogue.text.words
    shortest = {words.forms[form]: form for form in sorted(words.forms, key=len, reverse=True)}
    return [shortest[term] for term in np.argsort(-np.diff(words.starts))[:COMMON_WORDS]]
