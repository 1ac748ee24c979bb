"""Layouts that are read, and ambiguous ones that are refused until an option chooses."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import Refusal
from bot.headlines.reader import read_headlines
from bot.importing.report import Imported, Request
from bot.jokes.reader import read_jokes
from bot.specials.reader import read_specials
from tests.importing.samples import LLAMA, TAILOR, as_csv, entries, file, matrix, ratings, texts

WHO, WHY = "Who hid my hat?\nThe cat did it.", "Why is it late?\nThe snail took it."
BOTH = [WHO, WHY]
HALVES = [joke.split("\n") for joke in BOTH]
ONE_LINERS = [
    f"My {thing} only works from home these days."
    for thing in ["cat", "dog", "hat", "van", "pen", "mop"]
]
TWO_LINER = "A man tried to sell me a ladder today.\nWe took it one step at a time."
DETAILS = "<details><summary>{}</summary>\n\n{}\n\n</details>\n\n"
AS_SETUP = {"columns": {"setup": "1", "punchline": "2"}}


def table(header, separator=","):
    return header + "".join(separator.join(halves) + "\n" for halves in HALVES)


READ = [
    ("a.txt", "1. Who?\n   Me.\n2) Two.\n\n3. Three.", ["Who?\nMe.", "Two.", "Three."]),
    ("a.txt", "Cat jokes\n\n1. Who?\n\nMe.\n\nDog jokes\n\n1. Two.", ["Who?\n\nMe.", "Two."]),
    (
        "a.md",
        "Setup: Who?\nPunchline: Me.\n\n---\nSetup: Why?\nPunchline: So.",
        ["Who?\nMe.", "Why?\nSo."],
    ),
    ("a.csv", f'joke\n"[<li>{LLAMA}</li>, <li>Two.</li>]"\nOne.', ["One."]),
    ("a.md", "# Ours\n\nAdd your joke below\n\n - One.\n - [x] Two.", ["One.", "Two."]),
    ("a.md", "* Who?\n  * Me.\n* Why?\n  * So.", ["Who?\nMe.", "Why?\nSo."]),
    ("a.md", "# Puns\n\n> One.\n\n> Two.\n\n*Added by Al*\n\n[Home](a.md)", ["One.", "Two."]),
    ("a.md", f"# Ours\n## {LLAMA}\nOne.\n## {WHY}", [f"{LLAMA}\nOne.", WHY]),
    ("a.md", "# Ours\n" + "".join(map(DETAILS.format, *zip(*HALVES, strict=True))), BOTH),
    ("a.txt", "2024-01-02 10:00 - One.\n2024-01-03 10:00 - Two.", ["One.", "Two."]),
    ("a.txt", "\n".join(joke.replace("\n", "\\n") for joke in BOTH), BOTH),
    ("a.txt", 'Say puts("Hi!\\n") twice.', ['Say puts("Hi!\\n") twice.']),
    ("a.txt", "\n\n".join([*BOTH, *BOTH, TWO_LINER]), [*BOTH, *BOTH, TWO_LINER]),
    ("a.csv", "Our best jokes\nOne.\nTwo.", ["One.", "Two."]),
    ("a.md", "- One.\n-\xa0Two.\n\x1b[32m- Three.\x1b[0m", ["One.", "Two.", "Three."]),
    ("a.txt", "• One.\n• Two.", ["One.", "Two."]),
    ("a.txt", "Q: Who?\nA: Me.\nTwo.", ["Q: Who?\nA: Me.", "Two."]),
    ("a.txt", "Q: Who?\n\nA: Me.\n\nTwo.", ["Q: Who?\n\nA: Me.", "Two."]),
    ("a.txt", "- Who?\n- Me.\n\n- Why?\n- So.", ["- Who?\n- Me.", "- Why?\n- So."]),
    ("a.txt", "Rules:\n1. Eat.\n2. Nap.\n\nTwo.", ["Rules:\n1. Eat.\n2. Nap.", "Two."]),
    ("a.txt", f"{WHO}\n* * *\n{WHY}", BOTH),
    ("a.txt", f"=====\nOur puns\n=====\n{LLAMA}\n{TAILOR}", [LLAMA, TAILOR]),
    ("a.txt", "I <3 it when 1 < 2 &amp; x > y.", ["I <3 it when 1 < 2 & x > y."]),
    ("a.md", "# Ours\n\n- One.\n- _Two_.\n\n## More\n- `Three`.", ["One.", "Two.", "Three."]),
    ("a.md", f"# Ours\n{WHO}\n\n---\n{WHY}", BOTH),
    (
        "a.md",
        f"---\ntitle: x\n---\n# Ours\nA list of gems.\n\n{WHO}\n\n{WHY}\n## Licence\nFree.",
        BOTH,
    ),
    ("a.md", f"# Ours\n## {WHO}\n## {WHY}", BOTH),
    ("a.md", table("Question | Answer\n--- | ---\n", " | "), BOTH),
    ("a.txt", "1.\nWho?\nMe.\n*\n\n2.\nTwo.\n*\n", ["Who?\nMe.", "Two."]),
    ("a.txt", "- One.\n%\n- Two.", ["One.", "Two."]),
    ("a.txt", "Joke 1: One.\n\nJoke #2\nTwo.", ["One.", "Two."]),
    (
        "a.txt",
        'One.\n"Say ""two"", please."\n"Three, too."',
        ["One.", 'Say "two", please.', "Three, too."],
    ),
    ("a.txt", '"One, sir."\nTwo.\n"Three, too."', ["One, sir.", "Two.", "Three, too."]),
    ("a.txt", '"Who, me?"\n"Yes, you."\n\nTwo.', ['"Who, me?"\n"Yes, you."', "Two."]),
    ("a.md", "Rock \\&amp; roll &amp; so on.", ["Rock &amp; roll & so on."]),
    ("a.json", '["<p>Type &amp;amp; here.</p>"]', ["Type &amp; here."]),
    ("a.csv", "title,selftext\nWho hid...,Who hid it? Me.", ["Who hid it? Me."]),
    ("a.csv", table("joke,punchline\n"), BOTH),
    ("a.csv", "setup,punchline\nHow many?,None", ["How many?\nNone"]),
    ("a.csv", f"joke,notes\n{HALVES[0][1]},This is what it means.", [HALVES[0][1]]),
    ("a.csv", ',0\n0,One.\n1,"Two, too."', ["One.", "Two, too."]),
    ("a.csv", "```csv\njoke\nOne.\n```", ["One."]),
    ("a.jsonl", '// exported\n{"text": "One."}', ["One."]),
    ("a.json", json.dumps({"kind": "list", "data": {"items": [{"data": {"text": WHO}}]}}), [WHO]),
    ("a.json", json.dumps([{"category": "cats", "jokes": BOTH}]), BOTH),
    ("a.json", json.dumps({"title": "Ours", "tags": ["a b"], "jokes": BOTH}), BOTH),
    (
        "a.json",
        json.dumps({k: {"q": q, "a": a} for k, (q, a) in zip("xy", HALVES, strict=True)}),
        BOTH,
    ),
    (
        "a.json",
        json.dumps(dict(zip(["setup", "punchline"], zip(*HALVES, strict=True), strict=True))),
        BOTH,
    ),
]


@pytest.mark.parametrize(("name", "content", "jokes"), READ)
def test_a_layout_is_read(name, content, jokes):
    assert texts(content, name) == jokes


CHOSEN = [
    ("a.csv", table(""), AS_SETUP, BOTH),
    ("a.txt", table("", "<>"), AS_SETUP, BOTH),
    ("a.txt", table("", "%"), AS_SETUP, BOTH),
    ("a.csv", table("", ", "), AS_SETUP, BOTH),
    ("a.csv", "text,text2\nOne.,And then came two.", AS_SETUP, ["One.\nAnd then came two."]),
    ("a.csv", "name,punchline\nBoo,Do not cry.", AS_SETUP, ["Boo\nDo not cry."]),
    ("a.csv", "id,punchline\n1,One.", {"columns": {"text": "2"}}, ["One."]),
    ("a.csv", "joke,ans\nWho hid it?,Me", AS_SETUP, ["Who hid it?\nMe"]),
    (
        "a.csv",
        f"title,reveal,text\nHat,{ONE_LINERS[0]},",
        AS_SETUP,
        [f"Hat\n{ONE_LINERS[0]}"],
    ),
    (
        "a.md",
        f"## Monday\n\n{ONE_LINERS[0]}\n\n{ONE_LINERS[1]}\n",
        {"divider": "heading"},
        [f"Monday\n{ONE_LINERS[0]}\n{ONE_LINERS[1]}"],
    ),
    (
        "a.txt",
        "\n\n".join(["\n".join(ONE_LINERS[:2]), *ONE_LINERS[2:]]),
        {"divider": "line"},
        ONE_LINERS,
    ),
    (
        "a.txt",
        "\n\n\n".join([*ONE_LINERS[:4], "\n\n".join(ONE_LINERS[4:])]),
        {"divider": "double-blank"},
        [*ONE_LINERS[:4], "\n\n".join(ONE_LINERS[4:])],
    ),
    ("a.txt", table("", " | "), AS_SETUP, BOTH),
    ("a.json", json.dumps(HALVES), AS_SETUP, BOTH),
    ("a.csv", table("joke,reply\n"), {"columns": {"setup": "joke", "punchline": "Reply"}}, BOTH),
    ("a.csv", table("lead,punchline\n"), {"columns": {"setup": "lead", "punchline": "2"}}, BOTH),
    ("a.json", json.dumps(dict(HALVES)), {"columns": {"setup": "key", "punchline": "text"}}, BOTH),
    ("a.txt", f"{WHO}\n{WHY}", {"divider": "pair"}, BOTH),
    (
        "a.txt",
        f"{WHO}\n\n\n{WHY}".replace("?\n", "?\n\n"),
        {"divider": "double-blank"},
        [j.replace("\n", "\n\n") for j in BOTH],
    ),
    ("a.txt", "\n".join([*ONE_LINERS[:3], "", *ONE_LINERS[3:]]), {"divider": "line"}, ONE_LINERS),
    ("a.txt", "\n\n".join([*BOTH, *BOTH, "---", *BOTH]), {"divider": "blank"}, BOTH * 3),
    (
        "a.md",
        f"## Hat\n{LLAMA}\n\n{TAILOR}\n## Cat\nOne.",
        {"divider": "heading"},
        [f"Hat\n{LLAMA}\n{TAILOR}", "Cat\nOne."],
    ),
    (
        "a.tsv",
        f"D1\t{LLAMA}\tpun\tNo\nD2\t{TAILOR}\tstory\tYes",
        {"columns": {"text": "2"}},
        [LLAMA, TAILOR],
    ),
    (
        "a.tsv",
        f"D1\tTwo.\tpun\tNo\nD2\t{TAILOR}\tstory\tYes",
        {"columns": {"text": "2"}},
        ["Two.", TAILOR],
    ),
    (
        "a.csv",
        "joke,,by\n" + f"{ONE_LINERS[0]},{ONE_LINERS[1]},Al",
        {"columns": {"text": "joke"}},
        ONE_LINERS[:1],
    ),
    (
        "a.csv",
        f"id,Joke,May we put your name in the credits?\n1,{ONE_LINERS[0]},Yes",
        {"columns": {"text": "joke"}},
        ONE_LINERS[:1],
    ),
]


@pytest.mark.parametrize(("name", "content", "options", "jokes"), CHOSEN)
def test_an_ambiguous_layout_is_refused_until_an_option_chooses(name, content, options, jokes):
    with pytest.raises(Refusal, match=f"--{next(iter(options))} {options.get('divider', '')}"):
        texts(content, name)
    assert texts(content, name, **options) == jokes


def test_any_line_can_be_the_divider():
    assert texts(f"{WHO}\n<|end|>\n{WHY}", "a.txt", divider="<|end|>") == BOTH


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"divider": "nope"}, 'no line "nope"'),
        ({"columns": {"text": "nope"}}, 'no column headed "nope"'),
        ({"columns": {"nope": "1"}}, "not nope"),
    ],
)
def test_an_option_that_does_not_fit_is_refused(options, cause):
    with pytest.raises(Refusal, match=cause):
        texts(table("setup,punchline\n"), "a.csv", **options)


@pytest.mark.parametrize(
    ("document", "tier"),
    [
        ({"text": WHO, "meta": {"is_NSFW": "x"}}, "adult"),
        ({"text": WHO, "categories": ["dev", "explicit"]}, "adult"),
        ({"text": f"[NSFW] {WHO}"}, "adult"),
        ({"nsfw": True, "jokes": [WHO]}, "adult"),
        ({"nsfw": [WHO], "clean": []}, "adult"),
        ({"text": WHO, "content_rating": "R"}, "adult"),
        ({"text": WHO, "safe": False}, "edgy"),
        ({"text": WHO, "flags": {"racist": True, "nsfw": False}}, "never"),
        ({"text": WHO, "flags": {"nsfw": False}, "safe": True, "over_18": None}, "clean"),
    ],
)
def test_a_flag_counts_wherever_it_sits(document, tier):
    assert [entry.tier for entry in entries(json.dumps(document), "a.json")] == [tier]


def by_joke(found):
    history = found.history
    columns = (history.ratings.users, history.ratings.jokes, history.ratings.scores)
    return {(user, history.ids[joke]): score for user, joke, score in zip(*columns, strict=True)}


@given(
    st.permutations(range(1, 101)),
    st.sampled_from(["{}", "J{}", "joke_{}", "jester:{}"]),
    st.sampled_from(["count", "user", ""]),
)
def test_a_matrix_reads_the_same_with_its_columns_in_any_order(order, heading, corner):
    rows = matrix(3)
    header = [corner, *map(heading.format, order)]
    shuffled = [[row[0], *(row[n] for n in order)] for row in rows]
    assert by_joke(ratings(as_csv([header, *shuffled]))) == by_joke(ratings(as_csv(rows)))


@pytest.mark.parametrize("header", [range(101), range(1, 102)])
def test_headings_that_only_number_jesters_columns_name_no_joke(header):
    rows = matrix(3)
    assert by_joke(ratings(as_csv([header, *rows]))) == by_joke(ratings(as_csv(rows)))


UNCOUNTED = [row[1:] for row in matrix(3)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([range(100), *UNCOUNTED], "--first-id"),
        (UNCOUNTED, "headed by its id"),
        ([["jokeId", *range(1, 101)], *matrix(3)], "headed by its id"),
        ([["When", *(f"D{n}" for n in range(100))], *matrix(3)], "headed by its id"),
        ([[f"V{n}" for n in range(1, 102)], *matrix(3)], "headed by its id"),
        ([[n, *[n % 5 + 1] * 100] for n in range(20, 23)], "headed by its id"),
        ([[7, *row[1:], *row[1:]] for row in matrix(3)], "headed by its id"),
        ([["witz", "nutzer", "note"], [5, 7, 1]], "--columns"),
        ([[n, 5, n] for n in range(100)], "another scale"),
        ([[1, 20 * n, 1] for n in range(1, 50)], "other things"),
        ([[n, 5, 0] for n in range(30)], "--unrated"),
    ],
)
def test_ratings_that_may_mean_something_else_are_refused_whole(rows, cause):
    with pytest.raises(Refusal, match=cause):
        ratings(as_csv(rows))


def test_columns_of_ratings_can_be_chosen():
    columns = {"user": "nutzer", "joke": "witz", "rating": "3"}
    assert by_joke(ratings("witz,nutzer,note\n5,7,1", columns=columns)) == {(0, "jester:5"): 1}


def test_a_cut_matrix_needs_headings_and_is_not_read_as_rows():
    rows = [row[:11] for row in matrix(200)]
    with pytest.raises(Refusal, match="headed by its id") as refusal:
        ratings(as_csv(rows))
    assert "--columns" not in str(refusal.value)
    with pytest.raises(Refusal, match="other things"):
        ratings(as_csv(rows), columns={"user": "1", "joke": "2", "rating": "3"})
    headed = ratings(as_csv([["user", *(f"jester:{n}" for n in range(1, 11))], *rows]))
    assert len(by_joke(headed)) == sum(score != 99 for row in rows for score in row[1:])


@pytest.mark.parametrize(
    "part",
    [
        "Hats v1.0",
        "Who hid my hat?",
        "Because of the cat.",
        "So we sold the office.",
        "The vet says, well, so do I.",
        "[Animals]",
        "$",
        "    violets are not.",
        "Al: Hello.\n\nBo: Goodbye.",
    ],
)
def test_what_may_be_a_title_or_a_part_is_refused_until_the_divider_is_given(part):
    text = "\n\n".join([*ONE_LINERS[:3], part, *ONE_LINERS[3:]])
    with pytest.raises(Refusal, match=r"Check line 7\..*--divider blank"):
        texts(text, "a.txt")
    assert len(texts(text, "a.txt", divider="blank")) == text.count("\n\n") + 1


def test_an_opening_line_about_the_jokes_is_not_taken_for_one():
    with pytest.raises(Refusal, match="may be a title"):
        texts("\n".join(["Here are the best jokes that we know!", *ONE_LINERS]), "a.txt")


def test_two_riddles_between_rules_are_not_taken_for_one_joke():
    with pytest.raises(Refusal, match="--divider rule or --divider blank"):
        texts("\n---\n".join([*ONE_LINERS, f"{WHY}\n\n{WHY}"]), "a.txt")


def test_a_second_divider_goes_whichever_is_chosen():
    assert texts(f"1.\n{WHO}\n*\n\n2.\n{WHY}\n*\n", "a.txt", divider="number") == BOTH


def test_rows_above_the_header_are_named_as_ignored():
    report = Imported("a.csv", "jokes")
    read_jokes(file("Our best\n" + table("setup,punchline\n")), Request(), report)
    assert report.ignored == ['"Our best"']


def test_links_at_the_end_of_a_headline_are_dropped():
    lines = (
        "Star Buys Hat https://example.com/a pic.twitter.com/b\nStar Sells Hat - www.example.com"
    )
    found = read_headlines(file(lines, "a.txt"), Request(), Imported("a.txt", "headlines"))
    assert [text for _, text in found] == ["Star Buys Hat", "Star Sells Hat"]


def test_time_stamps_and_speaker_labels_are_not_words():
    transcript = "[00:06] [Speaker 1]\nIt was 6:30.\n\n1:02:03\nSpeaker 2: Hello."
    ((_, fields),) = read_specials(file(transcript, "a.txt"), Imported("a.txt", "specials"))
    assert fields["text"].split() == ["It", "was", "6:30.", "Hello."]


def test_two_labelled_jokes_between_rules_are_not_taken_for_one():
    pair = "Setup: I had a hat.\nPunchline: It left."
    with pytest.raises(Refusal, match="--divider blank"):
        texts(f"{pair}\n\n{pair}\n\n---\n{pair}", "a.md")


def test_a_transcript_with_a_subtitles_suffix_is_read():
    ((_, fields),) = read_specials(file("00:02\nHello there.", "a.srt"), Imported("a", "specials"))
    assert fields["text"].strip() == "Hello there."


@pytest.mark.parametrize(
    ("text", "doubted"),
    [
        ("\n\n".join([*BOTH, *BOTH, "\n".join(ONE_LINERS[:3])]), "several jokes. Check line 13"),
        ("\n\n".join([*BOTH, *BOTH, f"{WHY}\n{WHY}"]), "several jokes. Check line 13"),
        ("\n\n".join([*ONE_LINERS[:3], "---\nMade by Al."]), "several jokes. Check line 1"),
        ("Chosen by us.\n1. One.\n2. Two.", "a title or a remark. Check line 1"),
        ("1. One.\n2. Two.\n\nAnimals\n\n3. Three.", '"Animals" may be a title'),
        (f"{LLAMA}\nMy hat is so very\nold.", "a part of a joke. Check line 3"),
    ],
)
def test_a_block_that_is_not_one_joke_is_named(text, doubted):
    with pytest.raises(Refusal, match=doubted):
        texts(text, "a.txt")


def test_a_list_beside_the_jokes_is_named_as_ignored():
    report = Imported("a.json", "jokes")
    read_jokes(file(json.dumps({"jokes": BOTH, "facts": [LLAMA]})), Request(), report)
    assert report.ignored == ["facts"]


@pytest.mark.parametrize("mark", ["1. ", "- ", "Title: ", "[2024-01-02 10:00] "])
def test_a_mark_that_opens_every_headline_is_dropped(mark):
    lines = f"{mark}Star Buys Hat\n{mark}7 Stars Sell Hats"
    found = read_headlines(file(lines, "a.txt"), Request(), Imported("a.txt", "headlines"))
    assert [text for _, text in found] == ["Star Buys Hat", "7 Stars Sell Hats"]


@pytest.mark.parametrize(
    "cue",
    [
        "[00:01.000 --> 00:04.000]  {}\n",
        "0:00:01.000,0:00:04.000\n{}\n\n",
        "00:00:01 {}\n",
        "1\n00:00:01,000 --> 00:00:04,000\nPat Doe (host): {}\n\n",
    ],
)
def test_only_speech_is_left_of_a_timed_transcript(cue):
    transcript = file(cue.format("Hello.") + cue.format("Sit down."), "a.txt")
    ((_, fields),) = read_specials(transcript, Imported("a.txt", "specials"))
    assert fields["text"].split() == ["Hello.", "Sit", "down."]


def test_subtitles_with_cues_that_cannot_be_read_are_refused():
    cues = "1\n00:00:01,000 --> 00:00:04,000\nHello.\n\n2\n5 --> 9\nSit down.\n"
    with pytest.raises(Refusal, match="not timed as SubRip"):
        read_specials(file(cues, "a.srt"), Imported("a.srt", "specials"))


@pytest.mark.parametrize(("start", "said"), [("02,000", "What?"), ("02,500", "What? What?")])
def test_a_cue_that_comes_again_after_a_pause_was_said_again(start, said):
    cues = f"1\n00:00:01,000 --> 00:00:02,000\nWhat?\n\n2\n00:00:{start} --> 00:00:04,000\nWhat?\n"
    ((_, fields),) = read_specials(file(cues, "a.srt"), Imported("", ""))
    assert fields["text"] == said


def test_the_keys_of_json_records_are_never_a_joke():
    assert texts(json.dumps([{"the funny bit": LLAMA}]), "a.json") == [LLAMA]
    with pytest.raises(Refusal, match="no text under messages"):
        texts(json.dumps([{"messages": [{"role": "user"}]}] * 2), "a.json")


def test_pairs_under_names_are_not_taken_for_groups_of_whole_jokes():
    pairs = json.dumps(dict(zip(["hat", "snail"], HALVES, strict=True)))
    with pytest.raises(Refusal, match="setup=1,punchline=2"):
        texts(pairs, "a.json")
    assert texts(pairs, "a.json", **AS_SETUP) == BOTH


@pytest.mark.parametrize("name", ["a.json", "a.csv"])
def test_one_column_of_alternating_halves_is_refused(name):
    halves = [half for joke in HALVES * 2 for half in joke]
    with pytest.raises(Refusal, match="halves of jokes"):
        texts(json.dumps(halves) if name == "a.json" else "\n".join(["joke", *halves]), name)


def test_a_post_may_repeat_its_title_as_the_punchline():
    assert texts("title,selftext\nI echo a lot,I echo a lot\n", "a.csv") == [
        "I echo a lot\nI echo a lot"
    ]


@pytest.mark.parametrize("header", ["", "user joke rating\n"])
def test_spaces_may_divide_numbers(header):
    history = ratings(header + "1 5 0,25\n1  7 -9,5\n").history
    assert (history.ids, [*history.ratings.scores]) == (["jester:5", "jester:7"], [0.25, -9.5])


def test_sections_of_html_in_markdown_are_one_joke_each():
    section = "<section>\n  <h3>{}</h3>\n  <p>{}</p>\n</section>\n"
    assert texts("".join(section.format(*halves) for halves in HALVES), "a.md") == BOTH


def test_labels_above_jokes_are_not_told_without_asking():
    labelled = [f"work\n{joke}" for joke in ONE_LINERS]
    with pytest.raises(Refusal, match="under a label"):
        texts("\n\n".join(labelled), "a.txt")
    assert texts("\n\n".join(labelled), "a.txt", divider="blank") == labelled
