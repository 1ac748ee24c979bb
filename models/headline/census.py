"""The constructions that a corpus is made of, for `tightfive headline --stats`."""

from collections.abc import Iterable
from dataclasses import dataclass

import nltk

from models.headline.masking import Masker
from models.headline.stylebook import Stylebook
from models.headline.tokens import clauses, dissect

TOP = 10
Ranking = list[tuple[str, int]]


@dataclass(frozen=True)
class Census:
    lines: int
    rankings: dict[str, Ranking]
    lengths: list[tuple[int, int]]  # words in a story, and how many stories have that many


def take_census(lines: Iterable[str], book: Stylebook) -> Census:
    """Only words that a headline may hold are counted, so no name is reported either."""
    lexicon, masker = book.lexicon, Masker(book.names, book.lexicon)
    counts: dict[str, nltk.FreqDist] = nltk.ConditionalFreqDist()
    lengths = nltk.FreqDist()
    for line in map(dissect, lines):
        for kind, phrase in (("openers", line.opener.upper()), ("asides", line.aside.title())):
            if phrase and not book.is_unfit(phrase.split()):
                counts[kind][phrase] += 1
        story = [[token.lower() for token in part] for part in clauses(masker.mask(line.body))]
        lengths[sum(map(len, story))] += 1
        for clause in story:
            for n, kind in enumerate(("words", "bigrams", "trigrams"), 1):
                for gram in nltk.ngrams(clause, n):
                    if all(map(lexicon.tags, gram)):
                        counts[kind][" ".join(gram)] += 1
                    if all(map(lexicon.is_content, gram)):
                        counts[f"{kind} without stop words"][" ".join(gram)] += 1
    rankings = {kind: counts[kind].most_common(TOP) for kind in sorted(counts)}
    return Census(lengths.N(), rankings, sorted(lengths.items()))
