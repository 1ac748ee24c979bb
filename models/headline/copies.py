"""The copy rule: no run of over 70% of a headline's words may stand in one training line.

Names, openers and asides do not count. Each word is coded as one character, so that the corpus is
a short string and the test is a substring search.
"""

from collections.abc import Iterable, Sequence
from typing import Self

from models.headline.lexicon import COSTAR, STAR

MOST_COPIED = 0.7
_UNCOUNTED = {STAR, COSTAR, "'s"}
# Pronouns that could be filled in as the same word share a code.
_CASES = {"he": "1", "he's": "2", "his": "3", "him": "3", "her": "3", "himself": "4"}
_SHORTEST_RUN = 4  # a headline for which less would be a copy is too short to be new
_ROLE_WORDS = 2  # "Reality Star" goes back in front of a name


class Copies:
    def __init__(self, vocabulary: Sequence[str], text: str) -> None:
        self.vocabulary = vocabulary
        self.text = text
        self._codes = {word: chr(0x100 + n) for n, word in enumerate(vocabulary)}
        self._codes |= dict.fromkeys(_UNCOUNTED, "")
        self._codes |= {
            f"{{{slot}:{case}}}": code for slot in "ab" for case, code in _CASES.items()
        }

    @classmethod
    def of(cls, lines: Sequence[Sequence[str]], vocabulary: Iterable[str]) -> Self:
        copies = cls(sorted(set(vocabulary)), "")
        pieces = (piece for line in lines for piece in copies._encode(line).split("?"))
        copies.text = "\n".join(sorted({p for p in pieces if len(p) >= _SHORTEST_RUN}))
        return copies

    def copied(self, words: Sequence[str]) -> bool:
        coded = self._encode(words)
        # The rule must hold however a reader counts names, so they are taken to be in the run.
        names = len(words) - len(coded) + _ROLE_WORDS
        run = int(MOST_COPIED * (len(coded) + names)) - names + 1
        if run < _SHORTEST_RUN:
            return True
        runs = [coded[at : at + run] for at in range(len(coded) - run + 1)]
        middle = coded[-run:run]  # every run holds it, so the corpus is searched once
        at = self.text.find(middle)
        while at >= 0:
            around = self.text[max(at - run, 0) : at + run]
            if any(one in around for one in runs):
                return True
            at = self.text.find(middle, at + 1)
        return False

    def _encode(self, words: Iterable[str]) -> str:
        return "".join([self._codes.get(word, "?") for word in words])
