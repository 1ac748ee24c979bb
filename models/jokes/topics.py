"""Find the jokes about a topic, by its words and, given the embedding model, by its meaning.

    score = cosine of the embeddings + WORDS × TF-IDF cosine, as a share of the best joke's

A joke is on the topic if it has all of the topic's words or means much the same. Without the model
only the words decide, and the mean vector of the jokes that have them stands in for the topic's.
If that finds few, and jokes have most of the words between them, any one of the words will do.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from models.search.embedder import Embedder, unit
from models.search.terms import content_words

WORDS = 0.3
# Cosines. A joke with the words must be RELATED, and one without them ALIKE. If no joke has the
# words and none is CLOSE, there is nothing on the topic.
RELATED, ALIKE, CLOSE = 0.22, 0.42, 0.48
STAND_IN = 0.5  # what the cosines are worth without the model
FEW, MOST = 10, 200
PARTLY = 0.3  # the cosine that a joke needs if it has only some of the words

_FILLER = re.compile("jokes?|funny|something|anything|ones?|tell|give|please|related|getting")
_ENDING = re.compile(r"(?<=....)(ing|ed|ly)$")
_PLURAL = re.compile(r"(?<=[^aeiou])(ies|ie|y)$|(?<=ch|sh|ss|.x|.o)es?$|(?<=..[^su])s$")


def terms(text: str) -> list[str]:
    """A text's content words, with singular and plural made alike."""
    return [_PLURAL.sub(lambda ending: "y" * bool(ending[1]), word) for word in content_words(text)]


@dataclass(frozen=True, eq=False)
class TopicIndex:
    ids: np.ndarray
    vectors: np.ndarray  # int8; zeros for a joke that has none
    words: np.ndarray  # sorted, as bytes: those of the jokes, and others that are not typos
    uses: np.ndarray  # how many jokes have each word, and more for the name of a subject
    vocabulary: np.ndarray  # the terms, sorted, as bytes
    starts: np.ndarray  # TF-IDF as a sparse matrix of terms by jokes
    jokes: np.ndarray
    weights: np.ndarray

    def save(self, file: BinaryIO) -> None:
        np.savez(file, **vars(self))

    @classmethod
    def load(cls, file: Path | BinaryIO) -> Self:
        with np.load(file) as saved:
            return cls(**saved)

    def corrected(self, text: str) -> str:
        """The words that say what the topic is, with typos mended."""
        words = map(self._spelt, content_words(text)[:12])
        return " ".join(word for word in words if not _FILLER.fullmatch(word))

    def search(self, topic: str, embedder: Embedder | None) -> dict[str, float]:
        """The jokes on a corrected topic, with their relevance: above 0, and 1 for the best."""
        matches = np.array([self._match(term) for term in terms(topic)]).reshape(-1, len(self.ids))
        lexical = matches.sum(axis=0) * (matches > 0).sum(axis=0)
        lexical /= lexical.max(initial=1e-9)
        found, added = matches.all(axis=0) & (lexical > 0), self._norms == 0
        partly = (lexical > 0) & (2 * matches.any(axis=1).sum() > len(matches) > 1)
        if embedder and topic:
            cosines = self._cosines(embedder.embed([topic])[0])
            found &= (cosines >= RELATED) | added
            if found.any() or cosines.max() >= CLOSE:
                found |= cosines >= ALIKE
            found |= partly & (cosines >= PARTLY) & (found.sum() < FEW)
        else:
            found |= partly & (found.sum() < FEW)
            cosines = STAND_IN * self._cosines(lexical[found] ** 2 @ self.vectors[found])
        scores = (np.where(added, ALIKE, cosines) + WORDS * lexical).clip(0.01) * found
        best = np.argsort(-scores)[: min(MOST, found.sum())]
        relevance = scores[best] / scores.max(initial=0.01)
        return dict(zip(map(bytes.decode, self.ids[best]), relevance.tolist(), strict=True))

    def _match(self, term: str) -> np.ndarray:
        """Each joke's weight for a term. "Gardening" also finds "garden", at half the weight."""
        weights = np.zeros(len(self.ids), np.float32)
        base = term.removesuffix("ing") if len(term) > 5 else term
        for form, share in ({base: 0.5} | {term: 1}).items():
            if (at := _find(self.vocabulary, form)) is not None:
                entries = slice(*self.starts[at : at + 2])
                weights[self.jokes[entries]] += share * self.weights[entries]
        return weights

    @cached_property
    def _norms(self) -> np.ndarray:
        return np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors, dtype=np.float32))

    def _cosines(self, query: np.ndarray) -> np.ndarray:
        # einsum converts the bytes piece by piece, where `@` would copy the whole matrix.
        return np.einsum("ij,j->i", self.vectors, unit(query)) / self._norms.clip(1)

    def _spelt(self, word: str) -> str:
        """The word if it is one, or else the commonest of the nearest words in the jokes."""
        stem = _ENDING.sub("", word)
        known = any(_find(self.words, form) is not None for form in (word, stem, f"{stem}e"))
        if len(word) < 4 or known or _find(self.vocabulary, terms(word)[0]) is not None:
            return word
        # A slip seldom falls on the first letter, and allowing it turns rare words into others.
        used = np.flatnonzero((self.uses > 0) & np.strings.startswith(self.words, word[0].encode()))
        near = process.extract(
            word.encode(),
            self.words[used].tolist(),
            scorer=OSA.distance,
            score_cutoff=1 if len(word) < 8 else 2,
            limit=None,
        )
        ranked = ((distance, -self.uses[used[at]], other.decode()) for other, distance, at in near)
        return str(min(ranked, default=(0, 0, word))[2])


def build_index(
    ids: Sequence[str],
    texts: Sequence[str],
    vectors: np.ndarray,
    dictionary: np.ndarray,  # words that are not typos
    names: str,  # words that a typo most likely stands for, even if no joke has them
) -> TopicIndex:
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow, and large

    tf_idf = TfidfVectorizer(analyzer=terms, sublinear_tf=True, dtype=np.float32)
    matrix = tf_idf.fit_transform(texts).tocsc()
    vocabulary = np.array([term.encode() for term in tf_idf.get_feature_names_out()])
    counts = Counter(word.encode() for text in texts for word in set(content_words(text)))
    counts.update({word.encode(): len(texts) for word in content_words(names)})
    words = np.union1d(list(counts), dictionary)
    uses = np.array([counts[word] for word in words.tolist()], np.int32)
    sparse = matrix.indptr, matrix.indices, matrix.data
    return TopicIndex(
        np.array([id.encode() for id in ids]), vectors, words, uses, vocabulary, *sparse
    )


def _find(ordered: np.ndarray, word: str) -> int | None:
    at = int(ordered.searchsorted(word.encode()))
    return at if at < len(ordered) and ordered[at] == word.encode() else None
