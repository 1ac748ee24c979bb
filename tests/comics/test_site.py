import asyncio
import json

import pytest

from bot.app import open_app
from bot.comics import site as api
from bot.comics import site as xkcd_site
from bot.comics.site import REST_SECONDS
from bot.errors import Refusal
from bot.tiers import Place, Tier
from tests.comics.conftest import record
from tests.conftest import configure
from tests.stored import cut_short, saved_model


async def catch_up(app):
    await app.xkcd.check()
    await app.fitted_comics.refresh()


async def first(app, query, tier=Tier.CLEAN):
    return (await app.comics.find(query, Place(tier))).hits[0]


def wait(app, seconds):
    later = app.clock() + seconds
    app.clock = lambda: later


async def test_an_alt_text_is_fetched_once_however_many_ask(site, app):
    alts = await asyncio.gather(*(app.xkcd.alt(327) for _ in range(5)))
    assert set(alts) == {"Alt of 327: *hi* || @everyone"}
    assert site.asked == ["327"]


async def test_with_downloads_off_xkcd_is_never_contacted(site, app, home):
    configure(home, xkcd_url=app.config.xkcd_url)
    async with open_app(home) as offline:
        await catch_up(offline)
        assert await offline.xkcd.alt(327) is None
    assert site.asked == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 503}, "status 503"),
        ({"text": "<html>Sign in to this network</html>"}, "not a comic"),
        ({"text": json.dumps(record(327, day="31", month="2"))}, "not a comic"),
        ({"text": json.dumps(record(1))}, "comic 1 when asked for 327"),
        ({"text": " " * (api.MAX_BYTES + 1)}, "over 1,000,000 bytes"),
    ],
)
async def test_a_failing_site_is_named_left_alone_then_tried_again(site, app, caplog, fault, cause):
    site.fault = fault
    assert [await app.xkcd.alt(327) for _ in range(3)] == [None] * 3
    assert site.asked == ["327"]
    assert caplog.text.count(cause) == 1
    site.fault = None
    wait(app, REST_SECONDS)
    assert await app.xkcd.alt(327)


async def test_a_site_that_hangs_or_is_gone_costs_only_the_alt_text(site, app, monkeypatch, caplog):
    monkeypatch.setattr(api, "TIMEOUT_SECONDS", 0.05)
    site.answering.clear()
    assert await app.xkcd.alt(327) is None
    assert "did not answer" in caplog.text
    monkeypatch.setattr(api, "TIMEOUT_SECONDS", 10)
    site.answering.set()
    await site.close()
    with pytest.raises(Refusal, match="cannot be reached"):
        await api.fetch_page(app.config.xkcd_url, 327)
    assert (await first(app, "327")).comic.title == "Exploits of a Mom"


async def test_new_comics_can_be_found_in_every_way(site, app):
    num = site.publish("Quokka Telescope", "The quokka found an exoplanet orbiting a star.")
    await catch_up(app)
    for query in ("latest", str(num), "quokka telescope", "found an exoplanet orbiting a star"):
        assert (await first(app, query)).comic.num == num
    comics = app.comics
    assert (await first(app, "latest")).topics[0] == "astronomy"
    assert [comic.num for comic in await comics.suggest("quok", Place(), 5)] == [num]
    assert any("astronomy" in hit.topics for hit in await comics.similar(num, Place(), 3))
    maps = app.comic_maps
    drawn = await maps.draw(Place(), await maps.locate("latest", Place()))
    assert "Quokka Telescope" in drawn.caption


@pytest.mark.once
async def test_new_comics_are_screened(site, app):
    tame = site.publish("Tidal Locking", "The telescope measured the planet's orbit.")
    rude = site.publish("Tides", "Astronomers hold the Moon's orbit hostage.")
    lewd = site.publish("Moonlight", "The Moon's orbit.", transcript="They have sex.")
    slur = site.publish("Moon", "The Moon is retarded.")
    await catch_up(app)
    for tier, newest in ((Tier.CLEAN, tame), (Tier.EDGY, rude), (Tier.ADULT, lewd)):
        assert (await app.comics.latest(Place(tier))).comic.num == newest
    with pytest.raises(Refusal, match="may be shown here"):
        await first(app, str(slur), Tier.ADULT)


@pytest.mark.parametrize("with_model", [True, False])
@pytest.mark.once
async def test_innuendo_that_no_word_list_has_is_held_back(site, app, model, with_model):
    app.embedding.embedder = model if with_model else None
    tame = site.publish("Tidal Locking", "The telescope measured the planet's orbit.")
    racy = site.publish("Date Night", "Come to my bed, girlfriend, and take off those clothes.")
    await catch_up(app)
    assert (await first(app, "latest", Tier.EDGY)).comic.num == tame
    assert (await first(app, "latest", Tier.ADULT)).comic.num == racy


@pytest.mark.once
async def test_latest_says_that_a_new_comic_is_held_and_a_manager_can_admit_it(site, app):
    num, comics = site.publish("Tides", "That bastard Moon again."), app.comics
    await catch_up(app)
    held = await comics.find("latest", Place(guild=1))
    assert f"/settings item name:xkcd:{num}" in held.withheld
    assert held.hits[0].substitute
    assert not (await comics.latest(Place())).substitute
    admitted = await comics.find("latest", Place(guild=1, overrides={f"xkcd:{num}": Tier.CLEAN}))
    assert (admitted.hits[0].comic.num, admitted.withheld) == (num, "")
    assert admitted.hits[0].alt_allowed


async def test_a_gap_is_skipped_and_a_page_without_a_picture_is_kept(site, app):
    num = site.publish("Orbits", skip=1, img="https://imgs.xkcd.com/comics/", extra_parts={"a": 1})
    await catch_up(app)
    comic = (await first(app, "latest", Tier.ADULT)).comic
    assert (comic.num, comic.image_url, comic.interactive) == (num, None, True)
    with pytest.raises(Refusal, match=f"no xkcd {num - 1}"):
        await first(app, str(num - 1))


async def test_a_new_poster_keeps_its_large_version(site, app):
    large = f"https://xkcd.com/{site.last_bundled + 1}/large/"
    site.publish("Orbits", link=large)
    await catch_up(app)
    assert (await first(app, "latest", Tier.ADULT)).comic.large_url == large


async def test_checks_keep_their_distance_even_across_restarts(site, app, home):
    await catch_up(app)
    async with open_app(home) as restarted:
        await catch_up(restarted)
        assert site.asked == ["latest"]
        wait(restarted, 6 * 3600)
        await catch_up(restarted)
    assert site.asked == ["latest", "latest"]


async def test_a_long_backlog_is_taken_over_several_checks(site, app, monkeypatch):
    monkeypatch.setattr(xkcd_site, "MOST_A_CHECK", 2)
    for _ in range(5):
        site.publish("Orbits")
    for stored in (3, 5):
        await app.xkcd.check()
        assert len(await app.fitted_comics.new_pages()) == stored
        wait(app, 6 * 3600)


async def test_a_damaged_cache_is_rebuilt_and_vectors_come_with_the_model(site, app, home, model):
    num = site.publish("Quokka", "It smiles.")
    await catch_up(app)
    cut_short(home, saved_model(home, "xkcd"), 500)
    async with open_app(home) as restarted:
        assert (await first(restarted, "quokka", Tier.ADULT)).comic.num == num
        fitted = restarted.fitted_comics
        assert (await fitted.get()).wholes.sizes[-1] == 0
        restarted.embedding.embedder = model
        assert (await fitted.refresh()).wholes.sizes[-1] == 1
