"""Simulated members, served by the product's own catalogue. They give +7 to what they love, -3 to
the rest, and add noise of 2. A love is a list of keywords, so our labels do not decide it.

A file of loves has a name, a tab and the keywords on each line.
"""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from benchmarks.joke_data import heading, row
from bot.jokes.catalogue import JokeCatalogue
from bot.jokes.topics import find_topic, index_inputs
from bot.tiers import Place
from models.jokes.choice import Member, Pick, Reason
from models.jokes.topics import build_index

LOVES = Path(__file__).parent / "cases" / "joke_loves.tsv"
SERVED, SETTLING, REPEATS = 40, 10, 5

FORMS = {
    "stories": r"(\S+\s+){45}",
    "knock-knock": r"knock\W+knock",
    "riddles": r"^(Q\W+)?(what|why|how|where|who|which)\b[^?]*\?",
    "one-liners": r"^[^?\"\n]{1,140}$",
}


def keywords(words: str) -> str:
    return rf"\b({'|'.join(words.split())})(s|es)?\b"


def matching(catalogue: JokeCatalogue, pattern: str) -> set[str]:
    found = re.compile(pattern, re.IGNORECASE).search
    return {joke.id for joke in catalogue.jokes.values() if found(joke.text)}


def visit(
    catalogue: JokeCatalogue,
    score: Callable[[str], float],
    rng: np.random.Generator,
    rates: float = 1,
    likes: Collection[str] = (),
) -> tuple[list[Pick], dict[str, float]]:
    """What one member is served, and the ratings that they give to a share `rates` of it."""
    picks, seen, ratings = [], [], {}
    for _ in range(SERVED):
        member = Member(ratings, seen, likes)
        pick = catalogue.explain(member, catalogue.choose(member, catalogue.fitting(Place()), rng))
        picks.append(pick)
        seen.append(pick.joke)
        if rng.random() < rates:
            ratings[pick.joke] = float(np.clip(round(score(pick.joke)), -10, 10))
    return picks, ratings


def lovers(
    catalogue: JokeCatalogue, loved: set[str], **habits: object
) -> Iterator[tuple[list[Pick], dict[str, float]]]:
    rng = np.random.default_rng(len(loved))
    for _ in range(REPEATS):
        yield visit(catalogue, lambda id: rng.normal(7 if id in loved else -3, 2), rng, **habits)


def simulate(catalogue: JokeCatalogue, cases: Path = LOVES) -> None:
    lines = (line.split("\t") for line in cases.read_text(encoding="utf-8").splitlines())
    subjects = {name: matching(catalogue, keywords(words)) for name, words in lines}
    forms = {name: matching(catalogue, pattern) for name, pattern in FORMS.items()}
    forms["puns"] = {joke.id for joke in catalogue.jokes.values() if "pun" in joke.forms}
    names, index = list(subjects), build_index(*index_inputs(catalogue.jokes.values()))
    pairs = {f"{a}+{b}": subjects[a] | subjects[b] for a, b in pairwise(names[::2])}
    columns = ["Loved, jokes 11 to 40", "Least", "At random", "Longest run", "Why names a kind"]
    heading("Members who love", [*columns, "Sure of a love", "Quality label"])
    for title, loves, rates, stated in (
        ("One subject", subjects, 1, False),
        ("One form", forms, 1, False),
        ("Two subjects", pairs, 1, False),
        ("One subject, rating one joke in three", subjects, 1 / 3, False),
        ("One subject, and say so", subjects, 1, True),
    ):
        figures = {
            name: _figures(
                catalogue, loved, rates=rates, likes=[find_topic(index, name, None).kind] * stated
            )
            for name, loved in loves.items()
        }
        share, chance, _, named, sure, quality = np.nanmean(list(figures.values()), axis=0)
        worst = sorted(figures, key=lambda name: figures[name][0])[:3]
        least = ", ".join(f"{name} {figures[name][0]:.0%}" for name in worst)
        run = max(one[2] for one in figures.values())
        cells = [f"{share:.0%}", least, f"{chance:.0%}", run, f"{named:.0%}", f"{sure:.0%}"]
        row(title, [*cells, f"{quality:.2f}"], "")


def random_raters(catalogue: JokeCatalogue) -> None:
    rng = np.random.default_rng(0)
    heading("Random raters with a sure opinion, after", (10, 20, 40))
    for title, score in {
        "Any score": lambda _: rng.uniform(-10, 10),
        "Five faces": lambda _: rng.choice([-10, -5, 0, 5, 10]),
        "-10 or +10": lambda _: rng.choice([-10, 10]),
    }.items():
        given = [list(visit(catalogue, score, rng)[1].items()) for _ in range(200)]
        sure = [[bool(catalogue.opinions(dict(r[:n]))) for n in (10, 20, 40)] for r in given]
        row(title, np.mean(sure, axis=0), ".1%")


def _figures(catalogue: JokeCatalogue, loved: set[str], **habits: object) -> tuple[float, ...]:
    allowed = catalogue.fitting(Place())
    hits, runs, named, sure, quality = [], [0], [], [], []
    for picks, ratings in lovers(catalogue, loved, **habits):
        later = picks[SETTLING:]
        hits += [pick.joke in loved for pick in later]
        runs += [len([*run]) for hit, run in groupby(p.joke in loved for p in picks) if hit]
        named += [p.reason in (Reason.KIND, Reason.STATED) for p in later if p.joke in loved]
        sure.append(any(opinion.mean > 0 for opinion in catalogue.opinions(ratings)))
        quality += [catalogue.jokes[pick.joke].quality for pick in later]
    chance = catalogue.mask(loved)[allowed].mean()
    why = np.mean(named) if named else np.nan
    return np.mean(hits), chance, max(runs), why, np.mean(sure), np.mean(quality)
