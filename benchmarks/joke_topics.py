"""Requests for a topic: how many of a newcomer's first three jokes are on it.

A file of cases has a request on each line, then a tab and the keywords by which a joke is judged to
be on it. A request without keywords is one that the catalogue has nothing on.
"""

from pathlib import Path

import numpy as np

from benchmarks.joke_data import heading, row
from benchmarks.joke_members import keywords, matching
from bot.embedding import load_embedder
from bot.jokes.catalogue import JokeCatalogue, Topic
from bot.jokes.topics import find_topic, index_inputs
from bot.tiers import Place
from models.jokes.choice import Member
from models.jokes.topics import build_index

TOPICS = Path(__file__).parent / "cases" / "joke_topics.tsv"


def first_three(catalogue: JokeCatalogue, topic: Topic) -> list[str]:
    seen, allowed, rng = [], catalogue.fitting(Place()), np.random.default_rng(0)
    while len(seen) < 3 and (joke := catalogue.choose(Member({}, seen), allowed, rng, None, topic)):
        seen.append(joke)
    return seen


def requests(catalogue: JokeCatalogue, cases: Path = TOPICS) -> None:
    lines = [line.partition("\t") for line in cases.read_text(encoding="utf-8").splitlines()]
    index = build_index(*index_inputs(catalogue.jokes.values()))
    heading("Topics", ["First three on it", "Nothing on it, and says so", "Missed"])
    for title, embedder in (("With the model", load_embedder()), ("Without", None)):
        on, refused, missed = [], [], []
        for request, _, words in lines:
            told = first_three(catalogue, find_topic(index, request, embedder))
            share = len(matching(catalogue, keywords(words)).intersection(told)) / 3
            (on if words else refused).append(share if words else not told)
            missed += [request] * (share < 1 if words else bool(told))
        cells = [f"{np.mean(on):.0%} of {3 * len(on)}", f"{sum(refused)} of {len(refused)}"]
        row(title, [*cells, ", ".join(missed)], "")
