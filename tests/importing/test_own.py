"""An operator's own jokes and ratings."""

import asyncio
import json
import signal
import subprocess
import sys
from unittest.mock import Mock

import pytest

from bot.db import meta
from bot.errors import Refusal
from bot.importing.report import Request
from bot.importing.service import Imports
from bot.jokes import importer
from bot.jokes.store import record
from bot.screening import listed_tier
from bot.tiers import Tier
from tests.importing.samples import (
    CAFE,
    LLAMA,
    TAILOR,
    as_csv,
    counts,
    histories,
    matrix,
    save,
    told,
    workbook,
)

OTHER_KINDS = {
    "ratings": "ann,5,1",
    "headlines": "Rapper Buys A NEW CAR For His Mom And She Looks AMAZING",
    "specials": f"{LLAMA} {TAILOR}",
}


@pytest.fixture(autouse=True)
def screen(monkeypatch):
    """The word lists, and a screen that stops only drapes, so that no refit changes a result."""
    monkeypatch.setattr(
        importer,
        "tier_of",
        lambda texts, _: [Tier.EDGY if "drapes" in t else listed_tier(t) for t in texts],
    )
    monkeypatch.setattr(importer, "load_embedder", Mock(side_effect=Refusal))


@pytest.fixture
def add(data, tmp_path):
    async def add(jokes, tier=Tier.CLEAN, **options):
        path = save(tmp_path, "jokes.json", json.dumps(jokes))
        return (await data.import_path(path, "jokes", tier, **options)).reports[0]

    return add


@pytest.fixture
def rate(data, tmp_path):
    async def rate(content):
        return (await data.import_path(save(tmp_path, "r", content), "ratings")).reports[0]

    return rate


def test_jokes_need_a_tier_and_are_told_only_within_it(tightfive, tmp_path):
    path = save(tmp_path, "ours.csv", f'text,category\n"{LLAMA}",Llamas\n')
    refused = tightfive("data", "import", path, "--kind", "jokes")
    assert refused.status == 1 and "--tier" in refused.err

    done = tightfive("data", "import", path, "--kind", "jokes", "--tier", "edgy")
    assert (done.status, done.out) == (0, f"{path}: 1 joke added\n")
    assert LLAMA not in tightfive("joke", "--category", "llamas").out
    assert LLAMA in tightfive("joke", "--category", "llamas", "--content", "edgy").out
    held = {record["name"]: record for record in tightfive("data", "status", "--json").records}
    assert (held["own"]["detail"], held["jester"]["missing"]) == ("1 edgy", True)


def test_a_file_with_nothing_usable_fails(tightfive, tmp_path):
    path = save(tmp_path, "ratings.csv", "user,joke,rating\nann,jester:5,3\n")
    ran = tightfive("data", "import", path, "--kind", "jokes", "--tier", "clean")
    assert ran.status == 1 and 'line 2: "jester:5" is no joke' in ran.err


def test_a_dry_run_says_what_it_understood_and_stores_nothing(tightfive, home, tmp_path):
    path = save(
        tmp_path, "a.csv", f'Title,Text,Author\nWho?,"{LLAMA}",Al\nWhy?,So.,Bo\nWhy?,So.,Cy\n,,Di'
    )
    ran = tightfive("data", "import", path, "--kind", "jokes", "--tier", "clean", "--dry-run")
    assert ran.out == f"{path}: 2 jokes would be added, 1 duplicate, 1 rejected\n"
    assert ran.err.splitlines() == [
        "  Read as: a table with ',' between cells",
        "  Columns: title=Title, text=Text",
        "  Ignored: Author",
        "  First:   Who?",
        f"           {LLAMA}",
        "  Last:    Why?",
        "           So.",
        "  line 5: has no text",
    ]
    assert not told(home, "own:")


@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_every_kind_can_be_tried_imported_and_removed(tightfive, tmp_path, no_refit, kind):
    def held():
        return [
            one for one in tightfive("data", "status", "--json").records if one.get("kind") == kind
        ]

    path = save(tmp_path, "Pat - Woolly.txt", OTHER_KINDS[kind])
    (tried,) = tightfive("data", "import", path, "--kind", kind, "--dry-run", "--json").records
    assert tried["added"] == 1 and tried["first"] and not held()
    (done,) = tightfive("data", "import", path, "--kind", kind, "--json").records
    assert (done["added"], done["first"]) == (1, tried["first"])
    assert tightfive("data", "remove", held()[0]["name"]).status == 0
    assert not held()


def test_headlines_are_removed_by_their_file(tightfive, tmp_path, no_refit):
    one = save(tmp_path, "one.txt", OTHER_KINDS["headlines"])
    other = save(tmp_path, "other.txt", "Actress Shows Off Her NEW HAIR At The Party")
    tightfive("data", "import", one, other, "--kind", "headlines")
    assert tightfive("data", "remove", one).out == "Removed 1 headline.\n"
    assert tightfive("data", "remove", one).status == 1
    assert tightfive("data", "remove", "headlines").out == "Removed 1 headline.\n"


def test_a_special_is_reported_with_its_id_and_removed_by_its_file(tightfive, tmp_path, no_refit):
    cue = f"WEBVTT\n\n00:00:01.000 --> 00:00:09.000\n{OTHER_KINDS['specials']}\n"
    path = save(tmp_path, "Ann Lee - Drapes (2020).vtt", cue)
    id = "own:ann-lee-drapes-2020"
    assert id in tightfive("data", "import", path, "--kind", "specials").err
    assert tightfive("data", "remove", path).out == f"Removed {id}.\n"
    assert "matches none" in tightfive("data", "remove", path).err


def test_a_long_import_says_what_it_is_doing(tightfive, tmp_path, no_refit, monkeypatch):
    monkeypatch.setattr("bot.importing.cli.PROGRESS_SECONDS", -1)
    path = save(tmp_path, "a.csv", as_csv([f"u{n}", 5, -1] for n in range(5000)))
    assert (
        f"Reading {path}, line 5000..."
        in tightfive("data", "import", path, "--kind", "ratings").err
    )


async def test_the_screen_names_what_it_stops_and_can_be_overruled(add, home):
    jokes = [LLAMA, stopped := TAILOR.replace("curtains", "drapes"), {"text": CAFE, "nsfw": True}]
    report = await add(jokes)
    assert [line[:29] for line in report.stricter] == [
        "entry 2: edgy, by the screen:",
        "entry 3: adult, by the file: ",
    ]
    for options in ({"keep_tier": True}, {}):  # and the ruling outlasts a later import
        await add(jokes, **options)
        tiers = {joke.text: joke.tier for joke in told(home, "own:").values()}
        assert tiers == {LLAMA: "clean", stopped: "clean", CAFE: "adult"}


async def test_ids_and_categories_fit_discord(add, app, home):
    jokes = [
        {"id": "Pun 1", "text": LLAMA, "tags": ["Farm Life", "X" * 99]},
        {"id": "long" * 30, "text": TAILOR},
        {"text": CAFE},
        {"text": "ha " * 700},
    ]
    report = await add(jokes)
    assert (report.added, report.problems) == (3, ("entry 4: is over 2,000 characters long",))
    own = told(home, "own:")
    assert own["own:pun-1"].subjects == ("farm life", "x" * 40)
    assert all(len(id) <= 60 and id == id.lower() for id in own)

    revision = await meta.get(app.db, "jokes")
    assert (await add(jokes[::-1])).unchanged == 3
    assert await meta.get(app.db, "jokes") == revision


async def test_an_id_survives_an_edit_but_is_not_given_to_another_joke(add, home):
    edited = LLAMA.replace("telephone", "phone")
    for text in (LLAMA, edited, TAILOR):
        report = await add([{"id": 1, "text": text}])
    assert "own:1 is another joke already" in report.problems[0]
    assert [joke.text for joke in told(home, "own:").values()] == [edited, TAILOR]


@pytest.mark.parametrize("step", [1, -1])
async def test_duplicates_share_the_stricter_tier_in_any_order(add, home, step):
    for text, tier in [(LLAMA, Tier.CLEAN), (f"{LLAMA} Honestly.", Tier.ADULT)][::step]:
        await add([text], tier)
    first, second = told(home, "own:").values()
    assert (first.tier, second.tier, second.duplicate_of) == (Tier.ADULT, Tier.ADULT, first.id)


async def test_a_tier_can_be_raised_but_not_relaxed(add, home):
    for tier in (Tier.CLEAN, Tier.EDGY, Tier.CLEAN):
        report = await add([LLAMA, {"text": CAFE, "tier": "Adult"}], tier)
    assert [joke.tier for joke in told(home, "own:").values()] == [Tier.EDGY, Tier.ADULT]
    assert "stays edgy" in report.problems[0]


async def test_a_copy_of_a_barred_joke_is_barred_before_that_is_fetched(add, home, labelled):
    await add([TAILOR])
    (joke,) = told(home, "own:").values()
    assert (joke.duplicate_of, joke.tier) == ("jester:2", Tier.NEVER)


async def test_a_near_copy_is_barred_once_that_is_fetched(add, data, home, tmp_path, labelled):
    await add([f"{TAILOR} Honestly."])
    await data.import_path(save(tmp_path, "items", f"2:\n<p>{TAILOR}</p>"))
    (joke,) = told(home, "own:").values()
    assert (joke.duplicate_of, joke.tier) == ("jester:2", Tier.NEVER)


async def test_ratings_may_name_own_jokes(add, rate, home):
    await add([{"id": "Pun", "text": LLAMA}, {"id": 5, "text": CAFE}])
    report = await rate("user,joke,rating\nann,pun,4\nann,5,1\nann,own:5,2\nann,nope,1\n")
    assert next(iter(histories(home).values())).ids == ["own:pun", "jester:5", "own:5"]
    assert report.rejected == 1 and "write own:5" in report.problems[1]


async def test_the_same_ratings_in_another_form_count_once(rate, home):
    rows = matrix(20)
    long = [(u, j, s) for u, row in enumerate(rows) for j, s in enumerate(row) if j and s != 99]
    assert (await rate(as_csv(rows))).added == len(long)
    for form in (workbook(rows[::-1]), as_csv(long[::-1]), as_csv(rows[:7])):
        assert (await rate(form)).added == 0
    assert sum(counts(home).values()) == len(long)


async def test_a_later_export_is_merged_and_another_crowd_is_not(rate, home):
    await rate("ann,5,1\nann,7,2\nbob,5,3\n")
    assert (await rate("bob,5,3\nann,5,1\nann,7,-2\ncy,8,4\n")).added == 2
    assert sorted(next(iter(histories(home).values())).ratings.scores) == [-2, 1, 3, 4]
    await rate("ann,5,9\nbob,5,9\n")
    assert sorted(counts(home).values()) == [2, 4]


@pytest.mark.sqlite
def test_a_kill_while_saving_leaves_nothing_half_done(tightfive, home, tmp_path):
    path = save(tmp_path, "ratings.csv", as_csv(rows := matrix(20)))
    killed = (
        "import os, sys, bot.cli; os.fsync = lambda _: os.kill(os.getpid(), 9);"
        "bot.cli.main(['data', 'import', sys.argv[1]])"
    )
    assert subprocess.run([sys.executable, "-c", killed, path]).returncode == -signal.SIGKILL
    assert counts(home) == {}
    assert tightfive("data", "import", path).status == 0
    assert sum(counts(home).values()) == sum(row[0] for row in rows)


async def test_plain_words_overrule_the_stated_tier(add, home):
    jokes = [f"{LLAMA} Hell.", f"{TAILOR} Blowjobs.", {"text": CAFE, "tags": "Jailbait"}]
    for options, tiers in [({}, "edgy adult never"), ({"keep_tier": True}, "clean clean never")]:
        report = await add(jokes, **options)
        assert [joke.tier for joke in told(home, "own:").values()] == tiers.split()
        assert report.stricter[-1].startswith("entry 3: never, by the screen: own:")


async def test_a_row_flagged_nsfw_is_adult(add, home):
    await add([{"text": LLAMA, "over_18": False}, {"text": CAFE, "over_18": True}])
    assert [joke.tier for joke in told(home, "own:").values()] == ["clean", "adult"]


@pytest.mark.parametrize("kind", ["jokes", "headlines"])
@pytest.mark.parametrize("name", ["ours.rtf", "ours.txt"])
async def test_markup_is_not_taken_for_lines_of_text(data, tmp_path, kind, name):
    path = save(tmp_path, name, "{\\rtf1\\ansi\n\\f0 " + LLAMA + "}")
    with pytest.raises(Refusal, match="is markup"):
        await data.import_path(path, kind, Tier.CLEAN)


async def test_imports_at_once_do_not_share_an_id(app, home, tmp_path):
    paths = [
        save(tmp_path, f"{n}.json", json.dumps({"id": 1, "text": text}))
        for n, text in enumerate([LLAMA, CAFE])
    ]
    await asyncio.gather(*(Imports(app).import_path(path, "jokes", Tier.CLEAN) for path in paths))
    assert {joke.text for joke in told(home, "own:").values()} == {LLAMA, CAFE}


def test_removing_and_importing_again_relaxes_a_tier_and_keeps_ratings(tightfive, home, tmp_path):
    path = save(tmp_path, "ours.json", json.dumps({"a": LLAMA, "b": CAFE}))
    tightfive("data", "import", path, "--kind", "jokes", "--tier", "adult")
    tightfive("rate", "own:a", "7")
    assert tightfive("data", "remove", path).out == "Removed 2 jokes.\n"
    assert not told(home, "own:")
    assert CAFE not in tightfive("joke", "-n", "999", "--content", "adult").out

    tightfive("data", "import", path, "--kind", "jokes", "--tier", "clean")
    assert [joke.tier for joke in told(home, "own:").values()] == ["clean", "clean"]
    (rating,) = tightfive("export", "--json").records[0]["ratings"]
    assert (rating["joke"], rating["rating"]) == ("own:a", 7)


async def test_a_removed_id_is_free_only_if_nobody_met_its_joke(add, app, data, home):
    await add([{"id": 1, "text": LLAMA}, {"id": 2, "text": f"{LLAMA} Honestly."}])
    await record(app.db, 0, "ann", ["own:1"], None)
    await data.remove(["own:1"], Request())
    assert told(home, "own:")["own:2"].duplicate_of is None
    await data.remove(["own:*"], Request())
    await add([{"id": 1, "text": TAILOR}, {"id": 2, "text": CAFE}])
    own = told(home, "own:")
    assert "own:1" not in own and own["own:2"].text == CAFE and len(own) == 2


async def test_only_what_was_imported_can_be_removed(rate, data, home):
    await rate("ann,5,1\n")
    (name,) = counts(home)
    with pytest.raises(Refusal, match="starter:1 matches none"):
        await data.remove([name, "starter:1"], Request())
    assert counts(home)
    await data.remove([name], Request())
    assert not counts(home)


async def test_paperwork_in_a_folder_is_skipped_with_the_way_to_import_it(data, home, tmp_path):
    (folder := tmp_path / "ours").mkdir()
    save(folder, "jokes.txt", LLAMA)
    save(folder, "CHANGELOG.md", "- Added a llama.")
    (skipped,) = (await data.import_path(folder, "jokes", Tier.CLEAN)).skipped
    assert "CHANGELOG.md" in skipped and "by itself" in skipped
    assert [joke.text for joke in told(home, "own:").values()] == [LLAMA]


def test_stars_are_refused_until_their_scale_is_given(tightfive, home, tmp_path):
    stars = save(tmp_path, "stars.csv", as_csv([f"u{n}", 5, n % 5 + 1] for n in range(20)))
    command = ("data", "import", stars, "--kind", "ratings")
    assert "--scale 1:5" in tightfive(*command).err and not histories(home)
    assert "--scale takes" in tightfive(*command, "--scale", "5:1").err
    assert tightfive(*command, "--scale", "1:5").status == 0
    (history,) = histories(home).values()
    assert set(history.ratings.scores) == {-10, -5, 0, 5, 10}
