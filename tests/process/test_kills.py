"""kill -9 at any moment loses nothing that was acknowledged, and leaves nothing half done."""

import asyncio
import random
import shutil
import signal
from itertools import count, islice

from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.home import Home
from models.jokes.recommender import Recommender
from tests.conftest import configure
from tests.db.released import format_5
from tests.importing.samples import histories
from tests.process import victims
from tests.process.stage import ANN, BOB, REFITTED, joke_in, query, rate


def assert_kept(home, acknowledged):
    assert query(home, "PRAGMA integrity_check") == [("ok",)]
    assert acknowledged <= set(
        query(home, "SELECT account, score FROM ratings JOIN members USING (member)")
    )
    assert query(home, "SELECT count(*) FROM rating_inputs") == query(
        home, "SELECT count(*) FROM ratings"
    )


def test_in_a_stream_of_ratings(home):
    chance, acknowledged = random.Random(0), set()
    for round in range(50):
        process, reports = victims.start(victims.rate_forever, home, round)
        acknowledged.update(islice(reports, chance.randint(1, 40)))
        process.join(chance.uniform(0, 0.005))  # to land anywhere in a transaction
        process.kill()
        acknowledged.update(reports)
        assert process.exitcode == -signal.SIGKILL
        if round % 2:  # otherwise the next writer is the one to recover the log
            assert_kept(home, acknowledged)
    assert len(acknowledged) >= 50


async def test_the_whole_bot_in_a_stream_of_ratings(stage):
    chance, members, picks = random.Random(0), count(ANN), []

    async def rate_on(message):
        while True:
            score = chance.randint(-10, 10)
            picks.append((stage.pick(next(members), message, score), score))
            await picks[-1][0]

    for _ in range(2):
        bot = await stage.start()
        message, enough = await stage.joke(), len(picks) + chance.randint(20, 60)
        raters = [asyncio.create_task(rate_on(message)) for _ in range(5)]
        await bot.until(lambda enough=enough: len(picks) >= enough, pause=0)
        await bot.pull_plug()
        for rater in raters:
            rater.cancel()
        answered = [(pick, score) for pick, score in picks if pick.replies]
        assert all("Saved" in pick.replies[0].text for pick, _ in answered)
        assert_kept(stage.home, {(str(pick.user), score) for pick, score in answered})


def interrupted(home, times, job, *arguments):
    """Copies of a folder: one where the job ran to its end, then some where it was killed."""

    def run(last):
        copy = Home(shutil.copytree(home.root, home.root.with_name(f"killed-at-{last}")))
        process, reports = victims.start(victims.stepping, last, job, copy, *arguments)
        steps = list(reports)
        assert process.exitcode == (0 if last is None else -signal.SIGKILL)
        return copy, steps

    whole, steps = run(None)
    moments = [n for n, step in enumerate(steps) if n and not step.strip().endswith("= ON;")]
    chosen = random.Random(0).sample(moments, min(times, len(moments)))
    return whole, [run(last)[0] for last in chosen]


def test_during_a_migration(tmp_path):
    home = format_5(tmp_path / "released")
    whole, killed = interrupted(home, 15, victims.upgrade)
    assert query(whole, "PRAGMA user_version") > [(5,)]
    for copy in killed:
        victims.upgrade(copy)
        for sql in (
            "PRAGMA user_version",
            "SELECT * FROM ratings",
            "SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY name",
        ):
            assert query(copy, sql) == query(whole, sql)


def test_during_an_import(home, tmp_path):
    def content(home):
        scores = [one.ratings.scores.tolist() for one in histories(home).values()]
        return query(home, "SELECT * FROM jokes ORDER BY id"), scores

    (tmp_path / "jokes.csv").write_text(
        "text\nMy kettle has stage fright. It never boils when watched.\n"
        "The stairs and I are taking things one step at a time.\n"
    )
    rows = (f"rater{n // 5},jester:{n % 5 + 1},{n % 21 - 10}\n" for n in range(100))
    (tmp_path / "ratings.csv").write_text("user,joke,rating\n" + "".join(rows))
    whole, killed = interrupted(home, 10, victims.import_files, tmp_path)
    jokes, scores = content(whole)
    assert (len(jokes), len(scores[0])) == (2, 100)
    for copy in killed:
        assert content(copy) in [([], []), (jokes, []), (jokes, scores)]
        victims.import_files(copy, tmp_path)
        assert content(copy) == (jokes, scores)


def test_during_a_refit(home):
    asyncio.run(rate(home, "ann", "jester:50", 7))
    _, killed = interrupted(home, 4, victims.refit)
    for copy in killed:
        models = [Recommender.load(path) for path in copy.cache.glob("joke/*.model")]
        assert models
        assert_kept(copy, {("ann", 7)})


async def test_a_refit_that_outlives_the_bot_ends_and_blocks_no_restart(stage):
    configure(stage.home, refit_minutes=0.002)
    await rate(stage.home, ANN, "jester:50", 7)
    killed = await stage.launch("run")
    await killed.until(killed.workers)
    await killed.stop(signal.SIGKILL)
    assert not killed.workers()
    assert REFITTED not in killed.log
    stage.processes.remove(killed)  # the orphan may complain of its broken pipe
    await stage.start()
    assert joke_in(await stage.joke(BOB))


async def test_during_a_download(stage, shared_data):
    published = (shared_data / "import" / "index.json").read_bytes()
    halfway, carry_on = asyncio.Event(), asyncio.Event()

    async def mirror(request):
        if request.path != "/index.json":
            return web.Response(status=404)
        if carry_on.is_set():
            return web.Response(body=published)
        response = web.StreamResponse(headers={"Content-Length": str(len(published))})
        await response.prepare(request)
        await response.write(published[: len(published) // 2])
        halfway.set()
        await carry_on.wait()
        return response

    async with RawTestServer(mirror, host="127.0.0.1") as server:
        configure(stage.home, download=True, mirror=str(server.make_url("")))
        bot = await stage.start()
        await bot.until(halfway.is_set)
        assert joke_in(await stage.joke(ANN)).startswith("starter:")
        await bot.pull_plug()
        carry_on.set()
        assert not stage.query("SELECT * FROM jokes")

        await (await stage.start()).says("Could not fetch")
    assert stage.query("SELECT count(*) FROM jokes WHERE id LIKE 'official:%'") > [(440,)]
