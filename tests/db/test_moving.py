"""An installation moves whole between SQLite and PostgreSQL, which needs no lasting folder."""

import re
import shutil
from unittest.mock import Mock

import pytest

from bot.app import open_app
from bot.backups.service import restore
from bot.db import sqlite
from bot.db.files import Folder, files_of
from bot.db.postgres.cluster import exclusively
from bot.errors import Refusal
from bot.home import CONSENT, IMPORTED, Home
from bot.importing.report import Request
from bot.jokes.training import FittedJokes
from bot.privacy.consent import Consent
from bot.servers.store import skip_missed_posts
from tests.conftest import configure
from tests.db.released import ANN, format_5
from tests.importing.samples import LLAMA, as_csv, counts, file, matrix, save, told
from tests.reference import PAGE
from tests.stored import put, rows

pytestmark = pytest.mark.postgres

LASTING = ("tightfive.db", CONSENT, IMPORTED)
AWKWARD = {
    "INTEGER": 1,  # which every CHECK allows
    "BIGINT": 2**63 - 1,
    "DOUBLE PRECISION": 1 / 3,
    "TEXT": "'; \\N \t\n\r é 👩‍👩‍👧",
    "BYTEA": bytes(range(256)),
}


def folder(root, url=None):
    root.mkdir()
    configure(home := Home(root, url))
    return home


def imported(home):
    files = files_of(home)
    return {name: files.read(name) for name in files.versions(IMPORTED)}


def fill_every_table(home):
    """With a row whose every column would show a loss of range, precision or bytes."""
    with sqlite.connect(home.sqlite) as db:
        for table in sqlite.tables(db):
            row = [AWKWARD[type] for _, _, type, *_ in db.execute(f"PRAGMA table_info({table})")]
            db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * len(row))})", row)


async def move(source, destination, backup):
    async with open_app(source) as app:
        await app.backups.back_up(backup)
    await restore(destination, backup, 1 / 3, force=False)


async def test_there_and_back_nothing_differs(empty, tmp_path):
    start, end = format_5(tmp_path / "start"), folder(tmp_path / "end")
    async with open_app(start) as app:
        await app.imports.take(file(as_csv(matrix(20))), Request())
        await app.privacy.forget(ANN, opt_out=True)
        await skip_missed_posts(app.db, 1 / 3)  # as a restore does
    fill_every_table(start)
    before = rows(start), imported(start), Consent(files_of(start)).copy()
    assert all(before[0].values()) and counts(start)

    for source, destination in (start, empty), (empty, end):
        (place := tmp_path / f"from {source.root.name}").mkdir()
        await move(source, destination, place / "saved.zip")
        consent = Consent(files_of(destination))
        assert (rows(destination), imported(destination), consent.copy()) == before
        assert consent.opted_out(ANN)


def test_the_doctor_names_the_file_that_a_move_left_behind(tightfive, home):
    assert str(home.sqlite) not in tightfive("doctor").out
    home.sqlite.touch()
    ran = tightfive("doctor")
    assert ran.status == 0 and f"No deletion reaches {home.sqlite}" in ran.out


async def test_a_restore_that_fails_at_its_last_step_changes_nothing(app, tmp_path, monkeypatch):
    put(app.home, "imported/corpus.txt", b"old")
    await app.backups.back_up(saved := tmp_path / "saved.zip")
    put(app.home, "imported/corpus.txt", b"new")
    await app.ratings.rate("7", "starter:1", 5)
    before = rows(app.home), imported(app.home)
    monkeypatch.setattr(Folder, "read", Mock(side_effect=InterruptedError))
    with pytest.raises(InterruptedError):
        await restore(app.home, saved, 0, force=True)
    assert (rows(app.home), imported(app.home)) == before


async def test_no_restore_beside_a_running_bot(app, tmp_path):
    await app.backups.back_up(saved := tmp_path / "saved.zip")
    await app.ratings.rate("7", "starter:1", 5)
    elsewhere = folder(tmp_path / "elsewhere", app.home.url)
    async with app.peers.joined():
        with pytest.raises(Refusal, match="A bot is running"):
            await restore(elsewhere, saved, 0, force=True)
    assert await app.jokes.ratings("7") == {"starter:1": 5}


async def test_no_bot_during_a_restore(app):
    with exclusively(app.home.url), pytest.raises(Refusal, match="being restored"):
        async with app.peers.joined():
            pass


def test_every_command_works_from_an_empty_folder(tightfive, home, tmp_path, monkeypatch):
    """Each finds what those before it stored, though the folder is emptied in between."""
    used = set()

    def run(command, *arguments):
        shutil.rmtree(home.root)
        folder(home.root)
        ran = tightfive(*command.split(), *arguments)
        assert ran.status == 0, ran
        assert not [path for path in home.root.rglob("*") if path.name.startswith(LASTING)]
        used.add(command)
        return ran

    jokes, ratings = save(tmp_path, "own.txt", LLAMA), save(tmp_path, "r.csv", as_csv(matrix(20)))
    run("data import", ratings)
    run("data import", jokes, "--kind", "jokes", "--tier", "clean")
    assert "own" in run("data status").out and counts(home)
    (llama,) = (id for id in told(home, "own:"))

    with monkeypatch.context() as patch:
        patch.delattr(FittedJokes, "fit")
        first, second = (run("joke", "--json").records[0]["id"] for _ in range(2))
    assert first != second
    run("rate", llama, "9")
    run("likes", "--never", "politics")
    assert "politics" in run("likes").out
    assert "Rate 9 more" in run("taste").out
    given = save(tmp_path, "given.csv", "user,joke,rating\nfan,2,9\n")
    assert llama in run("predict", given).out
    assert run("headline", "--json").records[0]["text"]
    assert run("special", "parenting", "--json").records[0]["results"]
    assert run("xkcd", "327", "--json").records[0]["results"][0]["num"] == 327
    run("xkcd-map", "--out", tmp_path / "map.png")
    assert "Parody" in run("play").out
    assert f"PostgreSQL at {home.url}" in run("doctor").out

    run("backup", saved := tmp_path / "saved.zip")
    run("data remove", llama)
    assert not told(home, "own:")
    run("restore", saved, "--force")
    assert told(home, "own:").keys() == {llama}
    assert run("export", "--json").records[0]["ratings"][0]["joke"] == llama
    run("forget")
    assert run("export", "--json").records[0]["ratings"] == []

    documented = re.findall(
        r"^\| `([a-z][a-z -]*?)(?: [A-Z[].*?)?` \|", PAGE.read_text("utf-8"), re.M
    )
    assert set(documented) - used == {"data fetch", "run", "setup"}  # these need a network
