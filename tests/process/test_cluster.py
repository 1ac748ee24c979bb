"""Two processes behave as one bot. Starting them is slow, so one test goes through it all."""

import asyncio
import os
import re
import signal
import time
from dataclasses import replace
from itertools import count

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.comics.index import last_bundled
from bot.home import Home
from bot.tiers import Tier
from cogs.ratings.reactions import MESSAGES_A_SECOND
from tests.process.cluster import MANAGER, SHARDS
from tests.process.stage import ANN, BOB, CAT, REFITTED, joke_in, refusal
from tests.standin.process import until
from tests.standin.world import DM

pytestmark = pytest.mark.postgres

DAY = 86_400
SYNC = "PUT /applications/.*/commands"
OWN_JOKES = (
    "My kettle has stage fright. It never boils when the lodger is watching.",
    "The stairs and I have agreed to take things one landing at a time.",
)


@pytest.fixture
async def checks(cluster):
    """Which process asked for the latest xkcd, each time that one did."""
    asked = []

    async def site(request):
        if not (latest := re.fullmatch(r"/(\d)/info.0.json", request.path)):
            return web.Response(status=404)
        asked.append(int(latest[1]))
        date = {"year": 2026, "month": 1, "day": 1}
        return web.json_response({"num": last_bundled(), "title": "Latest"} | date)

    async with RawTestServer(site, host="127.0.0.1") as server:
        for n in (0, 1):
            addresses = {
                "mirror": str(server.make_url("")),
                "xkcd_url": str(server.make_url(f"/{n}")),
            }
            cluster.configure(n, download=True, backup_hours=0.0003, **addresses)
        yield asked


async def test_two_processes_act_as_one_and_either_can_lead(cluster, checks, tmp_path):
    cluster.constants |= {
        "bot.client:LOGIN_SECONDS": 1.5,
        "bot.db.postgres.connection:SILENT_SECONDS": 6,
        "cogs.sync:FOLLOWER_SECONDS": 0.1,
        "cogs.comics:REST_SECONDS": 1,
    }
    await logins_keep_to_the_limit(cluster)
    await a_third_is_refused(cluster, tmp_path)
    await no_server_is_taken_for_departed(cluster)
    await the_budget_for_reactions_is_shared(cluster)
    await a_member_on_both_gets_no_repeats(cluster)
    await choices_reach_the_other(cluster)

    leader = await cluster.leader()
    follower = 1 - leader
    await an_approved_joke_is_announced(cluster, follower, OWN_JOKES[0])
    await until(lambda: checks and backups(cluster, leader))
    assert (checks, backups(cluster, follower)) == ([leader], 0)
    assert len(cluster.rest.seen(SYNC)) == 1
    assert sum(bot.log.count(REFITTED) for bot in cluster.bots) == 2  # the first fit, and the joke

    await freeze_in_a_refit(cluster, leader)
    await takes_over(cluster, follower, checks)
    os.killpg(cluster.bots[leader].pid, signal.SIGCONT)
    assert await cluster.leader() == follower

    await cluster.bots[follower].pull_plug()
    make_chores_due(cluster)
    await takes_over(cluster, leader, checks)
    assert checks == [leader, follower, leader]
    assert await cluster.bots[leader].stop() == 0


async def logins_keep_to_the_limit(cluster):
    """Shards 0 and 2 share a bucket, and reach Discord at the same moment."""
    gateway = cluster.gateway
    gateway.max_concurrency, gateway.login_seconds = 2, 0.5
    gateway.open.clear()
    starting = asyncio.create_task(cluster.start())
    await until(lambda: gateway.waiting == 2 or starting.done())
    gateway.open.set()
    await starting
    assert sorted(login["shard"] for login in gateway.logins) == [[n, 4] for n in range(SHARDS)]
    assert not gateway.too_soon


async def a_third_is_refused(cluster, folder):
    home = Home(folder / "third", cluster.url)
    overlapping = await cluster.launch(home, "--shards", "1-2", "--shard-count", SHARDS)
    differing = await cluster.launch(home, "--shards", "4-7", "--shard-count", 8)
    assert "would overlap" in await refusal(differing)
    assert "overlap" in await refusal(overlapping)
    assert len(cluster.gateway.logins) == SHARDS


async def no_server_is_taken_for_departed(cluster):
    """One leaves while its shard is away, and the review that follows finds that one alone."""
    discord, leaving = cluster.discord, cluster.stage.general.guild

    async def all_are_known():
        return len(await cluster.query("SELECT FROM guilds")) == len(discord.guilds)

    def departed():
        return cluster.query("SELECT guild FROM guilds WHERE left_at IS NOT NULL")

    await until(all_are_known, pause=0.1)
    discord.guilds.remove(leaving)
    await cluster.gateway.drop(cluster.gateway.shard_of(leaving), resumable=False)
    await until(departed, pause=0.1)
    assert await departed() == [(leaving.id,)]


async def the_budget_for_reactions_is_shared(cluster):
    discord, members, started = cluster.discord, count(CAT + 1), time.perf_counter()
    channels = [discord.create_channel(one.guild) for one in cluster.channels * 3]
    jokes = await asyncio.gather(*(discord.command(next(members), at, "joke") for at in channels))
    seconds = 1 + int(time.perf_counter() - started)
    with_buttons = sum("joke:face:" in str(joke.controls) for joke in jokes)
    assert 0 < len(jokes) - with_buttons <= MESSAGES_A_SECOND * seconds


async def a_member_on_both_gets_no_repeats(cluster):
    discord, told = cluster.discord, []
    places = [*cluster.channels[1:], discord.add_channel(None, kind=DM)]
    for _ in range(8):
        asked = [discord.command(ANN, place, "joke", private=True) for place in places]
        told += map(joke_in, await asyncio.gather(*asked))
    assert len(set(told)) == len(told)


async def choices_reach_the_other(cluster):
    discord, (here, _, there, _) = cluster.discord, cluster.channels

    async def choose(member, *actions):
        panel = await discord.command(member, here, "privacy")
        for action in actions:
            await discord.use(member, panel, panel.control(f"privacy:{action}"))

    async def opted_out_there():
        return "You have opted out" in (await discord.command(BOB, there, "privacy")).text

    await choose(BOB, "ask_opt_out", "opt_out")
    await until(opted_out_there, pause=0.1)

    def ask(**options):
        return discord.command(CAT, there, "joke", private=True, **options)

    async def starts_afresh():
        await cluster.query("DELETE FROM leases")  # as they run out in a minute
        return "seen all" not in (await ask(about="knock knock")).text

    while "seen all" not in (await ask(about="knock knock")).text:
        pass
    await choose(CAT, "ask_delete", "delete")
    await until(starts_afresh, pause=0.1)

    joke, guild = await ask(), there.guild.id
    async with cluster.elsewhere() as elsewhere:
        await elsewhere.reports.retier(guild, joke_in(joke), Tier.NEVER)

    async def blocked_there():
        copy = replace(joke, channel=discord.create_channel(there.guild))  # so as not to flood one
        return "no longer" in (await discord.use(CAT, copy, joke.control("joke:share"))).text

    await until(blocked_there, pause=0.1)


async def approve(cluster, n, text):
    discord, channel = cluster.discord, cluster.channels_of(n)[0]
    await cluster.take_submissions(channel)
    await (opener := discord.command(MANAGER, channel, "submit"))
    card = await discord.submit(opener, joke=text, category=[])
    await discord.use(MANAGER, card, card.controls[0])
    return channel


async def an_approved_joke_is_announced(cluster, n, text):
    """That takes the leader's new model."""
    channel = await approve(cluster, n, text)
    await announced(cluster, channel, text)


async def announced(cluster, channel, text):
    def posts():
        return [one.text for one in cluster.discord.history(channel)]

    await until(lambda: any("New in this server" in one and text[:20] in one for one in posts()))


async def freeze_in_a_refit(cluster, leader):
    """It holds the lock on refitting, and the follower's announcement waits for the result."""
    fitting = "SELECT FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1 AND granted"
    channel = await approve(cluster, 1 - leader, OWN_JOKES[1])
    await until(lambda: cluster.query(fitting))
    os.killpg(cluster.bots[leader].pid, signal.SIGSTOP)
    make_chores_due(cluster)
    await announced(cluster, channel, OWN_JOKES[1])


def make_chores_due(cluster):
    cluster.rest.commands = []
    cluster.skip(DAY)
    for home in cluster.homes:
        for backup in home.backups.glob("*.zip"):
            backup.unlink(missing_ok=True)


async def takes_over(cluster, n, checks):
    await until(lambda: checks[-1] == n and cluster.rest.commands and backups(cluster, n))


def backups(cluster, n):
    return len([*cluster.homes[n].backups.glob("*-scheduled.zip")])
