import asyncio
import sqlite3
import zipfile
from contextlib import closing
from unittest.mock import AsyncMock

import pytest

from bot.app import open_app
from bot.backups.service import restore
from bot.backups.store import made_at
from bot.db.files import files_of
from bot.home import Home, drafting
from bot.privacy.consent import Consent
from tests.conftest import configure
from tests.stored import put

DAY = 86400


def rated(tightfive, user="me"):
    (data,) = tightfive("export", "--user", user, "--json").records
    return {rating["joke"]: rating["rating"] for rating in data["ratings"]}


@pytest.fixture
def saved(tightfive, home, tmp_path):
    tightfive("rate", "jester:1", "4")
    tightfive("rate", "jester:2", "-4", "--user", "sam")
    put(home, "imported/corpus.txt", b"kept")
    assert tightfive("backup", tmp_path / "saved.zip").status == 0
    return tmp_path / "saved.zip"


def test_a_backup_restores_on_a_new_machine(tightfive, saved, tmp_path, monkeypatch):
    monkeypatch.setenv("TIGHTFIVE_HOME", str(tmp_path / "new"))
    monkeypatch.delenv("TIGHTFIVE_DATABASE_URL", raising=False)
    assert rated(tightfive) == {}
    assert tightfive("restore", saved).status == 0
    assert rated(tightfive) == {"jester:1": 4}
    assert (Home(tmp_path / "new").imported / "corpus.txt").read_text() == "kept"


def test_replacing_data_takes_force_and_can_be_undone(tightfive, home, saved):
    tightfive("rate", "jester:1", "9")
    refused = tightfive("restore", saved)
    assert (refused.status, "--force" in refused.err) == (1, True)
    tightfive("restore", saved, "--force")
    assert rated(tightfive) == {"jester:1": 4}
    tightfive("restore", next(home.backups.glob("*before-restore.zip")), "--force")
    assert rated(tightfive) == {"jester:1": 9}


def test_a_restore_does_not_bring_back_the_forgotten(tightfive, saved, tmp_path):
    tightfive("forget", "--user", "sam")
    tightfive("restore", saved, "--force")
    assert (rated(tightfive, "sam"), rated(tightfive)) == ({}, {"jester:1": 4})
    tightfive("rate", "jester:3", "1", "--user", "sam")  # given since, so it may come back
    tightfive("backup", tmp_path / "later.zip")
    tightfive("restore", tmp_path / "later.zip", "--force")
    assert rated(tightfive, "sam") == {"jester:3": 1}


@pytest.mark.sqlite
def test_a_damaged_database_points_to_restore_which_mends_it(tightfive, home, saved):
    home.sqlite.write_bytes(b"not a database" * 1000)
    for command in ("joke", "doctor"):
        refused = tightfive(command)
        assert (refused.status, "restore" in refused.out + refused.err) == (1, True)
    assert tightfive("restore", saved, "--force").status == 0
    assert rated(tightfive) == {"jester:1": 4}
    assert next(home.backups.glob("*.damaged")).read_bytes().startswith(b"not a database")


@pytest.mark.parametrize("fault", ["cut", "flipped", "foreign", "bomb", "newer"])
def test_a_bad_file_is_refused_before_anything_is_touched(tightfive, saved, tmp_path, fault):
    data = saved.read_bytes()
    with zipfile.ZipFile(saved) as archive:
        database = archive.extract("tightfive.db", tmp_path)
    with closing(sqlite3.connect(database)) as db:
        db.execute("PRAGMA user_version = 999")
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("made-at.txt", "0")
        if fault == "newer":
            archive.write(database, "tightfive.db")
        else:
            archive.writestr("tightfive.db", bytes(20_000_000 if fault == "bomb" else 0))
    if fault in ("cut", "flipped"):
        saved.write_bytes(data[:900] + (b"" if fault == "cut" else bytes(50) + data[950:]))
    refused = tightfive("restore", saved, "--force")
    assert (refused.status, len(refused.err.splitlines())) == (1, 1)
    assert rated(tightfive) == {"jester:1": 4}


async def test_backups_come_on_schedule_and_old_ones_go_but_never_the_newest(home):
    async def backups_on(day):
        async with open_app(home, clock=lambda: day * DAY) as app:
            await app.backups.on_schedule()
        return sorted(path.name[5:10] for path in home.backups.glob("1970*"))

    configure(home, backup_hours=24)
    assert await backups_on(0) == await backups_on(0.9) == ["01-01"]
    assert await backups_on(2) == ["01-01", "01-03"]
    assert await backups_on(31) == ["01-03", "02-01"]
    configure(home, backup_hours=0)
    assert await backups_on(300) == ["02-01"]


def test_a_backup_replaces_only_a_backup_or_an_empty_file(tightfive, saved, tmp_path):
    (jokes := tmp_path / "jokes.csv").write_text("mine")
    (empty := tmp_path / "empty").touch()
    assert [tightfive("backup", path).status for path in (saved, empty, jokes)] == [0, 0, 1]
    assert jokes.read_text() == "mine"


def test_forget_does_not_choose_between_two_people(tightfive, saved):
    assert tightfive("forget", "--user", "sam", "--discord-id", "5").status == 1
    assert rated(tightfive, "sam")


async def test_backups_alone_honour_choices_made_before_and_after_them(app, tmp_path):
    (saved := tmp_path / "saved").mkdir()
    for member in "123":
        await app.ratings.rate(member, "jester:1", 4)
    await app.privacy.forget("1", opt_out=True)
    await app.backups.back_up(saved / "monday.zip")
    await app.privacy.forget("2")
    await app.backups.back_up(saved / "tuesday.zip")

    async def restored(name):
        (home := Home(tmp_path / name)).root.mkdir()
        Consent(files_of(home)).note("9", 1, opted_out=True)  # under a key of its own
        await restore(home, saved / "monday.zip", app.clock(), force=False)
        async with open_app(home) as new:
            assert [new.consent.opted_out(member) for member in "129"] == [True, False, True]
            await new.privacy.opt_in("1")
            assert not Consent(files_of(home)).opted_out("1")
            return [member for member in "123" if await new.jokes.ratings(member)]

    assert await restored("with both") == ["3"]
    (saved / "tuesday.zip").unlink()
    assert await restored("with one") == ["2", "3"]


async def test_a_killed_backups_draft_goes_at_once_and_a_live_one_stays(app, tmp_path):
    async def killed(*_):
        (app.home.root / ".part-0123456789abcdef").mkdir()
        raise asyncio.CancelledError

    app.run_in_worker = killed
    (mine := tmp_path / ".part-mine").mkdir()
    with drafting(app.home.root) as live:
        with pytest.raises(asyncio.CancelledError):
            await app.backups.back_up(tmp_path / "saved.zip")
        app.home.sweep()
        assert [path for path in app.home.root.glob(".part-*") if path.is_dir()] == [live]
    assert not list(app.home.root.glob(".part-*"))
    assert mine.exists()


async def test_backups_are_thinned_and_pruned_even_when_a_new_one_fails(home):
    configure(home, backup_hours=24)
    async with open_app(home) as app:
        for day in range(45):
            app.clock = lambda day=day: day * DAY
            await app.backups.on_schedule()
        days = sorted(made_at(path) // DAY for path in home.backups.iterdir())
        assert days == [14, 21, 28, 35, 42, 43, 44]
        app.clock, app.run_in_worker = lambda: 80 * DAY, AsyncMock(side_effect=OSError)
        for left in (1, 0):  # the newest stays, until it holds what has been deleted
            with pytest.raises(OSError):
                await app.backups.on_schedule()
            assert len(list(home.backups.iterdir())) == left
            await app.privacy.forget("7")
