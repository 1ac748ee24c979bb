"""Two ways to draft a story: walks through the n-gram model, or a derivation from the grammar."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, pairwise
from random import Random
from typing import NamedTuple

from models.headline.angle import Angle
from models.headline.grammar import Grammar
from models.headline.ngram import Step
from models.headline.stylebook import ANY, Stylebook
from models.headline.trained import LEAD, Trained, plot
from models.headline.typeset import is_question


class Draft(NamedTuple):
    lead: list[Step]
    follow_up: list[Step]
    topic: str
    on_topic: bool  # whether the follow-up belongs to this kind of story, rather than to any


class Drafter:
    def __init__(self, trained: Trained, book: Stylebook, grammar: Grammar) -> None:
        self._ngrams, self._starts = trained.ngrams, trained.starts
        self._leads = [[trained.ngrams.steps[n] for n in lead] for lead in trained.leads]
        self._book, self._grammar = book, grammar
        self._prompts = lru_cache(maxsize=64)(self._prompts_for)

    def sampled(self, rng: Random, angle: Angle | None) -> Iterator[Draft]:
        prompts = self._prompts(angle) if angle else [[]]
        while prompts:
            lead = self._ngrams.sample(self._starts[LEAD], rng, rng.choice(prompts))
            topic = self._book.topic_of([step.word for step in lead])
            # Few leads are new enough to stand alone, so each is offered alone first.
            yield Draft(lead, [], topic, False)
            starts = [start for start in (plot(lead), topic, topic, ANY) if start in self._starts]
            if not is_question(lead):
                start = rng.choice(starts)
                yield Draft(
                    lead, self._ngrams.sample(self._starts[start], rng), topic, start != ANY
                )

    def derived(self, rng: Random, angle: Angle | None) -> Iterator[Draft]:
        while True:
            words = list(
                self._grammar.generate("Story", rng, angle.words if angle else frozenset())
            )
            sequel = list(self._grammar.generate("Sequel", rng))
            yield Draft(_as_steps(words), _as_steps(sequel), self._book.topic_of(words), False)

    def _prompts_for(self, angle: Angle) -> list[list[Step]]:
        """Each lead that suits an angle, as far as the word that makes it so."""
        prompts = []
        for lead in self._leads:
            words = [step.word for step in lead]
            if angle.suits(words, self._book):
                end = next(n for n in count(1) if angle.suits(words[:n], self._book))
                prompts.append(lead[:end])
        return prompts


def _as_steps(words: Sequence[str]) -> list[Step]:
    """Bare words in the style: "an" before a vowel, and the last one in capitals."""
    steps = []
    for word, following in pairwise([*words, ""]):
        if word == "a" and following[0] in "aeiou" and not following.startswith(("uni", "use")):
            word = "an"
        steps.append(Step(word if following else word.upper(), word, "", 0))
    return steps
