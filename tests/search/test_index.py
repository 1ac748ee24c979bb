import io
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.search.embedder import DIMENSIONS, unit
from models.search.index import Document, SearchIndex, Weights, highest
from models.search.terms import passages, words
from models.search.vectors import VectorIndex

FIELDS = ["title", "body"]
EVEN = Weights({"title": 1, "body": 1})

phrases = st.lists(st.sampled_from(["cat", "cats", "running", "runs", "tax", "the", "café"]))
documents = st.lists(st.fixed_dictionaries({field: phrases.map(" ".join) for field in FIELDS}))


def index_of(*bodies, embedder=None):
    return SearchIndex.build(
        [
            Document({"body": body}, embedder.embed([body]))
            if embedder
            else Document({"body": body})
            for body in bodies
        ],
        FIELDS,
    )


def test_scores_follow_the_formula():
    match = index_of("cat cat dog", "dog").words.match("cat", {"body": 1}, k1=1.2, b=0.75)
    tf = 2 / (0.25 + 0.75 * 3 / 2)
    assert match.scores == pytest.approx([np.log(2) * tf / (1.2 + tf), 0])


def test_field_weights_decide_between_a_title_and_a_body():
    index = SearchIndex.build([Document({"title": "tax"}), Document({"body": "tax"})], FIELDS)
    assert index.search("tax", None, Weights({"title": 3, "body": 1})).best(1) == [0]
    assert index.search("tax", None, Weights({"title": 1, "body": 3})).best(1) == [1]


@pytest.mark.parametrize("query", ["RUNS", "running", "hamsters", "Cafe", "hamster’s"])
def test_other_forms_of_a_word_are_found_and_reported_whole(query):
    match = index_of("he runs", "tax", "running a hamster café").search(query, None, EVEN)
    assert match.words.found_in(2) == words(query)
    assert not match.words.found_in(1)


@given(documents, documents, phrases.map(" ".join))
def test_joined_and_saved_indexes_score_as_one_built_whole(first, second, query):
    def build(records):
        return SearchIndex.build([Document(record) for record in records], FIELDS)

    (build(first) + build(second)).save(file := io.BytesIO())
    joined = SearchIndex.from_arrays(np.load(io.BytesIO(file.getvalue())))
    whole = build(first + second)
    assert joined.search(query, None, EVEN).scores == pytest.approx(
        whole.search(query, None, EVEN).scores
    )


def test_bytes_keep_cosines_and_a_document_may_have_no_vectors():
    vectors = unit(np.random.default_rng(0).normal(size=(4, DIMENSIONS)))
    index = VectorIndex.build([vectors[:2], vectors[:0], vectors[2:3]])
    exact = vectors[:3] @ vectors[3]
    expected = [exact[:2].max(), np.nan, exact[2]]
    assert index.cosines(vectors[3]) == pytest.approx(expected, abs=0.01, nan_ok=True)


@given(st.lists(st.sampled_from(["a", "b"]), max_size=50), st.integers(1, 20))
def test_passages_lose_nothing_and_keep_to_their_length(tokens, length):
    pieces = [piece.split() for piece in passages(" ".join(tokens), length)]
    assert [token for piece in pieces for token in piece] == tokens
    assert all(0 < len(piece) <= length for piece in pieces)


def test_meaning_finds_what_shares_no_word_and_gibberish_is_weak(embedder):
    index = index_of("filing a tax return", "a puppy chews shoes", "rockets", embedder=embedder)

    def search(text):
        return index.search(text, embedder.embed([text])[0], EVEN)

    assert search("young dog").best(1) == [1]
    assert search("young dog").best(1, allowed=np.array([True, False, False])) == [0]
    assert search("tax return").weak.tolist() == [False, True, True]
    assert search("qzxv wkrp").weak.all()


def test_a_document_without_vectors_is_still_found_by_its_words(embedder):
    index = index_of("tax", "rockets", embedder=embedder) + index_of("hamsters")
    assert index.search("hamster", embedder.embed(["hamster"])[0], EVEN).best(1) == [2]


def test_any_text_embeds_to_a_unit_vector(embedder):
    vectors = embedder.embed(["", "\udcff", "word " * 2000])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)


def test_searching_imports_no_stemmer_or_fitting_library():
    script = (
        "import sys; from bot.specials import bundle;"
        "bundle.finder().find('zebras juggling', None);"
        "assert not {'nltk', 'sklearn', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@given(st.lists(st.tuples(st.integers(0, 4), st.booleans())), st.integers(0, 6))
def test_the_highest_scores_are_those_of_a_stable_sort(rows, count):
    scores, allowed = np.array(rows, float).reshape(-1, 2).T
    expected = sorted(np.flatnonzero(allowed), key=lambda at: -scores[at])[:count]
    assert highest(scores, count, allowed > 0) == expected
