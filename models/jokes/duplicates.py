"""Find jokes that are one joke told twice in nearly the same words.

A retelling in new words is not found. The bundled jokes' were merged by reading them.
"""

import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np
from rapidfuzz import fuzz, process

# Among the bundled jokes, 98% or more of the pairs that reach either of these are one joke.
MIN_RATIO = 85
MIN_COSINE = 0.75

_BATCH = 100  # texts compared with all the others at once

_LABEL = re.compile(r"(?<!\S)(?:q|a|question|answer)[:.](?!\S)")
_UNSPOKEN = re.compile(r"['‘’`\u0300-\u036f\u00ad\u200b-\u200d\ufe0f]")
_WORD = re.compile(r"[^\W_]+|[\u2600-\u27bf\U0001f000-\U0001faff]")


def words(text: str) -> list[str]:
    """A text's words and emoji, without case, accents, punctuation, or "Q:" and "A:"."""
    folded = unicodedata.normalize("NFKD", text).casefold()
    return _WORD.findall(_UNSPOKEN.sub("", _LABEL.sub(" ", folded)))


def find_duplicate(text: str, candidates: Mapping[str, str]) -> str | None:
    """The id of the candidate that `text` repeats, if any, by the share of words in common."""
    closest = process.extractOne(
        text, candidates, scorer=fuzz.ratio, processor=_signature, score_cutoff=MIN_RATIO
    )
    return closest[2] if closest else None


@lru_cache(maxsize=30_000)  # every submission is compared with the whole catalogue
def _signature(text: str) -> str:
    """A character for each word, by its hash, in sorted order."""
    hashes = (zlib.crc32(word.encode(errors="replace")) for word in words(text) or [text])
    return "".join(sorted(chr(one % sys.maxunicode) for one in hashes))


def find_duplicates(
    texts: Mapping[str, str], candidates: Mapping[str, str]
) -> Iterator[tuple[str, list[str]]]:
    """Each id in `texts` with the candidates and earlier texts that it repeats, closest first.

    This is the cosine of TF-IDF vectors, which scales to a whole file, and in which rare words
    keep apart two jokes on one template. It loads scikit-learn, so it belongs in a worker.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    if not texts:
        return
    ids = [*candidates, *texts]
    tfidf = TfidfVectorizer(analyzer=lambda one: words(one) or [one], binary=True, dtype=np.float32)
    vectors = tfidf.fit_transform([*candidates.values(), *texts.values()])
    by_word = vectors.T.tocsr()
    for start in range(len(candidates), len(ids), _BATCH):
        batch = (vectors[start : start + _BATCH] @ by_word).toarray()
        for position, cosines in enumerate(batch, start):
            same = np.flatnonzero(cosines[:position] >= MIN_COSINE)
            yield ids[position], [ids[n] for n in same[np.argsort(-cosines[same], kind="stable")]]
