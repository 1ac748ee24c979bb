"""Small files in the shapes of real ones, each through the command line."""

import pytest

from bot.importing.files import File
from bot.importing.report import Imported
from bot.specials.reader import read_specials
from tests.importing.samples import histories, told

pytestmark = pytest.mark.once

UMBRELLA = "My umbrella only works from home now."
LIFT = "I asked the lift for advice and it let me down gently."
LIBRARY = "The library banned my soup for being too loud."
DOORMAT = "Our doormat has asked for a welcome of its own."
OVEN = "Why was the oven promoted?\nIt kept rising to the occasion."
FOUR = [UMBRELLA, LIFT, LIBRARY, DOORMAT]
JOKES = {
    "separator.csv": [UMBRELLA, LIFT, LIBRARY],
    "title-text.csv": [
        "Why did the stapler leave the meeting?\nIt could not hold things together.",
        "I hired a snail as my courier\nThe reviews are still on their way.",
        "What does a tired tent say?\nI am about to collapse.",
    ],
    "title-only.csv": ["I named my alarm clock Tomorrow so that I can put it off.", OVEN],
    "removed.csv": [OVEN],
    "numbered.tsv": FOUR,
    "html.csv": [
        "Why did the rug blush?\nEveryone kept looking down on it.",
        "My toaster has a very warm personality.",
    ],
    "markdown.md": ["Q: Why did the cursor stay home?\nA: It had no point to make."],
    "underline.txt": FOUR,
    "smart-dashes.txt": FOUR,
    "rule-in-fortune.txt": [
        "Notice to all staff\n-------------------\nThe meeting about meetings is postponed.",
        UMBRELLA,
    ],
    "fortune-folder": [LIBRARY, DOORMAT, UMBRELLA, LIFT],
}


@pytest.fixture
def cases(shared_data):
    return shared_data / "cases"


@pytest.fixture
def take(cases, tightfive, no_refit):
    def take(name, kind="jokes", *options):
        tier = ("--tier", "clean", "--keep-tier") if kind == "jokes" and not options else ()
        return tightfive("data", "import", cases / name, "--kind", kind, *tier, *options)

    return take


def ratings(home):
    (history,) = histories(home).values()
    columns = (history.ratings.users, history.ratings.jokes, history.ratings.scores)
    return [
        (user, history.ids[joke], pytest.approx(score))
        for user, joke, score in zip(*columns, strict=True)
    ]


@pytest.mark.parametrize("name", JOKES)
def test_jokes_are_stored_as_they_would_be_told(take, home, name):
    assert take(name).status == 0
    assert [joke.text for joke in told(home, "own:").values()] == JOKES[name]


def test_bars_divide_categories_and_not_cells(take, home):
    take("separator.csv")
    assert told(home, "own:")["own:2"].subjects == ("work", "buildings")


def test_an_accent_does_not_split_a_category(take, home):
    take("accent-category.csv")
    assert {joke.subjects for joke in told(home, "own:").values()} == {("café",)}


def test_a_nested_flag_is_honoured(take, home):
    assert "entry 1: adult, by the file" in take("nested-flags.json").err
    assert [joke.tier for joke in told(home, "own:").values()] == ["adult", "clean"]


def test_a_duplicate_that_takes_a_stricter_tier_is_reported(take):
    take("twin-tier-first.txt", "jokes", "--tier", "edgy", "--keep-tier")
    ran = take("twin-tier.txt")
    assert "1 joke added, 1 duplicate, 1 given a stricter tier" in ran.out
    assert "line 1: edgy, as a duplicate of own:" in ran.err


def test_a_matrix_follows_its_headings(take, home):
    take("matrix-headings.csv", "ratings")
    first = [(joke, score) for user, joke, score in ratings(home) if user == 0]
    ids = [f"jester:{n}" for n in (5, 7, 8, 13, 15, 16)]
    assert first == list(zip(ids, [1.5, -2, 3, -4, 5, -6], strict=True))


def test_ids_from_zero_are_refused_until_that_is_confirmed(take, home):
    refused = take("zero-based.csv", "ratings")
    assert refused.status == 1 and "--first-id 0" in refused.err and not histories(home)
    take("zero-based.csv", "ratings", "--first-id", "0")
    assert ratings(home)[:3] == [(0, "jester:1", 4.5), (0, "jester:2", -3), (0, "jester:50", 9)]


def test_a_matrix_of_zeros_is_refused_until_they_are_explained(take, home):
    refused = take("zero-unrated.csv", "ratings")
    assert refused.status == 1 and "--unrated 0" in refused.err and not histories(home)
    assert "300 ratings" in take("zero-unrated.csv", "ratings", "--unrated", 99, "--dry-run").out
    take("zero-unrated.csv", "ratings", "--unrated", 0)
    assert [joke for _, joke, _ in ratings(home)] == [f"jester:{n}" for n in (5, 7, 5, 50, 27)]


def test_j5_is_jester_5(take, home):
    take("j-ids.csv", "ratings")
    assert ratings(home) == [(0, "jester:5", 4.5), (0, "jester:50", -2), (1, "jester:5", 8)]


@pytest.mark.parametrize(
    ("name", "count"), [("separator-headlines.csv", 4), ("headline-title.csv", 2)]
)
def test_headlines_come_from_their_column(take, name, count):
    (report,) = take(name, "headlines", "--dry-run", "--json").records
    assert report["added"] + report["unchanged"] + report["rejected"] == count
    assert report["first"] == "Rapper Buys A NEW CAR For His Mom And She Looks AMAZING"


def special(path):
    ((_, fields),) = read_specials(File.read(path), Imported("", "specials"))
    return fields


def test_rolling_captions_give_each_line_once(cases):
    assert special(cases / "youtube-rolling.vtt")["text"] == (
        "good evening it is so nice to be here with all of you in this lovely barn"
        " I moved into a flat with a very small kitchen and now I have to step outside"
    )


def test_doubled_carriage_returns_lose_no_line(cases):
    (intact,) = (cases / "subtitle-name").iterdir()
    assert b"\r\r\n" in (cases / "srt-blank-lines.srt").read_bytes()
    said = special(cases / "srt-blank-lines.srt")["text"]
    assert said == special(intact)["text"] and said.endswith("a walrus, and he is winning.")


def test_a_release_name_gives_a_title_and_a_year(take):
    ran = take("subtitle-name", "specials")
    assert "1 special added" in ran.out and ": Pat Example Small Kitchen (2021), " in ran.err
