import csv
import io

import pytest

from bot.db.files import files_of
from bot.jokes.catalogue import load_catalogue
from bot.ratings.store import all_ratings
from models.jokes.recommender import Recommender
from tests.importing.samples import save
from tests.stored import saved_model


def predict(tightfive, tmp_path, content):
    ran = tightfive("predict", save(tmp_path, "given.csv", content))
    return ran, list(csv.DictReader(io.StringIO(ran.out)))


def test_every_joke_is_predicted_for_every_user_and_nothing_is_stored(tightfive, home, tmp_path):
    given = "user,joke,rating\nfan,2,9\ncritic,jester:133,-9\nfan,starter:1,8\n"
    ran, rows = predict(tightfive, tmp_path, given)
    assert ran.status == 0 and len(rows) == 2 * len(load_catalogue(home.database))
    model = Recommender.load(io.BytesIO(files_of(home).read(saved_model(home, "joke"))))
    expected = dict(zip(model.ids, model.predict({"jester:2": 9, "starter:1": 8}), strict=True))
    printed = {row["joke"]: float(row["predicted"]) for row in rows if row["user"] == "fan"}
    assert printed == pytest.approx(expected, abs=0.001)
    assert {f"jester:{n}" for n in range(1, 159)} <= printed.keys()
    assert list(all_ratings(home.database)) == []


def test_names_stay_text(tightfive, tmp_path):
    given = 'user,joke,rating\n=1+1,5,1\n"Doe, ""J""",5,1\n007,5,1\n-3,5,1\nZoë,5,1\n'
    _, rows = predict(tightfive, tmp_path, given)
    assert {row["user"] for row in rows} == {"'=1+1", 'Doe, "J"', "007", "-3", "Zoë"}


@pytest.mark.parametrize("row", ["ann,5,eleven", "ann,5,10.5", "ann,jester:999,1", "ann,5"])
def test_a_bad_row_is_an_error_that_names_its_line(tightfive, tmp_path, row):
    ran, _ = predict(tightfive, tmp_path, f"user,joke,rating\nann,7,1\n\n{row}\n")
    assert (ran.status, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert "given.csv, line 4: " in ran.err
