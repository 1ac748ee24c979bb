import subprocess
import sys

import pytest


@pytest.mark.once
def test_a_seed_gives_the_same_headlines_in_any_process_and_needs_no_nltk(tightfive):
    arguments = ["headline", "-n", "20", "--seed", "7"]
    here = tightfive(*arguments).out
    there = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "bot", *arguments],
        capture_output=True,
        text=True,
    )
    assert there.stdout == here != tightfive("headline", "-n", 20, "--seed", 8).out
    assert len(set(here.splitlines())) == 20
    assert " nltk" not in there.stderr


def test_about_and_starring(tightfive):
    ran = tightfive("headline", "-n", 5, "--about", "pizza", "--starring", "lil escrow", "--json")
    assert len(ran.records) == 5
    assert all("pizza" in r["text"].lower() and "Lil Escrow" in r["text"] for r in ran.records)


def test_an_unknown_subject_is_said_and_an_unknown_star_refused(tightfive):
    ran = tightfive("headline", "--about", "quarks", "--json")
    assert (ran.status, len(ran.records)) == (0, 1)
    assert "no gossip about that" in ran.err
    ran = tightfive("headline", "--starring", "Drake")
    assert (ran.status, ran.out) == (1, "")
    assert "one of the cast" in ran.err


def test_other_orders(tightfive, short_starter):
    assert len(tightfive("headline", "-n", 5, "--order", 2, "--json").records) == 5
    assert tightfive("headline", "--order", 5).status == 2


def test_stats(tightfive):
    (stats,) = tightfive("headline", "--stats", "--json").records
    assert sum(count for _, count in stats["lengths"]) == stats["lines"] > 1000
    assert stats["asides"][0][0] == "Pics Inside"
    assert stats["words"][0][0] == "NAME"
    assert stats["bigrams without stop words"][0][0] == "gets caught"
