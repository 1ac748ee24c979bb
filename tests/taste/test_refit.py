import asyncio

import pytest

from bot.app import open_app
from bot.services.privacy import Privacy
from bot.services.refit import Refit
from bot.services.taste_refit import TasteRefit
from bot.store.rating import picking
from tests.taste.audience import jokes_of, rate, stock


@pytest.fixture
async def fits(app):
    """The taste fits made after the first."""
    await app.service(TasteRefit).refresh()
    made = []

    def bulk(job, *args):
        made.extend([job] * ("taste" in job.__module__))
        return asyncio.to_thread(job, *args)

    app.bulk = bulk
    return made


async def an_hour_passes(app):
    await app.service(Refit).refresh(ratings=True)
    await app.service(TasteRefit).on_schedule()


async def test_a_few_new_ratings_are_not_worth_a_fit_but_a_deletion_is(app, fits):
    await rate(app, "ann", "animals", "work")
    await an_hour_passes(app)
    assert not fits
    await app.service(Privacy).forget("ann")
    await an_hour_passes(app)
    assert len(fits) == len(list((app.home.cache / "taste").iterdir())) == 1


async def test_members_ratings_make_topics_and_leave_with_them(app, fits):
    kinds = [jokes_of(app.home, kind)[:12] for kind in ("animals", "work", "science")]
    await app.db.write(
        *(
            picking(str(member), joke, None, 8 if member % 3 == kind else -4, 0)
            for member in range(90)
            for kind, jokes in enumerate(kinds)
            for joke in jokes
        )
    )
    await an_hour_passes(app)
    assert {"animals", "work", "science"} <= set(app.service(TasteRefit).palate.named)
    await app.db.write(("DELETE FROM picks", ()))
    await an_hour_passes(app)
    assert not app.service(TasteRefit).palate.topics.any()


async def test_a_new_category_becomes_a_taste(app, fits):
    await stock(app, "pirates")
    await app.service(TasteRefit).on_schedule()
    assert len(app.service(TasteRefit).palate.jokes_of("pirates")) == 8


async def test_a_failed_fit_leaves_the_old_model_and_is_not_retried_at_once(app, fits):
    model = app.service(TasteRefit)
    old = model.palate
    await stock(app, "pirates")

    async def killed(*_):
        raise ChildProcessError

    app.bulk = killed
    with pytest.raises(ChildProcessError):
        await model.on_schedule()
    await model.on_schedule()
    assert model.palate is old


@pytest.mark.parametrize("kept", [0, 500])
async def test_a_damaged_model_is_fitted_again(app, fits, kept):
    (path,) = (app.home.cache / "taste").iterdir()
    path.write_bytes(path.read_bytes()[:kept])
    async with open_app(app.home) as restarted:
        await restarted.service(TasteRefit).refresh()
        assert restarted.service(TasteRefit).palate.names == app.service(TasteRefit).palate.names
