"""The publishers' files."""

import json
import shutil

import pytest
import xlwt

from bot.db import meta
from bot.errors import Refusal
from bot.importing.report import Request
from bot.jokes import collections
from bot.jokes.catalogue import load_catalogue
from bot.tiers import Tier
from models.jokes.duplicates import find_duplicates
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
    zipped,
)

pytestmark = pytest.mark.once

ITEMS = f"5:\n<p>\n{CAFE.replace(chr(10), '<br />')}\n</p>\n"
DATASET_2 = {"jester_items.dat": ITEMS, "jester_ratings.dat": "1\t\t5\t\t0.219\n1\t\t7\t\t-9.281\n"}


def test_every_label_has_a_digest(home):
    ids = {id for ids in collections._ids_by_digest().values() for id in ids}
    assert ids == {id for id in load_catalogue(home.database) if not id.startswith("starter:")}


@pytest.mark.parametrize("step", [1, -1])
async def test_the_best_copy_of_a_text_is_kept_in_any_order(data, home, tmp_path, labelled, step):
    flat = workbook([[CAFE.replace("\n", " ")]])
    for path in [save(tmp_path, "a", flat), save(tmp_path, "b", ITEMS)][::step]:
        await data.import_path(path)
    assert told(home, "jester:")["jester:5"].text == CAFE


async def test_a_label_follows_the_words_and_not_the_position(data, home, tmp_path, labelled):
    edited = [{"setup": LLAMA, "punchline": "And then something vile."}, {"joke": LLAMA.upper()}]
    (report,) = (
        await data.import_path(save(tmp_path, "index.json", json.dumps(edited[::-1])))
    ).reports
    assert {id: joke.text for id, joke in told(home, "official:").items()} == {
        "official:2": LLAMA.upper()
    }
    assert (report.rejected, report.problems[0][:10]) == (0, "1 left out")


async def test_another_text_under_a_jester_id_is_not_stored(data, home, tmp_path):
    with pytest.raises(Refusal, match="not a source"):
        await data.import_path(save(tmp_path, "jester_items.dat", ITEMS))
    await data.import_path(tmp_path / "jester_items.dat", "jokes", Tier.ADULT)
    assert [(j.text, j.tier) for j in told(home, "own:").values()] == [(CAFE, Tier.ADULT)]


async def test_dataset_3_replaces_dataset_2(data, home, tmp_path, labelled):
    second = save(tmp_path, "second", zipped(DATASET_2))
    await data.import_path(second)
    assert counts(home) == {"jester-2": 2}
    assert list(told(home, "jester:")) == ["jester:5"]

    sheet = (book := xlwt.Workbook()).add_sheet("Sheet1")
    for row in range(54_905):  # blanks are unrated, and keep the file quick to write
        sheet.write(row, 0, 1)
        sheet.write(row, 150 - row % 140, row % 21 - 10)
    book.save(xls := tmp_path / "third.xls")
    third = zipped({"FINAL jester 2006-15.xls": xls.read_bytes(), "__MACOSX/._FINAL": "x"})
    await data.import_path(save(tmp_path, "third", third))
    await data.import_path(second)
    assert counts(home) == {"jester-3": 54_905}
    history = histories(home)["jester-3"]
    assert (history.ids[history.ratings.jokes[1]], history.ratings.scores[1]) == ("jester:149", -9)


async def test_a_sample_of_a_data_set_gives_way_to_the_whole(data, home, tmp_path):
    sample = matrix(5)
    whole = sample + [[1, 2.5]] * (7699 - len(sample))
    part = save(tmp_path, "sample.csv", as_csv(sample))
    for path in (part, save(tmp_path, "whole.xlsx", workbook(whole)), part):
        await data.import_path(path)
    assert counts(home) == {"jester-4": sum(row[0] for row in whole)}


async def test_unknown_files_are_skipped_in_a_folder_and_refused_alone(
    data, home, tmp_path, labelled
):
    folder = tmp_path / "in"
    save(folder, "deep/renamed.bin", ITEMS)
    save(folder, "cut.zip", zipped(DATASET_2)[:-30])
    notes = save(folder, "notes.txt", TAILOR[:30])
    outcome = await data.import_path(folder)
    assert [report.added for report in outcome.reports] == [1]
    assert "cut.zip is damaged" in outcome.skipped[0]
    assert "notes.txt is not a source" in outcome.skipped[1]
    with pytest.raises(Refusal, match="--kind"):
        await data.import_path(notes)


async def test_the_real_files_load_and_a_second_import_changes_nothing(
    data, app, home, shared_data, tmp_path
):
    slow = shutil.ignore_patterns("headlines.txt", "jester_dataset_1_1.zip")
    folder = shutil.copytree(shared_data / "import", tmp_path / "import", ignore=slow)
    outcome = await data.import_path(folder)
    assert not outcome.skipped and not any(report.rejected for report in outcome.reports)
    assert counts(home) == {"jester-1-3": 616_912, "jester-2": 385_416}
    assert [len(told(home, name)) for name in ("jester", "jokeapi", "official")] == [158, 238, 451]
    for joke in told(home, "jester").values():
        assert not any(litter in joke.text for litter in ("<", "&#", "&quot", "  ", " \n", "\r"))

    jokes = told(home, ("jester", "jokeapi", "official"))
    found = find_duplicates({id: joke.text for id, joke in jokes.items()}, {})
    pairs = [(jokes[id], jokes[twins[0]]) for id, twins in found if twins]
    assert len(pairs) >= 46 and all(
        (a.duplicate_of or a.id) == (b.duplicate_of or b.id) for a, b in pairs
    )

    (folder / "jester_dataset_1_3.zip").unlink()  # the slowest to read
    revision = await meta.get(app.db, "jokes")
    assert not any(report.added for report in (await data.import_path(folder)).reports)
    assert await meta.get(app.db, "jokes") == revision


async def test_dataset_4_keeps_its_good_ratings(data, home, shared_data):
    path = shared_data / "eval" / "jester_dataset_4_ratings.xlsx"
    (report,) = (await data.import_path(path, "ratings")).reports
    assert (counts(home), report.rejected) == ({"jester-4": 105_948}, 541)
    assert report.problems[0].startswith("row 7, jester:103")


async def test_a_collection_can_be_removed_and_brought_back(
    data, home, tmp_path, labelled, no_refit
):
    await data.import_path(items := save(tmp_path, "items", ITEMS))
    assert (await data.remove(["jester"], Request())).jokes == ["jester:5"]
    assert not told(home, "jester:")
    await data.import_path(items)
    assert told(home, "jester:")["jester:5"].text == CAFE
