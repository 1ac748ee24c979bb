"""Starting and stopping."""

import os
import re
import signal
import stat

import pytest

from bot.client import PERMISSIONS
from tests.conftest import configure
from tests.process.stage import ANN, REFITTED, refusal
from tests.standin.world import BOT, TOKEN


async def test_it_asks_for_little_and_syncs_only_what_changed(stage):
    bot = await stage.start()
    assert [login["intents"] for login in stage.gateway.logins] == [9217]
    assert re.search(rf"client_id={BOT}\S*permissions={PERMISSIONS.value}\b", bot.log)
    assert {"joke", "help"} <= {command["name"] for command in stage.rest.commands}
    assert await bot.stop() == 0
    assert stage.gateway.close_codes == [1000]
    assert "Stopped" in bot.log
    assert not list(stage.home.root.glob("*-wal"))

    await stage.start()
    assert len(stage.rest.seen("PUT .*/commands")) == 1
    assert await stage.bot.stop(signal.SIGINT) == 0

    stage.query("UPDATE meta SET value = 'of an older version' WHERE key = 'commands'")
    await stage.start()
    assert len(stage.rest.seen("PUT .*/commands")) == 2


async def test_a_wrong_token_gets_one_line(stage):
    line = await refusal(await stage.launch("run", token="mistyped-token"))
    assert "tightfive setup" in line
    assert "mistyped-token" not in line
    assert not stage.gateway.logins


async def test_a_token_reset_while_running_ends_it_without_more_logins(stage):
    bot = await stage.start()
    await stage.gateway.drop(code=4004)
    assert await bot.ended() == 1
    assert "rejected the token" in bot.log.splitlines()[-1]
    assert len(stage.gateway.logins) == 1


async def test_setup_saves_only_a_token_that_works_and_the_bare_command_uses_it(stage):
    for typed, status in ("mistyped-token", 1), (f" {TOKEN} ", 0):
        assert not stage.home.token.exists()
        setup = await stage.launch("setup", token="")
        setup.stdin.write(f"{typed}\n".encode())
        assert await setup.ended() == status
    assert stage.home.token.read_text() == TOKEN
    assert stat.S_IMODE(stage.home.token.stat().st_mode) == 0o600
    assert f"client_id={BOT}" in setup.log

    await (await stage.launch(token="")).says("Ready in")


@pytest.mark.parametrize("first_fit", [True, False])
async def test_sigterm_during_a_fit_leaves_no_child(stage, first_fit):
    if first_fit:
        stage.forget_models()
    else:
        configure(stage.home, refit_minutes=0.002)
        stage.query("INSERT INTO picks VALUES (?, 'jester:50', NULL, 5, 0)", str(ANN))
    bot = await stage.launch("run")
    await stage.freeze_worker(bot)  # so that it could not end by itself
    assert await bot.stop() == 0
    assert not bot.workers()
    assert REFITTED not in bot.log


async def test_sigterm_lets_a_reply_in_flight_finish(stage):
    bot = await stage.start()
    answer = stage.rest.hold("callback")
    message = await stage.joke()
    os.kill(bot.pid, signal.SIGTERM)
    await bot.until(lambda: stage.gateway.close_codes)
    answer.release.set()
    assert await bot.ended() == 0
    assert stage.query("SELECT message FROM posts") == [(message.id,)]
