"""Topics and the content screen, cross-validated: `python -m benchmarks.xkcd_topics [DATA]`."""

import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bot.content.xkcd import labels
from bot.content.xkcd.build import category_table, fit_suspicion
from bot.content.xkcd.classifiers import bundled_classifiers
from bot.content.xkcd.shelf import bundled_shelf
from bot.content.xkcd.sources import read_categories, read_pages
from bot.tiers import Tier
from models.xkcd.comic import Page
from models.xkcd.topics import HEAD_START, TopicModel

FOLDS = KFold(5, shuffle=True, random_state=7)

Scorer = Callable[[np.ndarray, np.ndarray], np.ndarray]  # training rows, test rows -> scores


def topics(pages: Sequence[Page], given: np.ndarray) -> None:
    classifiers, texts = bundled_classifiers(), [page.all_words for page in pages]
    glossary, vectors = classifiers.topics.glossary, bundled_shelf().index.vectors.centres
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=3).fit_transform(texts)
    words = classifiers.vocabulary.weigh(texts)
    features, hints = glossary.describe(words, vectors)
    sparse = csr_matrix(features)

    def logistic(table: csr_matrix, c: float, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        model = LogisticRegression(C=c, class_weight="balanced", solver="liblinear")
        fitted = OneVsRestClassifier(model).fit(table[train], given[train])
        return fitted.decision_function(table[test])

    def perceptron(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        model = MLPClassifier([128], alpha=0.01, learning_rate_init=0.01, max_iter=30)
        model.set_params(random_state=0).fit(sparse[train], given[train])
        return np.log(model.predict_proba(sparse[test]) + 1e-9) + 8 * HEAD_START * hints[test]

    def ours(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        model = TopicModel.fit(glossary, words[train], vectors[train], given[train])
        return model.scores(words[test], vectors[test])

    def as_if_new(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        model = TopicModel.fit(glossary, words[train], vectors[train], given[train])
        heads = [f"{pages[row].comic.title}\n{pages[row].alt}" for row in test]
        firsts = np.array([bundled_shelf().index.vectors.of(row)[0] for row in test])
        return model.scores(classifiers.vocabulary.weigh(heads), firsts)

    scorers: dict[str, Scorer] = {
        "TF-IDF, logistic regression": lambda train, test: logistic(tfidf, 10, train, test),
        "Our features, logistic regression": lambda train, test: (
            logistic(sparse, 0.3, train, test) + 4 * HEAD_START * hints[test]
        ),
        "Our features, multilayer perceptron": perceptron,
        "Our features, ridge (shipped)": ours,
        "  from title and alt text alone": as_if_new,
    }
    rows = np.flatnonzero(given.any(axis=1))
    print(f"First topic is one of people's: {len(rows):,} comics, {given.shape[1]} topics")
    for name, score in scorers.items():
        right = [
            given[rows[test], score(rows[train], rows[test]).argmax(axis=1)]
            for train, test in FOLDS.split(rows)
        ]
        print(f"  {name:40} {np.concatenate(right).mean():.1%}", flush=True)


def clusters_from_their_own_coordinates() -> None:
    """The published protocol. It measures how well a network can redraw the mixture's borders."""
    entries = bundled_shelf().entries
    points, regions = [entry.point for entry in entries], [entry.region for entry in entries]
    train, test, known, hidden = train_test_split(points, regions, test_size=0.2, random_state=0)
    model = make_pipeline(StandardScaler(), MLPClassifier(max_iter=300, random_state=0))
    print(f"Cluster from t-SNE coordinates: {model.fit(train, known).score(test, hidden):.1%}")


def screen(pages: Sequence[Page]) -> None:
    """Each comic as if it were new: a title and an alt text, and no label of its own to fit."""
    bare = [Page(page.comic, page.alt) for page in pages]
    classifiers, vectors = bundled_classifiers(), bundled_shelf().index.vectors
    held = np.zeros(len(bare), dtype=bool)
    for train, test in FOLDS.split(bare):
        suspicion = fit_suspicion({bare[row].comic.num: vectors.of(row)[0] for row in train})
        unseen = replace(classifiers, suspicion=suspicion)
        held[test] = [unseen.screen(bare[row], vectors.of(row)) is not Tier.CLEAN for row in test]
    by_words = np.array([classifiers.screen(page, np.empty(0)) is not Tier.CLEAN for page in bare])
    tiers = np.array([labels.tiers()[page.comic.num] for page in bare])
    print("Kept out of clean channels by the screen, by label")
    for name, flags, span in (
        ("all comics", held, slice(None)),
        ("the latest 1,000", held, slice(-1000, None)),
        ("the latest 1,000, word lists alone", by_words, slice(-1000, None)),
    ):
        groups = {tier: flags[span][tiers[span] == tier] for tier in Tier}
        counts = (f"{tier} {group.sum()} of {len(group)}" for tier, group in groups.items())
        print(f"  {name}: {', '.join(counts)}")


def main(data: Path) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    pages = read_pages(data / "build")
    topics(pages, category_table(pages, read_categories(data / "build")))
    clusters_from_their_own_coordinates()
    screen(pages)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data"))
