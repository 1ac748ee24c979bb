"""Which joke comes next, and the reason given."""

import re
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.jokes.catalogue import Joke, JokeCatalogue, Topic, labelled_jokes
from bot.ratings.shipped import sources
from bot.tiers import Place, Tier
from models.jokes import shortlist
from models.jokes.choice import BEST, LONGEST_RUN, SHORT, Chooser, Member, Reason
from models.jokes.loves import Loves
from tests.jokes.world import HISTORY, IDS, JOKES, KINDS, MEANS, OLD, fitted, kinds_among, serve
from tools.jokes import published

RNG = np.random.default_rng(0)


@pytest.fixture(scope="module")
def model():
    return fitted(HISTORY)


@pytest.fixture(scope="module")
def catalogue():
    jokes = {j.id: Joke(j.id, j.text, Tier.CLEAN, j.subjects, 3, forms=j.forms) for j in JOKES}
    return JokeCatalogue(jokes, fitted())


def kinds_of(picks):
    return [KINDS[int(pick.joke[1:]) % 4] for pick in picks]


def test_equally_good_jokes_take_turns_by_subject():
    kinds = kinds_of(serve(fitted(), 40))
    assert sum(a == b for a, b in pairwise(kinds)) <= 2
    assert max(map(kinds.count, KINDS)) <= 14


@pytest.mark.parametrize("loved", range(4))
def test_a_love_is_found_and_named_but_nobody_is_tunnelled(loved):
    picks = serve(fitted(), 30, score=lambda joke: 7 if joke % 4 == loved else -3)
    kinds = kinds_of(picks)
    assert kinds[10:].count(KINDS[loved]) >= 15
    assert max(len([*run]) for _, run in groupby(kinds)) == LONGEST_RUN
    for pick, kind in zip(picks[10:], kinds[10:], strict=True):
        assert ((pick.reason, pick.kind) == (Reason.KIND, kind)) == (kind == KINDS[loved])


def test_a_stated_like_counts_at_once_and_ratings_can_overrule_it():
    picks = serve(fitted(), 20, score=lambda joke: -8 if joke % 4 == 1 else 5, likes=["food"])
    assert (picks[0].reason, picks[0].kind) == (Reason.STATED, "food")
    assert "food" not in kinds_of(picks[8:])


def test_added_jokes_get_a_hearing_once_a_member_has_rated_ten():
    model = fitted(jokes=[replace(j, quality=5 if i < 100 else None) for i, j in enumerate(JOKES)])

    def added(count):
        picks = (serve(model, 1, dict.fromkeys(IDS[:count], 3), seed=n)[0] for n in range(200))
        return sum(int(pick.joke[1:]) >= 100 for pick in picks)

    assert added(9) == 0
    assert 10 < added(10) < 35


@given(
    st.dictionaries(st.sampled_from(IDS), st.integers(-10, 10).map(float)),
    st.sets(st.sampled_from(IDS), min_size=1),
)
def test_a_choice_is_allowed_and_its_reason_is_true(model, ratings, allowed):
    chooser, member = Chooser(model), Member(ratings, ["gone", *ratings])
    chosen = chooser.choose(member, np.isin(IDS, list(allowed)), np.random.default_rng(0))
    assert chosen in allowed
    pick = chooser.explain(member, chosen)
    joke, others = JOKES[IDS.index(pick.joke)], ratings.keys() - {pick.joke}
    alike = [ratings[j.id] for j in JOKES if j.id in others and pick.kind in j.subjects + j.forms]
    assert pick.kind in (None, *joke.subjects, *joke.forms)
    assert pick.reason is not Reason.KIND or np.mean(alike) > 2
    predicted = model.predict({id: ratings[id] for id in others})
    among_best = np.mean(predicted > pick.predicted) <= BEST
    assert pick.reason is not Reason.UNTRIED or not alike
    assert pick.reason is not Reason.BEST_LEFT or among_best
    assert pick.reason is not Reason.SIMILAR or (
        pick.because in others and ratings[pick.because] > 0
    )
    assert pick.reason is not Reason.FAVOURITE or MEANS[IDS.index(joke.id)] > np.median(MEANS[OLD])


def test_kinds_that_are_never_wanted_are_left_out_there_alone(catalogue):
    without = catalogue.fitting(Place(), never=["food", "story", "no such kind"])
    assert kinds_among(catalogue, without) == ["animals", "one-liner", "riddle", "school", "work"]
    assert catalogue.fitting(Place()).all()


def test_a_topic_is_served_by_relevance_until_it_runs_out(catalogue):
    topic, seen = Topic(relevance={"j7": 0.5, "j9": 1, "gone": 1}), []
    while joke := catalogue.choose(Member({}, seen), catalogue.fitting(Place()), RNG, topic=topic):
        seen.append(joke)
    assert seen == ["j9", "j7"]


def test_the_last_joke_of_a_favourite_kind_is_known(catalogue):
    allowed, (*animals, last) = catalogue.fitting(Place()), IDS[::4]
    loved = dict.fromkeys(animals, 8) | dict.fromkeys(IDS[1:20:4], -2)
    assert catalogue.last_of(last, Member(loved, list(loved)), allowed) == ["animals"]
    assert catalogue.last_of(last, Member({}, animals, ["animals"]), allowed) == ["animals"]
    assert catalogue.last_of(last, Member({}, animals), allowed) == []
    assert catalogue.last_of(last, Member(loved, animals[1:]), allowed) == []


@pytest.fixture(scope="module")
def downloaded(fresh_home, shared_data):
    """The catalogue of a default installation."""
    jokes = labelled_jokes(published(shared_data))
    facts, positions = (
        [joke.facts for joke in jokes.values()],
        {id: n for n, id in enumerate(jokes)},
    )
    history = [source for _, source in sources(fresh_home, positions)]
    return JokeCatalogue(jokes, fitted(history, jokes=facts))


@pytest.mark.parametrize("score", [None, -10, 10])
def test_the_first_five_are_short_good_and_varied_with_jester_among_them(downloaded, score):
    jokes, seen = downloaded.jokes, []
    for _ in range(5):
        member = Member(dict.fromkeys(seen if score else (), score), seen)
        seen.append(downloaded.choose(member, downloaded.fitting(Place()), RNG))
    first = [jokes[id] for id in seen]
    subjects = [subject for joke in first for subject in joke.subjects]
    assert len(set(subjects)) == len(subjects)
    assert max(len(joke.text) for joke in first) <= SHORT
    assert max(len(joke.text.split()) for joke in first) <= 35
    assert all(joke.quality >= 3.5 for joke in first if not joke.id.startswith("jester:"))
    assert [id.startswith("jester:") for id in seen[:2]] == [False, True]
    assert sum("one-liner" in joke.forms for joke in first) >= 3


@pytest.mark.parametrize(
    "words",
    ["cow|pig|sheep|chicken|farmer", "whale|shark|crab|fish", "rain|snow|storm|weather|wind"],
)
def test_a_love_that_is_no_subject_is_found(downloaded, words):
    ratings, loved = {}, re.compile(rf"\b({words})s?\b", re.IGNORECASE).search
    for _ in range(40):
        id = downloaded.choose(Member(ratings, [*ratings]), downloaded.fitting(Place()), RNG)
        ratings[id] = 7 if loved(downloaded.jokes[id].text) else -3
    assert [*ratings.values()][10:].count(7) >= 10


def test_an_interest_can_be_liked_barred_and_asked_for(downloaded):
    allowed, birds = downloaded.fitting(Place()), downloaded.on(Topic("birds"))
    member = Member(likes=["birds"])
    pick = downloaded.explain(member, downloaded.choose(member, allowed, RNG))
    assert (pick.reason, pick.kind) == (Reason.STATED, "birds")
    assert (downloaded.mask([pick.joke]) & birds).any()
    assert not (downloaded.fitting(Place(), never=["birds"]) & birds).any()


@pytest.mark.parametrize("loved", ["cats", "birds", "pun", "no such kind"])
def test_the_shortlist_nearly_always_holds_the_best_joke(downloaded, monkeypatch, loved):
    allowed, loves, ratings = downloaded.fitting(Place()), downloaded.on(Topic(loved)), {}
    rng, agreed = np.random.default_rng(0), []
    for turn in range(80):
        member = Member(ratings, [*ratings])
        id = downloaded.choose(member, allowed, np.random.default_rng(turn))
        with monkeypatch.context() as patch:
            patch.setattr(shortlist, "REGULAR", 0)
            agreed.append(id == downloaded.choose(member, allowed, np.random.default_rng(turn)))
        ratings[id] = rng.normal(7 if loves[downloaded.recommender.positions[id]] else -3, 2)
    assert np.mean(agreed) >= 0.9


def test_a_servers_favourite_is_shortlisted_however_the_world_ranks_it(downloaded):
    model, allowed = downloaded.recommender, downloaded.fitting(Place())
    loves, worst = Loves(model), np.where(allowed, model.means[0], np.inf).argmin()
    among = partial(shortlist.Shortlist(model, loves).among, allowed, np.zeros(len(loves.names)), 5)
    indifferent = model.server(None)
    assert worst not in among(indifferent)
    assert worst in among(indifferent._replace(jokes=np.array([worst]), shifts=np.array([3.0])))


def test_jokes_that_no_shortlist_holds_are_served_when_nothing_else_is_allowed(downloaded):
    model, member = downloaded.recommender, Member({}, ["gone"] * 5)
    allowed = downloaded.mask(model.ids[at] for at in model.means[0].argsort()[:400])
    assert allowed[model.positions[downloaded.choose(member, allowed, RNG)]]
