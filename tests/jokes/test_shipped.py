"""Jester's statistics ship with the package, and no copy of its ratings counts twice."""

import numpy as np
import pytest

from bot.ratings.history import Histories, History
from models.jokes.inputs import Ratings
from tools import jester

pytestmark = pytest.mark.once

TASTE = {"jester:50": 9, "jester:32": -4, "jester:105": 3}


@pytest.fixture(scope="module")
def second(shared_data):
    """The part of Dataset 2 that ships."""
    return jester.read_file(shared_data / "import" / jester.FILES["jester-2"])


def strangers(count):
    users, jokes = np.divmod(np.arange(count * 6, dtype=np.int32), 6)
    scores = np.random.default_rng(0).uniform(-10, 10, len(users)).astype(np.float32)
    return History([f"jester:{n}" for n in (7, 8, 13, 15, 16, 17)], Ratings(users, jokes, scores))


async def fitted(app):
    return (await app.fitted_jokes.refresh()).recommender


async def test_a_new_installation_knows_jester_without_a_download(app):
    model = await fitted(app)
    assert 2.8e6 < model.counts.sum() < 2.82e6
    means = dict(zip(model.ids, model.predict({}), strict=True))
    assert means["jester:50"] > 3 > -3 > means["jester:58"]


async def test_an_upgraded_folder_s_copy_changes_nothing(app, second):
    before = await fitted(app)
    Histories(app.home).save("jester-2", second)
    after = await fitted(app)
    assert after is not before
    assert (after.predict(TASTE) == before.predict(TASTE)).all()


async def test_nor_do_jester_s_raters_in_an_operator_s_own_file(app, second):
    before = await fitted(app)
    some = History(second.ids, second.ratings.only(second.ratings.users < 500))
    Histories(app.home).save("own-1", some)
    # Those with under five ratings cannot be told from strangers.
    assert 0 <= ((await fitted(app)).counts - before.counts).sum() < 200


@pytest.mark.parametrize(
    ("source", "raters", "replaces"),
    [
        ("jester-1-2", 100, False),
        ("own-1", 100, False),
        ("jester-2", 14_000, True),
        ("jester-3", 14_000, True),
    ],
)
async def test_another_source_adds_and_a_fuller_one_replaces(app, second, source, raters, replaces):
    before = (await fitted(app)).counts.sum(dtype=float)
    Histories(app.home).save(source, strangers(raters))
    added = (await fitted(app)).counts.sum(dtype=float) - before
    assert added == pytest.approx(6 * raters - replaces * len(second.ratings.scores), abs=100)
