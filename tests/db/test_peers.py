"""Two Apps that share a PostgreSQL database and nothing else, as two processes would."""

import asyncio
from contextlib import AsyncExitStack

import numpy as np
import pytest

from bot import peers
from bot.app import open_app
from bot.config import load_config
from bot.db import scripts
from bot.db.migrate import format_and_size, migrate
from bot.db.postgres import blocking
from bot.errors import Refusal, Unavailable
from bot.home import Home
from bot.jokes import store as jokes
from bot.jokes.store import Post
from bot.privacy import store as privacy
from bot.shards import ALL, Shards
from bot.tiers import Place, Tier
from tests.conftest import configure
from tests.jokes.scene import special
from tests.ratings.crowd import rate_all
from tests.stored import holds

pytestmark = pytest.mark.postgres

EAST, WEST = 2 << 22, 3 << 22  # servers on shards 0 and 1 of 2


@pytest.fixture
async def start(home, tmp_path_factory, monkeypatch):
    """Opens an App with a data folder of its own. All draw the same random numbers."""
    monkeypatch.setattr(peers, "RENEW_SECONDS", 0.01)

    async def started(shards):
        configure(own := Home(tmp_path_factory.mktemp("peer"), home.url))
        opened = open_app(own, shards=shards, rng=np.random.default_rng(0))
        return await running.enter_async_context(opened)

    async with AsyncExitStack() as running:
        yield started


@pytest.fixture
async def east(start):
    return await start(Shards(0, 0, 2))


@pytest.fixture
async def west(start):
    return await start(Shards(1, 1, 2))


def count_fits(*apps):
    fits = []

    async def worker(job, *arguments):
        fits.append(job.__name__)
        return await asyncio.to_thread(job, *arguments)

    for app in apps:
        app.run_in_worker = worker
    return fits


async def test_first_starts_at_once_make_one_schema(empty):
    await asyncio.gather(*(asyncio.to_thread(migrate, empty) for _ in range(3)))
    assert format_and_size(empty)[0] == max(scripts.after(0))


async def test_settings_changed_at_once_all_stand(east, west):
    async def allow(app, channels):
        for channel in channels:
            await app.settings.change(EAST, lambda s, channel=channel: s.channels.add(channel))

    await asyncio.gather(allow(east, range(0, 20, 2)), allow(west, range(1, 20, 2)))
    await west.settings.change(EAST, lambda s: s.overrides.update({"starter:1": Tier.NEVER}))
    await east.peers.take_in_choices()
    assert east.settings.of(EAST).channels == set(range(20))
    with pytest.raises(Refusal):
        await east.jokes.find("starter:1", east.settings.place(EAST, 1, 1, age_restricted=False))


async def test_new_members_and_their_ratings_arrive_on_both_and_none_is_lost(east, west):
    async def rate(app, own, joke):
        for n in range(15):  # one member is new to both, and rates one joke on both
            await rate_all(app, [(f"{own}{n}", joke, 1), (n, joke, 2), (n, "starter:3", 3)])

    await asyncio.gather(rate(east, "e", "starter:1"), rate(west, "w", "starter:2"))
    for n in range(15):
        assert await east.jokes.ratings(f"w{n}") == {"starter:2": 1}
        assert await west.jokes.ratings(f"e{n}") == {"starter:1": 1}
        assert await east.jokes.ratings(str(n)) == {"starter:1": 2, "starter:2": 2, "starter:3": 3}
    assert len(await privacy.all_members(east.db)) == 45


async def test_a_member_on_both_gets_no_repeat_recorded_yet_or_not(east, west):
    told = []
    for turn in range(6):
        asked = (app.jokes.tell("7", Place(), 3) for app in (east, west))
        for app, some in zip((east, west), await asyncio.gather(*asked), strict=True):
            told += (ids := [one.joke.id for one in some])
            if turn % 2:
                await app.jokes.record("7", ids)
    assert len(told) == len(set(told)) == 36


async def test_an_opt_out_and_an_opt_in_are_taken_in(east, west):
    member = "700000000000000007"
    await west.ratings.rate(member, "starter:1", 5)
    await west.jokes.tell(member, Place())
    await east.privacy.forget(member, opt_out=True)
    await west.peers.take_in_choices()
    assert west.jokes.members_in_memory() == []
    with pytest.raises(Refusal, match="opted out"):
        await west.ratings.rate(member, "starter:1", 5)
    await west.jokes.record(member, ["starter:2"])
    assert not holds(west.home, member)
    await west.privacy.opt_in(member)
    await east.peers.take_in_choices()
    assert not east.consent.opted_out(member)


async def test_a_rating_that_crosses_with_an_opt_out_is_deleted(east, west):
    await east.privacy.forget("7", opt_out=True)
    await east.privacy.keep_up()
    await west.ratings.rate("7", "starter:1", 5)  # it has yet to hear
    await east.privacy.keep_up()
    assert await west.jokes.ratings("7") == {}


async def test_opt_outs_made_at_once_all_stand(east, west, start):
    members = [str(n) for n in range(6)]
    await asyncio.gather(
        *(
            app.privacy.forget(member, opt_out=True)
            for app, member in zip([east, west] * 3, members, strict=True)
        )
    )
    assert all(map((await start(ALL)).consent.opted_out, members))


async def test_a_write_under_a_lock_that_was_lost_fails(east, west):
    def write_after_losing_the_lock():
        with east.files.lock("note"):
            with blocking.connect(east.home.url) as session:
                session.run("""
                    SELECT pg_terminate_backend(pid, 5000)
                    FROM pg_locks JOIN pg_stat_activity USING (pid)
                    WHERE locktype = 'advisory' AND datname = current_database()""")
            with west.files.lock("note"), west.files.replacing("note") as file:
                file.write(b"newer")
            with east.files.replacing("note") as file:
                file.write(b"stale")

    with pytest.raises(Unavailable):
        await asyncio.to_thread(write_after_losing_the_lock)
    assert west.files.read("note") == b"newer"


async def test_a_fit_that_met_an_outage_is_tried_again_at_once(east):
    async def away(*_):
        raise Unavailable("It is restarting.")

    await rate_all(east, [("ann", "starter:1", 5)])
    east.run_in_worker = away
    with pytest.raises(Unavailable):
        await east.fitted_jokes.refresh(latest=True)
    fits = count_fits(east)
    await east.fitted_jokes.refresh(latest=True)
    assert "train" in fits


async def test_a_new_model_is_taken_in_without_a_fit(east, west):
    west.leads, fits = False, count_fits(west)
    await west.peers.take_in_models()
    await jokes.save(east.db, [special("own:1")])
    await east.fitted_jokes.refresh()
    assert not (await west.fitted_jokes.get()).fitted("own:1")
    await west.peers.take_in_models()
    assert ((await west.fitted_jokes.get()).fitted("own:1"), fits) == (True, [])


async def test_a_fit_that_both_need_is_made_once(east, west):
    fits = count_fits(east, west)
    await east.ratings.rate("7", "starter:1", 5)
    await asyncio.gather(*(app.fitted_jokes.refresh(latest=True) for app in (east, west)))
    assert (fits, east.fitted_jokes.version) == (["train"], west.fitted_jokes.version)


async def test_only_the_leader_backs_up_and_the_next_one_keeps_its_schedule(east, west):
    for app in east, west:
        configure(app.home, backup_hours=24)
        app.config = load_config(app.home)
    west.leads = False
    for app in west, east:
        await app.backups.on_schedule()
    west.leads = True
    await west.backups.on_schedule()
    assert [len(list(app.home.backups.glob("*.zip"))) for app in (east, west)] == [1, 0]


async def test_servers_on_the_others_shards_are_not_taken_for_departed(east, west):
    for app, guild in (east, EAST), (west, WEST):
        await app.privacy.review_guilds([guild])
        await app.settings.change(guild, lambda s: s.channels.add(1))
    for day in 0, 31:
        east.clock = lambda day=day: 1e9 + day * 86400
        await east.privacy.review_guilds([])
    assert await privacy.left_at(east.db, ALL) == {WEST: None}


async def test_each_reads_back_its_own_servers_posts_and_the_first_the_dms(east, west):
    for message, guild in enumerate([EAST, WEST, None], 1):
        await east.jokes.record(None, (), Post(message, 1, guild, "starter:1"))
    for app in east, west:
        await app.read_back.note_login(app.shards)
    unread = [{post.message for post in await app.read_back.unread()} for app in (east, west)]
    assert unread == [{1, 3}, {2}]


async def test_a_limit_is_shared_and_comes_back_when_its_time_is_up(east, west):
    taken = await asyncio.gather(*(app.peers.take("faces", 5, 60) for app in [east, west] * 10))
    assert sum(taken) == 5
    assert await west.peers.take("another", 1, 60)
    await east.db.run("UPDATE leases SET until = until - interval '61 s' WHERE key = 'faces'")
    assert await east.peers.take("faces", 5, 60)
    await east.peers.prune()
    assert await west.db.read("SELECT key FROM leases ORDER BY key") == [("another",), ("faces",)]


async def test_one_leads_and_the_other_takes_over(east, west):
    async with AsyncExitStack() as first:
        await first.enter_async_context(east.peers.joined())
        async with west.peers.joined():
            assert (east.leads, west.leads) == (True, False)
            await first.aclose()
            async with asyncio.timeout(30):
                while not west.leads:
                    await asyncio.sleep(0.01)


@pytest.mark.parametrize("shards", [Shards(0, 0, 2), Shards(0, 1, 2), Shards(2, 2, 3), ALL])
async def test_an_overlap_is_refused(east, start, shards):
    async with east.peers.joined():
        with pytest.raises(Refusal, match="overlap"):
            async with (await start(shards)).peers.joined():
                pass
        assert east.leads
