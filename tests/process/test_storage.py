"""Trouble with the data folder, and other programs in it."""

import ctypes
import os
import resource
import signal
import sqlite3
from contextlib import closing

from tests.conftest import configure
from tests.process.stage import ANN, BOB, CAT, GOOD, REFITTED, SORRY, joke_in, refusal
from tests.standin.process import until

OWN_JOKE = "Why did the lighthouse keeper quit? Too much spotlight, too little feedback."


def bound_by_permissions():
    """Root ignores file modes, unless it gives up the capability to. Runs before `exec`."""
    pr_capbset_drop, cap_dac_override = 24, 1
    if os.geteuid() == 0 and ctypes.CDLL(None).prctl(pr_capbset_drop, cap_dac_override, 0, 0, 0):
        raise PermissionError("cannot give up CAP_DAC_OVERRIDE")


async def test_a_full_disk_is_owned_up_to_and_passes(stage):
    bot = await stage.start()
    message = await stage.posted()
    await stage.saved(ANN, message, 4)

    usual = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    reply = await stage.pick(ANN, message, -4)
    assert reply.ephemeral and SORRY in reply.text
    await bot.says("free space")
    assert joke_in(await stage.joke(BOB))
    assert stage.ratings(ANN) == {joke_in(message): 4}

    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, usual)
    await stage.saved(ANN, message, 9)
    assert stage.ratings(ANN) == {joke_in(message): 9}
    assert stage.query("PRAGMA integrity_check") == [("ok",)]


async def test_a_read_only_folder_is_named(stage):
    paths = [stage.home.root, *stage.home.root.rglob("*")]
    for path in paths:
        path.chmod(path.stat().st_mode & ~0o222)
    try:
        bot = await stage.launch("run", preexec_fn=bound_by_permissions)
        rate = await stage.terminal("rate", "jester:50", 5, preexec_fn=bound_by_permissions)
        for process in bot, rate:
            line = (await refusal(process)).lower()
            assert "permission" in line or "read-only" in line
    finally:
        for path in paths:
            path.chmod(path.stat().st_mode | 0o200)


async def test_a_corrupt_model_is_rebuilt(stage):
    (model,) = stage.home.cache.glob("joke/*.model")
    model.write_bytes(model.read_bytes()[:5000])
    assert REFITTED in (await stage.start()).log
    assert joke_in(await stage.joke())


async def test_a_corrupt_database_is_refused_untouched(stage):
    whole = stage.home.sqlite.read_bytes()
    damaged = whole[:8192] + b"\xff" * 8192 + whole[16384:]
    stage.home.sqlite.write_bytes(damaged)
    assert "tightfive restore" in await refusal(await stage.launch("run"))
    assert stage.home.sqlite.read_bytes() == damaged
    assert not stage.gateway.logins


async def test_the_terminal_works_beside_a_bot_but_cannot_take_its_folder(stage, tmp_path):
    configure(stage.home, refit_minutes=0.002)
    await stage.start()
    jokes, backup = tmp_path / "jokes.csv", tmp_path / "backup.zip"
    jokes.write_text(f'text,category\n"{OWN_JOKE}",lighthouses\n')
    await stage.succeeds("data", "import", jokes, "--kind", "jokes", "--tier", "clean")

    async def picked_up():
        return "lighthouse keeper" in (await stage.joke(about="lighthouses")).text

    await until(picked_up)
    await stage.succeeds("backup", backup)

    assert "already running" in await refusal(await stage.launch("run"))
    assert "already running" in await refusal(await stage.terminal("restore", backup, "--force"))
    assert len(stage.gateway.logins) == 1
    await stage.succeeds("rate", "jester:50", -10)
    assert stage.ratings("local:me") == {"jester:50": -10}
    assert joke_in(await stage.joke(BOB))


async def test_a_long_writer_delays_ratings_but_no_answer(stage):
    """Elsewhere this is "database is locked", or "unknown interaction"."""
    bot = await stage.start()
    message = await stage.posted()
    with closing(sqlite3.connect(stage.home.sqlite)) as bulk_job:
        bulk_job.execute("BEGIN IMMEDIATE")
        stage.discord.react(BOB, message, GOOD)
        pick = stage.pick(CAT, message, -2)
        assert joke_in(await stage.joke(ANN)) != joke_in(message)
        await bot.until(lambda: pick.callback)
        assert not pick.replies
    assert "Saved" in (await pick).text
    assert stage.query(
        "SELECT score FROM ratings JOIN members USING (member) ORDER BY account"
    ) == [(5,), (-2,)]
    assert "failed" not in bot.log


async def test_answers_and_heartbeats_go_on_while_a_refit_hangs_or_is_killed(stage):
    configure(stage.home, refit_minutes=0.002)
    stage.gateway.heartbeat = 0.05
    bot, beats = await stage.start(), stage.gateway.lateness
    await bot.until(lambda: not bot.workers())
    await stage.saved(ANN, await stage.joke(ANN), 7)
    worker = await stage.freeze_worker(bot)
    beats.clear()
    await stage.saved(BOB, await stage.joke(BOB), 1)
    await bot.until(lambda: len(beats) >= 5)
    assert REFITTED not in bot.log

    os.kill(worker, signal.SIGKILL)
    await bot.says("was killed")
    assert joke_in(await stage.joke(CAT))
