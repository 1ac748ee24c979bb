"""A context-free grammar of headlines, as recogniser, tagger and generator.

The parser is top-down: its state is the stack of symbols still to be matched. The grammar recurses
only to the right, so there are finitely many stacks, and the sets of them that `accepts` passes
through are cached. A parse then costs one lookup a word, where nltk's chart parser, which accepts
the same sentences, takes milliseconds.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from random import Random

from models.headlines.lexicon import COSTAR, STAR, Lexicon

Rules = Mapping[str, Sequence[Sequence[str]]]
Stack = tuple[str, ...]

_DONE = ""  # what an empty stack matches
# Of two readings, take the one with shorter noun phrases, and "her" as a possessive.
_COST = {"MODIFIER": 2, "PARTICIPLE": 5, "NOUN": 1, "NOUNS": 1, "VERB": 1, "ADVERB": 1, "OBJECT": 4}

_VERBS = {"VERB", "VERBS", "PAST", "PERFECT", "GERUND"}
_HEADS = {"NOUN", "NOUNS", "MASS", "NAME"}
_DETERMINERS = {"DET", "A", "POSSESSIVE", "NUMBER", "'s"}
_MODIFIERS = {"MODIFIER", "PARTICIPLE", "ATTRIBUTE"}
_AUXILIARIES = {"BE", "ARE", "MODAL", "HE_IS", "THEY_ARE", "has", "have", "had", "hasn't", "says"}
# One of these can do what another does. Any other subject stands for itself alone.
_LIKE_SUBJECTS = {"staff", "kin"}
# These say too little for what came before them to be forgotten.
_LIGHT = {"get", "have", "go", "do", "make", "turn", "look", "take", "come", "keep", "say", "find"}


class Grammar:
    """Rules whose terminals are the lexicon's tags (`NOUN`) or words themselves (`to`)."""

    def __init__(self, rules: Rules, lexicon: Lexicon) -> None:
        self._rules = rules
        self._lexicon = lexicon
        self._literals = {s for bodies in rules.values() for body in bodies for s in body}
        self.terminals = lru_cache(maxsize=20_000)(self._terminals)
        self._moves = cache(self._moves_from)
        self._advance = lru_cache(maxsize=50_000)(self._advance_from)
        self._states: dict[frozenset[Stack], frozenset[Stack]] = {}

    def accepts(self, words: Iterable[str], start: str = "Headline") -> bool:
        stacks: frozenset[Stack] = frozenset([(start,)])
        for word in words:
            stacks = self._advance(stacks, self.terminals(word))
        return bool(self._advance(stacks, frozenset([_DONE])))

    def tag(self, words: Sequence[str], start: str) -> tuple[str, ...] | None:
        """The terminal that each word stands for in the cheapest parse, if there is one."""
        if not self.accepts(words, start):
            return None
        best: dict[Stack, tuple[int, tuple[str, ...]]] = {(start,): (0, ())}
        for terminals in [*map(self.terminals, words), frozenset([_DONE])]:
            paths, best = best, {}
            for stack, (cost, tags) in paths.items():
                moves = self._moves(stack)
                for terminal in terminals & moves.keys():
                    path = (cost + _COST.get(terminal, 0), (*tags, terminal))
                    for rest in moves[terminal]:
                        best[rest] = min(best.get(rest, path), path)
        return best[()][1][:-1]

    def generate(
        self, symbol: str, rng: Random, favoured: frozenset[str] = frozenset()
    ) -> Iterator[str]:
        """A random derivation, with a favoured word wherever one can stand."""
        stack = [symbol]
        while stack:
            if (symbol := stack.pop()) in self._rules:
                stack += reversed(rng.choice(self._rules[symbol]))
            else:
                words = self._lexicon.members.get(symbol) or [symbol]
                yield rng.choice(sorted(favoured.intersection(words)) or words)

    def _terminals(self, word: str) -> frozenset[str]:
        return (self._lexicon.tags(word) | {word}) & self._literals

    def _moves_from(self, stack: Stack) -> Mapping[str, set[Stack]]:
        """For each terminal that can come next, the stacks that matching it leaves."""
        if not stack or stack[0] not in self._rules:
            return {stack[0] if stack else _DONE: {stack[1:]}}
        moves: dict[str, set[Stack]] = defaultdict(set)
        for body in self._rules[stack[0]]:
            for terminal, rests in self._moves((*body, *stack[1:])).items():
                moves[terminal] |= rests
        return dict(moves)

    def _advance_from(self, stacks: frozenset[Stack], found: frozenset[str]) -> frozenset[Stack]:
        after = frozenset(
            rest for stack in stacks for one in found for rest in self._moves(stack).get(one, ())
        )
        # One copy of each state, so that lookups compare by identity.
        return self._states.setdefault(after, after)


def frames(
    words: Sequence[str], tags: Sequence[str], lexicon: Lexicon
) -> Iterator[tuple[str, str]]:
    """For each word of a parsed clause, its sense and the frame after it.

    A frame is the state that two lines must share to be joined at a word: the subject, the last
    full verb, the prepositions and classes of noun since, and the open noun phrase's determiner.

        {a} Gets CAUGHT Hiding A Tuba In His   ->   {a} | hide instrument in | {a:his}
    """
    subject: list[str] = []
    trail: list[str] = []
    phrase = ""
    for word, tag, following in zip(words, tags, [*words[1:], ""], strict=True):
        sense = ""
        if tag in _DETERMINERS:
            phrase = tag if tag in ("A", "NUMBER") else word
        elif tag in _MODIFIERS:
            phrase = phrase.partition("+")[0] + "+" + ("noun" if tag == "MODIFIER" else "")
            if not trail:
                subject.append(word)
        elif tag in _HEADS or tag == lexicon.kinds.get(word, "").upper():
            kind = "cast" if word in (STAR, COSTAR) else lexicon.kinds[word]
            sense, phrase = kind + "s" * (tag == "NOUNS"), ""
            if trail:
                trail.append(word if following == "of" else sense)
            else:
                subject.append(sense.upper() if kind in _LIKE_SUBJECTS else word)
        elif tag in _VERBS:
            sense, phrase = lexicon.verbs.get(word, word), ""
            # "Has told" and "has been told" go on differently, so a participle keeps its past.
            remembers = sense in _LIGHT or tag == "PERFECT"
            trail = [*trail[-2:], word] if remembers else [sense]
        elif tag != "ADVERB" or word == "not" or not (trail or STAR in subject):
            phrase = ""
            (trail if trail or tag in _AUXILIARIES else subject).append(
                tag if tag == "MONEY" else word
            )
        yield sense, f"{' '.join(subject)}|{' '.join(trail)}|{phrase}"
