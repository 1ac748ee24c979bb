"""An n-gram model whose counts are kept apart by frame, with back-off by absolute discounting.

    P(w | h, f) = (c(f, h, w) - D) / c(f, h)  +  D · types(f, h) / c(f, h) · P(w | h', f)

h is the last n - 1 words, h' the same without its first, and f the frame: the place in the clause
that `grammar.frames` describes. Back-off ends at one word. The frame is what makes the joins hold:
"in the" after "hides a tuba" goes on only as it did after some other thing was hidden.

The sampler is ours because nltk.lm and markovify condition on words alone, and have no frame.
"""

import json
import sys
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path
from random import Random
from typing import IO, BinaryIO, NamedTuple, Self
from zipfile import ZIP_DEFLATED, ZipFile

from models.headlines.copies import CopyFilter
from models.headlines.grammar import Rules

DISCOUNT = 0.6
START, END = "<s>", "</s>"
LEAD = "lead"
MAX_STEPS = 30


class Step(NamedTuple):
    """A word as it stood in training."""

    text: str  # in its own capitals
    word: str  # in lower case
    sense: str = ""  # a verb's infinitive or a head noun's class
    frame: int = 0  # the frame after it


def history(frame: int, words: Sequence[str]) -> str:
    return f"{frame} {' '.join(words)}"


def plot(lead: Sequence[Step]) -> str:
    """What happens in a lead, in verbs and classes of noun: "cast buy vehicle animal".

    A follow-up from the corpus may depend on its lead ("And It Sinks"), so it goes only after
    leads with the same plot.
    """
    return " ".join(step.sense for step in lead if step.sense)


@dataclass(frozen=True)
class Ngrams:
    """A sparse table by rows. A history's row has one entry each time that a step followed it."""

    order: int
    steps: Sequence[Step]
    rows: Mapping[str, int]  # by history
    offsets: "array[int]"  # where each row's entries begin
    entries: "array[int]"  # indexes into `steps`
    counts: "array[int]"  # how often each entry's step is in its row

    @classmethod
    def of(cls, order: int, steps: Sequence[Step], seen: Mapping[str, Sequence[int]]) -> Self:
        counts = (map(Counter(row).__getitem__, row) for row in seen.values())
        return cls(
            order,
            steps,
            {key: row for row, key in enumerate(seen)},
            array("I", accumulate(map(len, seen.values()), initial=0)),
            array("I", chain.from_iterable(seen.values())),
            array("I", chain.from_iterable(counts)),
        )

    def sample(self, frame: int, rng: Random, prompt: Sequence[Step] = ()) -> list[Step]:
        """A clause from its start in `frame`, or from the end of `prompt`, to a real end.

        A walk that goes round in circles is cut off, too long to be any headline.
        """
        clause = list(prompt)
        words = [START] * (self.order - 1) + [step.word for step in clause]
        while len(clause) <= MAX_STEPS:
            step = self._draw(clause[-1].frame if clause else frame, words[1 - self.order :], rng)
            if step.word == END:
                break
            clause.append(step)
            words.append(step.word)
        return clause

    def _draw(self, frame: int, words: list[str], rng: Random) -> Step:
        """An entry is drawn with chance c / N and kept with (c - D) / c, as the formula asks."""
        # Every step was followed by something in its own frame, so the last row always exists.
        while True:
            if (row := self.rows.get(history(frame, words))) is not None:
                first = self.offsets[row]
                at = first + int(rng.random() * (self.offsets[row + 1] - first))
                if len(words) == 1 or rng.random() * self.counts[at] >= DISCOUNT:
                    return self.steps[self.entries[at]]
            words = words[1:]


@dataclass(frozen=True)
class HeadlineModel:
    """All that training produces. On disk it is a zip file, and loading it needs no nltk."""

    ngrams: Ngrams
    starts: Mapping[str, int]  # the first frame of a `LEAD`, and of the follow-ups to each plot
    leads: Sequence[Sequence[int]]  # the steps of each lead, for steering to a word
    rules: Rules
    copies: CopyFilter

    def save(self, file: IO[bytes]) -> None:
        ngrams = self.ngrams
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as saved:
            saved.writestr("model", json.dumps([ngrams.order, self.starts, self.leads, self.rules]))
            saved.writestr("steps", "\n".join("\t".join(map(str, step)) for step in ngrams.steps))
            saved.writestr("histories", "\n".join(ngrams.rows))
            saved.writestr("copies", self.copies.bits)
            for name in ("offsets", "entries", "counts"):
                saved.writestr(name, getattr(ngrams, name).tobytes())

    @classmethod
    def load(cls, file: Path | BinaryIO) -> Self:
        with ZipFile(file) as saved:
            order, starts, leads, rules = json.loads(saved.read("model"))
            fields = (line.split("\t") for line in saved.read("steps").decode().split("\n"))
            steps = [Step._make([*map(sys.intern, words), int(frame)]) for *words, frame in fields]
            rows = {key: n for n, key in enumerate(saved.read("histories").decode().split("\n"))}
            table = (array("I", saved.read(name)) for name in ("offsets", "entries", "counts"))
            ngrams, copies = Ngrams(order, steps, rows, *table), CopyFilter(saved.read("copies"))
        return cls(ngrams, starts, [array("I", lead) for lead in leads], rules, copies)
