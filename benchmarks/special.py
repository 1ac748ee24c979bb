"""/special beside plain TF-IDF: `python -m benchmarks.special [DATA] [--cases FILE]`.

Cases are laid out as in special_requests.tsv, and are checked against the catalogue's own labels.
"""

import argparse
import re
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import models.search.embedder
import models.specials.finder
from bot.embedding import load_embedder
from bot.specials import bundle
from models.search.embedder import Embedder
from models.search.terms import content_words, stems
from models.specials.finder import Finder
from models.specials.special import Special
from models.specials.transcript import spoken
from tools.specials import records, transcripts

Method = Callable[[str], list[Special]]


def tfidf(specials: list[Special], heard: dict[str, str]) -> Method:
    texts = [
        f"{spoken(heard.get(one.id, ''), one.comedian)} {one.summary} {' '.join(one.subjects)}"
        for one in specials
    ]
    stem = stems({word for text in texts for word in content_words(text)})
    vectorizer = TfidfVectorizer(
        analyzer=lambda text: [stem.get(word, word) for word in content_words(text)],
        sublinear_tf=True,
    )
    by_term = vectorizer.fit_transform(texts).T.tocsr()

    def best(text: str) -> list[Special]:
        scores = (vectorizer.transform([text]) @ by_term).toarray()[0]
        return [specials[at] for at in np.argsort(-scores, kind="stable")[:10]]

    return best


def ours(finder: Finder, embedder: Embedder | None) -> Method:
    return lambda text: [pick.special for pick in finder.find(text, embedder).picks]


def holds(special: Special, conditions: str) -> bool:
    """Conditions are such as "dark<=3 style:crowd_work>=1"."""
    return all(
        (special.facet(facet.replace("_", " ")) - float(bound)) * (1 if sign == ">" else -1) >= 0
        for facet, sign, bound in re.findall(r"(\S+)([<>])=(\S+)", conditions)
    )


def judged(method: Method, cases: list[list[str]]) -> tuple[list[str], list[str]]:
    """The requests with a poor first pick, and those where a limit was broken."""
    poor, broken = [], []
    for request, limits, good in cases:
        first = method(request)[:3]
        poor += [request] * (not first or not holds(first[0], f"{limits} {good}"))
        broken += [request] * (not all(holds(special, limits) for special in first))
    return poor, broken


def milliseconds(method: Method, queries: list[str]) -> float:
    """The median CPU time of a query, once each has been run."""
    times = []
    for query in queries:
        start = time.process_time()
        method(query)
        times.append(time.process_time() - start)
    return 1000 * float(np.median(times))


def main(data: Path, file: Path) -> None:
    lines = file.read_text(encoding="utf-8").splitlines()
    cases = [f"{line}\t\t".split("\t")[:3] for line in lines if not line.startswith("#")]
    blurbs = records(data / "eval" / "special_descriptions.jsonl")
    models.specials.finder.RECENT = models.search.embedder.RECENT = 0  # texts come again here
    finder = bundle.finder()
    methods = {
        "TF-IDF": tfidf(finder.catalogue.specials, transcripts(data)),
        "Ours, no model": ours(finder, None),
        "Ours": ours(finder, load_embedder()),
    }
    print(f"{len(finder.catalogue)} specials, {len(blurbs)} blurbs, {len(cases)} requests\n")
    print("| Method | Blurbs: tuning half | Other half | Good first pick | Limit broken", end="")
    print(" | Request ms | Blurb ms |\n" + "|---" * 7 + "|")
    for name, method in methods.items():
        hits = [one["id"] in [found.id for found in method(one["query"])] for one in blurbs]
        poor, broken = judged(method, cases)
        shares = [np.mean(hits[0::2]), np.mean(hits[1::2])]
        shares += [1 - len(poor) / len(cases), len(broken) / len(cases)]
        queries = ([case[0] for case in cases], [one["query"] for one in blurbs[:60]])
        times = [f"{milliseconds(method, texts):.1f}" for texts in queries]
        print(f"| {name} |", " | ".join([f"{share:.1%}" for share in shares] + times), "|")
    print("\nPoor first picks:", *poor, sep="\n  ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument(
        "--cases", type=Path, default=Path(__file__).with_name("special_requests.tsv")
    )
    options = parser.parse_args()
    main(options.data, options.cases)
