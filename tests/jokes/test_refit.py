import pytest

from bot.app import open_app
from bot.db.files import files_of
from bot.jokes import store
from bot.jokes.catalogue import Topic
from bot.jokes.store import StoredJoke
from bot.tiers import Place, Tier
from tests.stored import cut_short, saved_model


async def test_a_refit_waits_for_the_interval_and_for_new_ratings(app):
    refit, fits = app.fitted_jokes, []
    for minute, rate in [(0, False), (30, True), (61, False), (200, False)]:
        app.clock = lambda minute=minute: 1e9 + minute * 60
        if rate:
            await app.ratings.rate("1", "starter:1", 5)
        await refit.on_schedule()
        fits.append(refit.version)
    assert fits[0] == fits[1] != fits[2] == fits[3]


async def test_what_another_process_imports_is_served_without_waiting_for_the_interval(app):
    await app.fitted_jokes.on_schedule()
    async with open_app(app.home) as terminal:
        await store.save(terminal.db, [StoredJoke("own:1", "New!", tier=Tier.CLEAN)])
    await app.fitted_jokes.on_schedule()
    assert await app.jokes.tell("1", Place(), topic=Topic(relevance={"own:1": 1}))


async def test_a_failed_refit_keeps_the_old_model(app):
    refit = app.fitted_jokes
    before = await refit.get()
    await app.ratings.rate("1", "starter:1", 5)
    working, app.run_in_worker = app.run_in_worker, lambda *_: 1 / 0
    with pytest.raises(ZeroDivisionError):
        await refit.on_schedule()
    await refit.on_schedule()  # and is not tried again until the interval has passed
    assert await refit.get() is before
    app.run_in_worker = working
    later = app.clock() + 2 * 3600
    app.clock = lambda: later
    await refit.on_schedule()
    assert await refit.get() is not before


def test_a_damaged_model_is_fitted_again(tightfive, home):
    cut_short(home, model := saved_model(home, "joke"), 5000)
    assert len(tightfive("joke", "--json").records) == 1
    assert len(files_of(home).read(model)) > 5000
