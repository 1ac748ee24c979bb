"""Folders and backups of format 5 open whole."""

import zipfile

import pytest

from bot.app import open_app
from bot.backups.service import restore
from bot.db.sqlite import connect
from bot.jokes.catalogue import load_catalogue
from bot.ratings.scale import FACES, MINUS
from bot.ratings.store import Reaction
from bot.tiers import Tier
from tests.db.released import ANN, BOB, CAT, FIRST_POST, GUILD, OTHER_GUILD, format_5


@pytest.fixture(params=[pytest.param("folder", marks=pytest.mark.sqlite), "backup"])
async def upgraded(request, empty, tmp_path):
    home = format_5(tmp_path / "released")
    if request.param == "backup":
        with zipfile.ZipFile(tmp_path / "old.zip", "w") as backup:
            backup.writestr("made-at.txt", "1798000100.0")
            backup.write(home.sqlite, "tightfive.db")
        home = empty
        assert not (await restore(home, tmp_path / "old.zip", 0, force=False)).choices_known
    async with open_app(home) as app:
        yield app


async def test_ratings_and_the_reactions_behind_them(upgraded):
    ratings = upgraded.jokes.ratings
    assert await ratings(ANN) == {"starter:1": 5}
    assert await ratings(BOB) == {"starter:1": -7}
    assert await ratings(CAT) == {"starter:2": -3, "starter:3": -5}
    assert await ratings("local:me") == {"jester:50": 2.5}
    assert await upgraded.db.read("SELECT guild, score FROM public_ratings ORDER BY 1, 2") == [
        *((GUILD, score) for score in (-7, 5, 10)),
        (OTHER_GUILD, 5),
    ]
    await upgraded.ratings.unreact(FIRST_POST, Reaction(BOB, MINUS))
    await upgraded.ratings.unreact(FIRST_POST + 2, Reaction(ANN, FACES[3]))
    await upgraded.ratings.react(FIRST_POST, Reaction(CAT, FACES[0]))
    assert [(await ratings(member))["starter:1"] for member in (ANN, BOB, CAT)] == [10, 7, -10]


async def test_all_that_a_server_had(upgraded):
    await upgraded.settings.load()
    settings = upgraded.settings.of(GUILD)
    assert (settings.tier, settings.overrides) == (Tier.EDGY, {"starter:9": Tier.NEVER})
    assert (await upgraded.daily.plan(GUILD))[0].zone == "Europe/London"
    assert await upgraded.reports.pending(GUILD) == {"starter:2": 1, "xkcd:327": 1}
    (waiting,) = await upgraded.submissions.pending(GUILD)
    assert (waiting.id, waiting.member) == (1798000001, BOB)
    jokes = load_catalogue(upgraded.home.database)
    assert (jokes["member:1798000000"].member, jokes["own:kettle"].tier) == (ANN, Tier.CLEAN)
    assert await upgraded.db.read("SELECT count(*) FROM headline_votes") == [(1,)]
    assert await upgraded.db.read("SELECT alt FROM comics") == [("An alt text.",)]
    assert len((await upgraded.privacy.export(ANN))["specials_seen"]) == 1


@pytest.mark.sqlite
async def test_the_schema_is_a_new_ones_and_rejected_headlines_are_gone(upgraded, home):
    def schema(home):
        with connect(home.sqlite) as db:
            sql = "SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY name"
            return db.execute(sql).fetchall()

    assert schema(upgraded.home) == schema(home)
    stored = b"".join(path.read_bytes() for path in upgraded.home.root.glob("tightfive.db*"))
    assert b"Second Tuba" in stored
    assert b"Senate" not in stored
    assert await upgraded.db.read("SELECT count(*) FROM headline_hashes") == [(1,)]
