"""The bundled jokes, labels and subjects."""

from collections import Counter

import pytest

from bot.jokes.catalogue import load_catalogue
from bot.jokes.subjects import _plain, find_subject, subjects
from bot.tiers import Tier

pytestmark = pytest.mark.once

FIRST_CATEGORIES = """
absurdity, animals, bar stories, bawdy humour, dark humour, doctors, engineers,
everyday life, family, food, knock-knock jokes, lawyers, marriage, politics, programming, religion,
school, science, wordplay, work"""


@pytest.fixture
def jokes(home):
    return load_catalogue(home.database)


def test_every_label_is_whole(jokes):
    assert {f"jester:{n}" for n in range(1, 159)} <= jokes.keys()
    for joke in jokes.values():
        assert subjects()[joke.subjects[0]].kind == "subject", joke.id
        assert all(subjects()[key].kind != "form" for key in joke.subjects), joke.id
        assert all(subjects()[key].kind == "form" for key in joke.forms), joke.id
        assert len(set(joke.forms) - {"pun"}) == 1, joke.id
        assert joke.handle and 1 <= joke.quality <= 5, joke.id
        assert bool(joke.text) == joke.id.startswith("starter:")


def test_a_duplicate_points_at_a_preferred_telling_of_its_tier(jokes):
    for joke in jokes.values():
        if joke.duplicate_of:
            preferred = jokes[joke.duplicate_of]
            assert (preferred.duplicate_of, preferred.tier) == (None, joke.tier), joke.id


def test_there_are_enough_clean_jokes_of_every_kind(jokes):
    clean = [joke for joke in jokes.values() if joke.tier is Tier.CLEAN and not joke.duplicate_of]
    counts = Counter(key for joke in clean for key in (*joke.subjects, *joke.forms))
    assert len(clean) >= 3500
    assert sum(bool(joke.text) for joke in clean) >= 600
    assert not [key for key, one in subjects().items() if one.kind != "mood" and counts[key] < 40]


def test_no_name_stands_for_two_subjects():
    for subject in subjects().values():
        for name in (subject.key, subject.name, *subject.aliases):
            assert _plain(name) and find_subject(name) is subject, name


def test_the_category_names_of_the_first_release_still_work():
    assert all(map(find_subject, FIRST_CATEGORIES.split(",")))


@pytest.mark.parametrize(
    ("typed", "key"),
    [("Dad jokes", "pun"), ("knock knock", "knock-knock"), ("jokes about CATS!", "cats")],
)
def test_a_subject_is_found_as_people_type_it(typed, key):
    assert find_subject(typed).key == key


@pytest.mark.parametrize("typed", ["", "jokes", "spoons"])
def test_other_words_are_no_subject(typed):
    assert find_subject(typed) is None
