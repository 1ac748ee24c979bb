"""A request cut into clauses, each of which is wanted, refused, reduced or merely allowed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from models.search.terms import STOP_WORDS
from models.special.names import LONGEST_NAME, Name, Names
from models.special.period import Period, period_at
from models.special.phrasebook import Mood, Phrasebook

_SENTENCE = re.compile(r"[;!?()\n—–:]|\s-\s|(?<!\b\w)\.|…")
_DECADE = re.compile(r"(?<=\d0)['’](?=s)")
_STOP_WORDS = {word.replace("'", "") for word in STOP_WORDS} - {"ill", "well", "shell", "hell"}
_NEW_THOUGHT = {"i", "we", "feeling", "just", "something", "only", "so", "give", "gimme", "prefer"}
_LIST_ITEM_WORDS = 3


@dataclass(frozen=True)
class Piece:
    """Some words and what they are: a part of grammar.toml, "comma", "word", or a thing found."""

    text: str
    kind: Mood | Name | Period | str

    @property
    def has_content(self) -> bool:
        if isinstance(self.kind, str):
            return self.kind == "word"
        return self.text not in _STOP_WORDS  # "she" is a hint at a mood, and no subject


@dataclass
class Clause:
    stance: str = "want"  # or refuse, reduce, allow
    pieces: list[Piece] = field(default_factory=list)

    @property
    def has_content(self) -> bool:
        return any(piece.has_content for piece in self.pieces)


class Splitter:
    def __init__(self, book: Phrasebook, names: Names, is_known: Callable[[str], bool]) -> None:
        self._book, self._names, self._is_known = book, names, is_known

    def clauses(self, text: str) -> list[Clause]:
        text = _DECADE.sub("", text).replace("/", " or ")
        sentences = [
            [self._book.tokens(part) for part in sentence.split(",")]
            for sentence in _SENTENCE.split(text.replace("w or o", "without"))
        ]
        if name := self._whole_name(self._book.tokens(text)):
            return [Clause("want", [name])]
        clauses = []
        for parts in sentences:
            pieces = [p for part in parts for p in (*self._tag(part), Piece(",", "comma"))]
            clauses += _scoped(pieces)
        return [clause for clause in clauses if clause.pieces]

    def _whole_name(self, tokens: list[str]) -> Piece | None:
        """A request that is one name and no phrase, such as "Never Scared", is not taken apart."""
        if not 0 < len(tokens) <= LONGEST_NAME or self._book.look_up(tokens):
            return None
        name = self._names.find(tokens, alone=True)
        led_by_grammar = isinstance(self._book.look_up(tokens[:1]), str)
        if name is None or (led_by_grammar and not name.is_title):
            return None
        return Piece(" ".join(tokens), name)

    def _tag(self, tokens: list[str]) -> list[Piece]:
        """Periods first; between them, the longest name or phrase at each word."""
        for at in range(len(tokens)):
            if found := period_at(tokens, at):
                period, start, end = found
                piece = Piece(" ".join(tokens[start:end]), period)
                return [*self._phrases(tokens[:start]), piece, *self._tag(tokens[end:])]
        return list(self._phrases(tokens))

    def _phrases(self, tokens: list[str]) -> Iterator[Piece]:
        at, previous = 0, None
        while at < len(tokens):
            # After "like" or a comedian, a name is expected, so an ordinary word may be one.
            expected = previous == "like" or isinstance(previous, Name)
            length, previous = self._longest(tokens[at:], expected)
            yield Piece(" ".join(tokens[at : at + length]), previous)
            at += length

    def _longest(self, tokens: list[str], expected: bool) -> tuple[int, Mood | Name | str]:
        for length in range(min(len(tokens), self._book.longest), 0, -1):
            span = tokens[:length]
            if (entry := self._book.look_up(span)) and not self._cuts_refusal(tokens, length):
                return length, entry
            if name := self._names.find(
                span, alone=expected and _STOP_WORDS.issuperset(tokens[length : length + 1])
            ):
                return length, name
        word = tokens[0]
        if word in _STOP_WORDS or word.isdigit():
            return 1, "filler"
        if not self._is_known(word) and (entry := self._book.look_up([self._book.respelt(word)])):
            return 1, entry
        return 1, "word"

    def _cuts_refusal(self, tokens: list[str], length: int) -> bool:
        """Whether a phrase ends inside a refusal, as "I'm tired" does in "I'm tired of"."""
        return any(
            self._book.entries.get(tuple(tokens[start:end])) == "refuse"
            for start in range(1, length)
            for end in range(length + 1, min(len(tokens), length + 4) + 1)
        )


def _scoped(pieces: list[Piece]) -> list[Clause]:
    """A refusal reaches to the end of its clause, and on through a list: "no sex, drugs or God"."""
    clauses = [Clause()]
    for at, piece in enumerate(pieces):
        clause = clauses[-1]
        match piece.kind:
            case "refuse" | "reduce" if not _is_told(clause):
                clauses.append(Clause(str(piece.kind)))
            case "refuse_before" if clause.has_content and _ends_item(pieces[at + 1 :], piece):
                last = max(n for n, earlier in enumerate(clause.pieces) if earlier.has_content)
                clauses += [Clause("refuse", [clause.pieces.pop(last)]), Clause()]
            case "allow":
                if piece.text.split()[0] not in {"is", "are"} and clause.has_content:
                    clauses.append(Clause())
                clauses[-1].stance = "allow"
            case "stop":
                clauses.append(Clause())
            case "comma" | "both" | "either":
                goes_on = clause.stance != "want" and (
                    not clause.has_content or _continues_list(piece, pieces[at + 1 :])
                )
                if clause.stance == "want" and piece.kind != "comma":
                    clause.pieces.append(piece)
                else:
                    clauses.append(Clause(clause.stance if goes_on else "want"))
            case "filler" if (
                piece.text in _NEW_THOUGHT and clause.stance != "want" and clause.has_content
            ):
                clauses.append(Clause())
            case "filler" if piece.text == "too" and clause.stance == "refuse":
                clause.stance = "refuse" if clause.has_content else "reduce"
            case Mood() as mood if _is_complete(clause) and not (mood.refused and mood.guessed):
                clauses.append(Clause("want", [piece]))
            case _:
                clause.pieces.append(piece)
    return clauses


def _is_told(clause: Clause) -> bool:
    """Whether a "not" here belongs to a subject: "about not having children"."""
    return clause.stance == "want" and bool(clause.pieces) and clause.pieces[-1].kind == "about"


def _is_complete(clause: Clause) -> bool:
    """Whether a refusal has just had its object, as before "British" in "non-political British"."""
    return clause.stance != "want" and any(isinstance(p.kind, Mood) for p in clause.pieces[-1:])


def _ends_item(rest: list[Piece], piece: Piece) -> bool:
    """Tells "politics free" from "gluten free bread" and "land of the free"."""
    return piece.text != "free" or rest[0].kind != "word"


def _continues_list(joint: Piece, rest: list[Piece]) -> bool:
    if joint.kind == "either":
        return True
    joints = [n for n, piece in enumerate(rest) if piece.kind in ("comma", "both", "either")]
    item = rest[: joints[0]] if joints else rest
    bare = all(piece.has_content for piece in item[:1]) and len(item) <= _LIST_ITEM_WORDS
    if not bare or not joints:
        return False
    if joint.kind == "both":
        # "No politics and swearing" refuses both; "no politics and silly" does not.
        return all(piece.kind.refused for piece in item if isinstance(piece.kind, Mood))
    after = rest[joints[0]]
    return after.kind != "comma" or _continues_list(after, rest[joints[0] + 1 :])
