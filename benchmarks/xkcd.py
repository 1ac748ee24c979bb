"""Search beside TF-IDF, and the time for a query and a map: `python -m benchmarks.xkcd`."""

import argparse
import asyncio
import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import models.search.embedder
from bot.app import App, open_app
from bot.comics import bundle
from bot.comics.index import bundled_index
from bot.embedding import load_embedder
from bot.home import Home
from bot.tiers import Place, Tier
from models.comics.comic import Page
from tools.comics import read_pages

Ranker = Callable[[str], Awaitable[list[int]]]
Cases = Sequence[tuple[str, int]]

EVERYTHING = Place(Tier.ADULT)


def rankers(app: App, pages: Sequence[Page]) -> dict[str, Ranker]:
    """Each gives its five best among the same comics, from the same text."""
    index, nums = bundled_index(), np.array([page.comic.num for page in pages])
    allowed = index.shown_in(EVERYTHING)
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    texts = [" ".join([p.all_words, *bundle.nicknames().get(p.comic.num, [])]) for p in pages]
    by_term = tfidf.fit_transform(texts).T.tocsr()

    async def baseline(query: str) -> list[int]:
        scores = (tfidf.transform([query]) @ by_term).toarray()[0] * allowed
        return nums[np.argsort(-scores)[:5]].tolist()

    async def words_alone(query: str) -> list[int]:
        return nums[index.finder.search(query, None).best(5, allowed)].tolist()

    async def ours(query: str, place: Place = EVERYTHING) -> list[int]:
        return [hit.comic.num for hit in (await app.comics.search(query, place, 5)).hits]

    return {
        "TF-IDF": baseline,
        "Tight Five": ours,
        "  at the default tier": lambda query: ours(query, Place()),
        "  without the embedding model": words_alone,
    }


def read_cases(path: Path) -> dict[str, Cases]:
    cases = defaultdict(list)
    for name, num, query in bundle.read_table(path):
        cases[f"{path.stem}, {name}"].append((query, int(num)))
    return dict(cases)


def remembered_lines(pages: Sequence[Page], count: int = 300) -> Cases:
    """Five words in a row from the alt texts of comics with no nickname, which fame could bury."""
    rng = np.random.default_rng(0)
    obscure = [p for p in pages if p.comic.num not in bundle.nicknames() and p.alt.count(" ") > 9]
    cases = []
    for at in rng.choice(len(obscure), count, replace=False):
        words = obscure[at].alt.split()
        start = rng.integers(len(words) - 4)
        cases.append((" ".join(words[start : start + 5]), obscure[at].comic.num))
    return cases


async def compare(title: str, cases: Cases, contenders: dict[str, Ranker]) -> None:
    print(f"\n{f'{title} ({len(cases)})':48} first  top 5  CPU ms")
    for name, rank in contenders.items():
        await rank("warm up")
        start = time.process_time()
        answers = [(await rank(query), num) for query, num in cases]
        spent = (time.process_time() - start) / len(cases) * 1000
        first = np.mean([best[0] == num for best, num in answers])
        five = np.mean([num in best for best, num in answers])
        print(f"  {name:46} {first:5.1%}  {five:5.1%}  {spent:6.1f}")


async def weakness(app: App, cases: Cases) -> None:
    firsts = [((await app.comics.search(q, EVERYTHING)).hits[0], n) for q, n in cases]
    print()
    for name, weak in (("called weak", True), ("not called weak", False)):
        right = [hit.comic.num == num for hit, num in firsts if hit.weak == weak]
        print(f"First results {name}: {len(right)}, of which {np.mean(right):.0%} are right")


async def map_times(app: App) -> None:
    maps = app.comic_maps
    for title, query in (("The first map", None), ("A later one", None), ("Marked", "a rocket")):
        start = time.process_time()
        await maps.draw(EVERYTHING, await maps.locate(query, EVERYTHING))
        print(f"{title}: {(time.process_time() - start) * 1000:.1f} ms of CPU")


async def main(data: Path, cases: Path) -> None:
    models.search.embedder.RECENT = 0  # texts come again here
    pages = read_pages(data / "build")
    lines = (data / "eval" / "xkcd_queries.jsonl").read_bytes().splitlines()
    reddit = [(case["query"], case["num"]) for case in map(json.loads, lines)]
    sets = read_cases(cases) | {
        "Reddit, even comics: tuned on": [case for case in reddit if case[1] % 2 == 0],
        "Reddit, odd comics: held out": [case for case in reddit if case[1] % 2],
        "Lines from little-known comics": remembered_lines(pages),
    }
    with tempfile.TemporaryDirectory() as folder:
        async with open_app(Home(Path(folder))) as app:
            app.embedding.embedder = load_embedder()
            contenders = rankers(app, pages)
            for title, own in sets.items():
                await compare(title, own, contenders)
            await weakness(app, reddit)
            await map_times(app)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument(
        "--cases",
        type=Path,
        default=Path(__file__).with_name("xkcd_dev.tsv"),
        help="TSV with a header and the columns set, num, query; the default was tuned on",
    )
    asyncio.run(main(**vars(parser.parse_args())))
