"""The joke recommender: on Jester users that it has never seen, and on simulated members.

python -m benchmarks.joke [DATA] [--validation] [--only PART...] [--loves FILE] [--topics FILE]

The parts `peers` and `speed` need benchmarks/requirements-joke.txt.
"""

import os

# Everyone gets one thread. The libraries read these when they are imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", LK_NUM_THREADS="1")

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import joke_accuracy as measure
from benchmarks.joke_accuracy import Scorer, rmse
from benchmarks.joke_data import SERVER, Data, Dataset, fit_matrices, heading, load, row, without
from benchmarks.joke_members import LOVES, random_raters, simulate, visit
from benchmarks.joke_topics import TOPICS, requests
from bot.jokes.training import meanings
from bot.tiers import Place, Tier
from models.jokes.choice import Member
from models.jokes.features import COMPONENTS, SURE, guess

GIVEN = (3, 10, 20)
OURS = "Tight Five"


def accuracy(data: Data, peers: Callable[[Dataset], dict[str, Scorer]] = lambda _: {}) -> None:
    """Our model is the product's: the whole catalogue, and both data sets at once."""
    ours, unrated = data.fit_together().predict, fit_matrices(data.facts, {}).predict
    rivals = {dataset: peers(dataset) for dataset in (data.first, data.second)}
    for dataset, others in rivals.items():
        trials = [measure.given_random(dataset.test, count) for count in GIVEN]
        heading(f"{dataset.name}: RMSE given", GIVEN)
        row("Test users", [len(trial.given) for trial in trials], "d")
        for name, score in (others | {"Text and labels alone": unrated, OURS: ours}).items():
            row(name, [rmse(trial.errors(score)) for trial in trials])

    first, trial = data.first, measure.given_gauge(data.first.test)
    means = np.nanmean(first.all_train, axis=0)
    scorers = {"Joke means": lambda _: means, **rivals[first]}
    heading("Dataset 1, Eigentaste's gauge jokes given", ["NMAE"])
    alone = {f"{OURS}, fitted on Dataset 1 alone": first.fit().predict}
    for name, score in (scorers | alone | {OURS: ours}).items():
        row(name, [measure.nmae(trial.errors(score))])

    servers = {name: measure.best_of(score) for name, score in scorers.items()}
    servers[OURS] = measure.choice_of(data.fit_together())
    clean = np.array([data.jokes[id].tier is Tier.CLEAN for id in first.ids])
    for label, allowed in (("all", np.ones_like(clean)), ("clean", clean)):
        served = {name: measure.replay(s, first.test, allowed) for name, s in servers.items()}
        title = f"First ten of {label} {allowed.sum()} jokes, {len(served[OURS])} users"
        heading(title, ["Mean rating", "Above joke means", "Standard error"])
        for name, scores in served.items():
            lead = scores - served["Joke means"]
            row(name, [scores.mean(), lead.mean(), lead.std() / np.sqrt(len(lead))])


def peers(data: Data) -> None:
    from benchmarks.joke_peers import rivals

    accuracy(data, rivals)


def unrated(data: Data) -> None:
    """Each fifth of Dataset 1's jokes in turn loses its history, and then one server rates it."""
    train, test, jokes = data.first.all_train, data.first.test, data.facts
    members, history = train[:3000], train[3000:]
    errors: dict[str, list[np.ndarray]] = {}
    for fold in np.random.default_rng(0).permutation(train.shape[1]).reshape(5, -1).tolist():
        rest, trial = {"rest": without(history, fold)}, measure.given_others(test[::3], fold, 10)
        scorers = {"The member's own mean": measure.own_mean}
        for count in (0, 30, 300, 3000):
            model = fit_matrices(jokes, rest, members[:count])
            scorers[f"After {count} members"] = partial(model.predict, server=SERVER)
        scorers["With their history"] = fit_matrices(jokes, {"all": history}).predict
        for name, score in scorers.items():
            errors.setdefault(name, []).append(trial.errors(score))
    heading("Jokes with their ratings hidden, given 10 others", ["RMSE"])
    for name, folds in errors.items():
        row(name, [rmse(np.vstack(folds))])


def added(data: Data) -> None:
    """A tenth of the jokes are taken as an operator's, and given subjects by their words."""
    shipped, hidden = meanings(), data.facts[::10]
    for joke in hidden:
        del shipped.rows[joke.id]
    rows = guess(data.facts, shipped)
    scores = np.array([rows[joke.id][COMPONENTS:] for joke in hidden])
    truth = np.array([[s in joke.subjects for s in shipped.subjects] for joke in hidden])
    heading(f"Subjects guessed for {len(hidden)} jokes", ["Precision", "Recall"])
    row(OURS, [truth[scores >= SURE].mean(), (scores >= SURE)[truth].mean()], ".0%")


def choosing(data: Data) -> None:
    catalogue, rng = data.catalogue(), np.random.default_rng(0)
    allowed, counts = catalogue.fitting(Place()), (0, 10, 40, 200, 1000)
    print(f"\nA newcomer's first five of {allowed.sum():,} clean jokes")
    for pick in visit(catalogue, lambda _: 0, rng, rates=0)[0][:5]:
        print(f"[{pick.joke}] {data.jokes[pick.joke].text!r}")
    ids = rng.permutation(catalogue.recommender.ids).tolist()
    members = [Member({id: rng.uniform(-10, 10) for id in ids[:n]}, ids[:n]) for n in counts]
    heading("Choosing, after so many ratings", counts)
    choose = partial(catalogue.choose, allowed=allowed, rng=rng)
    row("CPU time, ms", fastest(*(partial(each, choose, [one] * 20) for one in members)) / 20)


def speed(data: Data) -> None:
    from benchmarks.joke_peers import Peers

    dataset = data.first
    peers = Peers(dataset.all_train, dataset.ids)
    heading("CPU time, ms", ["LensKit ItemKNN", OURS, "Times as fast"])
    theirs, ours = fastest(peers.train_item_knn, dataset.fit)
    row(f"Fit {len(peers.frame):,} ratings", [theirs, ours, theirs / ours])
    knn, recommender = peers.train_item_knn(), dataset.fit()
    for count in GIVEN:
        members = measure.given_random(dataset.test, count).given[:200]
        # LensKit's queries are built beforehand; ours start from a dictionary.
        queries = [peers.query(ratings) for ratings in members]
        theirs, ours = fastest(
            partial(each, partial(knn, items=peers.everything), queries),
            partial(each, recommender.predict, members),
        ) / len(members)
        row(f"Score {len(dataset.ids)} jokes given {count}", [theirs, ours, theirs / ours])


def fastest(*jobs: Callable[[], object]) -> np.ndarray:
    """Each job's least milliseconds over several turns, taken in rotation."""
    times = np.empty((9, len(jobs)))
    for turn, job in np.ndindex(times.shape):
        started = time.process_time()
        jobs[job]()
        times[turn, job] = time.process_time() - started
    return times.min(axis=0) * 1000


def each(function: Callable[..., object], arguments: Iterable[object]) -> None:
    for argument in arguments:
        function(argument)


def main() -> None:
    # A child imports its parent's main module, so the refits are measured from a lighter one.
    scale = [sys.executable, "-m", "benchmarks.joke_scale"]
    parts: dict[str, Callable[[Data], object]] = {
        **{part.__name__: part for part in (accuracy, unrated, added, choosing, peers, speed)},
        "members": lambda data: simulate(data.catalogue(), options.loves),
        "random": lambda data: random_raters(data.catalogue()),
        "topics": lambda data: requests(data.catalogue(), options.topics),
        "scale": lambda _: subprocess.run([*scale, options.data], check=True),
    }
    ours = [name for name in parts if name not in ("peers", "speed")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--validation", action="store_true", help="score the users kept for tuning")
    parser.add_argument("--only", nargs="+", choices=parts, default=ours)
    parser.add_argument("--loves", type=Path, default=LOVES, help="see joke_members.py")
    parser.add_argument("--topics", type=Path, default=TOPICS, help="see joke_topics.py")
    options = parser.parse_args()
    data = load(options.data, validation=options.validation)
    for part in options.only:
        parts[part](data)


if __name__ == "__main__":
    main()
