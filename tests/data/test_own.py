"""An operator's own jokes and ratings."""

import json
import signal
import subprocess
import sys
from unittest.mock import AsyncMock

import pytest

from bot.content.joke.history import History, history_files
from bot.services.headline import Headlines
from bot.services.special import Specials
from bot.store import meta
from bot.tiers import Tier
from tests.data.samples import CAFE, LLAMA, TAILOR, as_csv, counts, matrix, save, told, workbook


@pytest.fixture
def add(data, tmp_path):
    async def add(jokes, tier=Tier.CLEAN):
        path = save(tmp_path, "jokes.json", json.dumps(jokes))
        return (await data.import_path(path, "jokes", tier)).reports[0]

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
    assert (held["own"]["detail"], held["jester-3"]["missing"]) == ("1 edgy", True)


def test_a_file_with_nothing_usable_fails(tightfive, tmp_path):
    path = save(tmp_path, "ratings.csv", "user,joke,rating\nann,jester:5,3\n")
    ran = tightfive("data", "import", path, "--kind", "jokes", "--tier", "clean")
    assert ran.status == 1 and 'line 2: "jester:5" is only a number or an id' in ran.err


@pytest.mark.parametrize(
    ("kind", "service", "method", "name", "content"),
    [
        ("headlines", Headlines, "import_corpus", "a.xlsx", workbook([["Headline"], [LLAMA]])),
        ("specials", Specials, "import_file", "a.txt", LLAMA.encode("utf-16")),
    ],
    ids=["headlines", "specials"],
)
async def test_other_kinds_reach_their_services_as_text(
    data, tmp_path, monkeypatch, kind, service, method, name, content
):
    monkeypatch.setattr(service, method, taking := AsyncMock())
    await data.import_path(path := save(tmp_path, name, content), kind)
    taking.assert_awaited_once_with(str(path), LLAMA)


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
    assert own["own:pun-1"].categories == ("farm life", "x" * 40)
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
async def test_twins_share_the_stricter_tier_in_any_order(add, home, step):
    for text, tier in [(LLAMA, Tier.CLEAN), (f"{LLAMA} Honestly.", Tier.ADULT)][::step]:
        await add([text], tier)
    first, second = told(home, "own:").values()
    assert (first.tier, second.tier, second.twin) == (Tier.ADULT, Tier.ADULT, first.id)


async def test_a_tier_can_be_raised_but_not_relaxed(add, home):
    for tier in (Tier.CLEAN, Tier.EDGY, Tier.CLEAN):
        report = await add([LLAMA, {"text": CAFE, "tier": "Adult"}], tier)
    assert [joke.tier for joke in told(home, "own:").values()] == [Tier.EDGY, Tier.ADULT]
    assert "stays edgy" in report.problems[0]


async def test_a_copy_of_a_barred_joke_is_barred_before_that_is_fetched(add, home, labelled):
    await add([TAILOR])
    (joke,) = told(home, "own:").values()
    assert (joke.twin, joke.tier) == ("jester:2", Tier.NEVER)


async def test_a_near_copy_is_barred_once_that_is_fetched(add, data, home, tmp_path, labelled):
    await add([f"{TAILOR} Honestly."])
    await data.import_path(save(tmp_path, "items", f"2:\n<p>{TAILOR}</p>"))
    (joke,) = told(home, "own:").values()
    assert (joke.twin, joke.tier) == ("jester:2", Tier.NEVER)


async def test_ratings_may_name_own_jokes(add, rate, home):
    await add([{"id": "Pun", "text": LLAMA}, {"id": 5, "text": CAFE}])
    report = await rate("user,joke,rating\nann,pun,4\nann,5,1\nann,own:5,2\nann,nope,1\n")
    assert History.load(*history_files(home)).ids == ["own:pun", "jester:5", "own:5"]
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
    assert sorted(History.load(*history_files(home)).ratings.scores) == [-2, 1, 3, 4]
    await rate("ann,5,9\nbob,5,9\n")
    assert sorted(counts(home).values()) == [2, 4]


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
