import asyncio

import pytest

from bot.app import open_app
from tests.ratings.crowd import rate_all
from tests.stored import cut_short, saved_model
from tests.tastes.audience import jokes_of, rate, stock

pytestmark = pytest.mark.once


@pytest.fixture
async def fits(app):
    """The taste fits made after the first."""
    await app.fitted_tastes.refresh()
    made = []

    def bulk(job, *args):
        made.extend([job] * ("taste" in job.__module__))
        return asyncio.to_thread(job, *args)

    app.run_in_worker = bulk
    return made


async def an_hour_passes(app):
    await app.fitted_jokes.refresh(latest=True)
    await app.fitted_tastes.on_schedule()


async def test_a_few_new_ratings_are_not_worth_a_fit_but_a_deletion_is(app, fits):
    await rate(app, "ann", "animals", "work")
    await an_hour_passes(app)
    assert not fits
    await app.privacy.forget("ann")
    await an_hour_passes(app)
    assert len(fits) == len(app.files.versions("cache/taste")) == 1


@pytest.mark.parametrize(("prefix", "counts"), [("local:", True), ("", False)])
async def test_ratings_make_topics_unless_one_group_gave_them_and_leave_with_their_raters(
    app, fits, prefix, counts
):
    before = app.fitted_tastes.model.leanings
    kinds = [jokes_of(app.home, kind)[:12] for kind in ("animals", "work", "science")]
    members = [f"{prefix}{number}" for number in range(45)]
    await rate_all(
        app,
        (
            (member, joke, 8 if number % 3 == kind else -4)
            for number, member in enumerate(members)
            for kind, jokes in enumerate(kinds)
            for joke in jokes
        ),
    )
    await an_hour_passes(app)
    assert (app.fitted_tastes.model.leanings != before).any() == counts
    for member in members:
        await app.privacy.forget(member)
    await an_hour_passes(app)
    assert (app.fitted_tastes.model.leanings == before).all()


async def test_a_new_category_becomes_a_taste(app, fits):
    await stock(app, "pirates")
    await app.fitted_tastes.on_schedule()
    assert "pirates" in app.fitted_tastes.model.names


async def test_a_failed_fit_leaves_the_old_model_and_is_not_retried_at_once(app, fits):
    model = app.fitted_tastes
    old = model.model
    await stock(app, "pirates")

    async def killed(*_):
        raise ChildProcessError

    app.run_in_worker = killed
    with pytest.raises(ChildProcessError):
        await model.on_schedule()
    await model.on_schedule()
    assert model.model is old


@pytest.mark.parametrize("kept", [0, 500])
async def test_a_damaged_model_is_fitted_again(app, fits, kept):
    cut_short(app.home, saved_model(app.home, "taste"), kept)
    async with open_app(app.home) as restarted:
        await restarted.fitted_tastes.refresh()
        assert restarted.fitted_tastes.model.names == app.fitted_tastes.model.names
