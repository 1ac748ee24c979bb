import subprocess
import sys

import pytest

from tests.tastes.audience import jokes_of, opinions


def rate(tightfive, ratings, user="me"):
    for joke, score in ratings.items():
        assert tightfive("rate", joke, score, "--user", user).status == 0


def test_under_ten_ratings_it_says_how_many_more(tightfive, home):
    rate(tightfive, opinions(home, "animals", "work", each=2))
    assert "6 more" in tightfive("taste").out
    (record,) = tightfive("taste", "--json").records
    assert (record["tastes"], record["needed"]) == ([], 6)


@pytest.mark.once
def test_the_starter_jokes_alone_give_a_profile_and_numpy_alone_reads_it(tightfive, home):
    rate(tightfive, opinions(home, "pun", "programming"))
    (record,) = tightfive("taste", "--json").records
    shares = [taste["share"] for taste in record["tastes"]]
    assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1, abs=1e-4)
    assert (record["title"], record["loves"]) == ("Pun Connoisseur", ["puns"])
    assert (record["tastes"][0]["name"], record["dislikes"]) == ("puns", ["programming"])
    assert record["next"][0]["why"] == "because you like puns"

    command = [sys.executable, "-X", "importtime", "-m", "bot", "taste"]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "Cannot stand: programming" in ran.stdout
    assert not any(f" {name}\n" in ran.stderr for name in ("scipy", "sklearn", "PIL"))


def test_jokes_for_one_taste(tightfive, home):
    told = tightfive("joke", "--taste", " Lawyers", "-n", 50, "--json")
    assert sorted(record["id"] for record in told.records) == sorted(jokes_of(home, "lawyers"))
    refused = tightfive("joke", "--taste", "bawdy humour")
    assert refused.status == 1 and "animals" in refused.err and "bawdy" not in refused.err


@pytest.mark.once
def test_on_real_jokes_and_ratings(shared_data, tightfive, home):
    names = ("jester_items.dat", "jester_dataset_1_1.zip", "index.json", "jokes-en.json")
    assert not tightfive("data", "import", *(shared_data / "import" / n for n in names)).status
    rate(tightfive, opinions(home, "engineers", "pun"), "eng")
    rate(tightfive, opinions(home, "bawdy-humour", "work"), "rude")

    def first(*arguments):
        return tightfive("taste", "--json", "--user", *arguments).records[0]["tastes"][0]["name"]

    assert first("eng") == "engineers"
    assert first("rude", "--content", "adult") == "bawdy humour"
    assert first("rude") == "other kinds"
