"""Files as people save them, files that are too large, and files that are nonsense."""

import csv
import gzip
import io
import json
import tarfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import Refusal
from bot.headlines.reader import read_headlines
from bot.importing import files
from bot.importing.files import File, unpack
from bot.importing.report import Imported, Request
from bot.jokes.reader import MAX_TEXT
from bot.ratings.reader import read_rated
from tests.importing.samples import (
    CAFE,
    LLAMA,
    TAILOR,
    as_csv,
    entries,
    file,
    matrix,
    ratings,
    texts,
    workbook,
    zipped,
)

IDS = {"jester:5", "jester:7", "own:pun"}
RATED = [("José", "jester:5", 3.5), ("12", "jester:7", -2.0), ("12", "own:pun", 10.0)]
CLEAN = "user,joke,rating\nJosé,jester:5,3.5\n12,7,-2\n12,own:pun,10\n"


def rated(content):
    report = Imported("sample.csv", "ratings")
    return list(read_rated(file(content), IDS, report)), list(report.problems)


RATINGS_AS_SAVED = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "bom": CLEAN.encode("utf-8-sig"),
    "german": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "title": "Ratings, spring\n,,\n\n" + CLEAN.replace("\n", "\n\n"),
    "no header": CLEAN.partition("\n")[2],
    "joined": CLEAN.replace("12,7", "user,joke,rating\n12,7"),
    "reordered": 'Score,When,Joke ID,Member\n"+3,5",x, JESTER:5 ,José\n−2,x,7.0,12\n10,x,Pun,12',
    "json": json.dumps([{"user": u, "joke": j, "rating": r} for u, j, r in RATED]),
    "xlsx": workbook(
        [["Notes"]], [[], [None, "User", "Joke", "Rating"], *([None, *r] for r in RATED)]
    ),
}


@pytest.mark.parametrize("form", RATINGS_AS_SAVED)
def test_ratings_read_the_same_however_they_were_saved(form):
    assert rated(RATINGS_AS_SAVED[form]) == (RATED, [])


def test_each_bad_row_is_named_and_the_good_are_kept():
    bad = 'a,5,11\na,5,funny\na,999,1\na,5\na,5,3,5\n"a,5,nan\n'
    good, problems = rated(CLEAN.replace("\n", f"\n{bad}", 1))
    assert good == RATED
    assert [problem.partition(":")[0] for problem in problems] == [f"line {n}" for n in range(2, 8)]


def test_a_header_that_lacks_a_column_is_not_guessed_at():
    with pytest.raises(Refusal, match="user, joke and rating"):
        rated("joke,user,timestamp\n5,7,3\n")


def test_a_matrix_may_have_a_header_blanks_and_decimal_commas():
    rows = matrix(4)
    resaved = as_csv([range(101), *rows]).replace(",99.0", ",").replace(",", ";").replace(".", ",")
    one, other = ratings(as_csv(rows)), ratings(resaved)
    assert len(one.history.ratings.scores) == sum(row[0] for row in rows)
    for name, values in vars(one.history.ratings).items():
        assert values.tolist() == getattr(other.history.ratings, name).tolist()


def quoted_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


JOKES = [LLAMA, TAILOR, CAFE]
JOKES_AS_SAVED = {
    "headed.csv": quoted_csv([["Jokes"], ["ID", "Joke Text"], *enumerate(JOKES)]),
    "lone.csv": quoted_csv([["joke"], *zip(JOKES)]),
    "unquoted.csv": f'{LLAMA}\n{TAILOR}\n"{CAFE}"\n',
    "bare.xlsx": workbook(list(zip(JOKES))),
    "list.json": json.dumps(JOKES),
    "keyed.json": json.dumps(dict(enumerate(JOKES))),
    "lines.jsonl": "\n".join(json.dumps({"joke": joke}) for joke in JOKES),
    "parts.json": json.dumps(
        {"jokes": [LLAMA, TAILOR, dict(zip(["setup", "delivery"], CAFE.split("\n"), strict=True))]}
    ),
    "paragraphs.txt": "\n\n".join(JOKES).replace("\n", "\r\n"),
    "fortune.txt": "\n%\n".join(JOKES),
}


@pytest.mark.parametrize("name", JOKES_AS_SAVED)
def test_jokes_read_the_same_however_they_were_saved(name):
    assert texts(JOKES_AS_SAVED[name], name) == JOKES


def test_a_line_of_a_joke_is_not_taken_for_a_header():
    lines = [LLAMA, "Joke, he said, and nobody laughed.", TAILOR]
    assert texts("\n".join(lines), "jokes.txt") == lines


def test_nested_archives_are_unpacked_without_their_litter():
    inner = zipped({"a.csv": CLEAN, "__MACOSX/._a.csv": "x", ".DS_Store": "x"})
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w:gz") as archive:
        (member := tarfile.TarInfo("inner.zip")).size = len(inner)
        archive.addfile(member, io.BytesIO(inner))
    assert unpack(file(tar.getvalue(), "x.tar.gz")) == [file(CLEAN, "x.tar/inner.zip/a.csv")]


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda data: zipped({"a": data[::2], "b.gz": gzip.compress(data[::2])})]
)
def test_an_archive_that_unpacks_to_too_much_is_refused(pack, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1_000_000)
    with pytest.raises(Refusal, match="over 1 MB unpacked"):
        unpack(file(pack(b"0" * 1_100_000)))


def test_a_small_workbook_that_would_fill_memory_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = LLAMA
    book.save(far := io.BytesIO())
    repeated = {
        "xl/workbook.xml": "",
        "xl/sharedStrings.xml": f"<si>{'ha' * 16_000}</si>",
        "xl/worksheets/sheet1.xml": '<c r="A1" t="s"><v>0</v></c>' * 10_000,
    }
    for content in (far.getvalue(), zipped(repeated)):
        with pytest.raises(Refusal, match="too large"):
            entries(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("ha," * 70_000, "a line of over"), ("a\n" * 500_001, "over 500,000 lines")],
    ids=["wide", "long"],
)
def test_oversized_text_is_refused(content, cause):
    with pytest.raises(Refusal, match=cause):
        entries(content)


def read_every_way(sample):
    with suppress(Refusal):
        for member in unpack(sample):
            with suppress(Refusal):
                found = entries(member.data, member.name)
                assert all(0 < len(e.text.encode().decode()) <= MAX_TEXT for e in found)
            with suppress(Refusal):
                read_headlines(member, Request(), Imported(member.name, "headlines"))
            assert all(abs(ratings(member.data).history.ratings.scores) <= 10)


PIECES = [
    *',;\t"\n\r[]{}:%-. #*|=',
    "user,joke,rating\n",
    "text",
    "5",
    "99",
    "1e999",
    "²",
    "<p>",
    "é",
]
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: (
        st.lists(inner, max_size=7)
        | st.dictionaries(st.sampled_from(["text", "user", "joke", "rating", "id", "x"]), inner)
    ),
    max_leaves=12,
)


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
    | JSON.map(json.dumps)
    | st.binary(),
    st.sampled_from(["a.csv", "a.txt", "a.md"]),
)
def test_nonsense_is_read_or_refused(content, name):
    read_every_way(file(content, name))


PACKED = [RATINGS_AS_SAVED["xlsx"], zipped({"a.csv": CLEAN}), gzip.compress(CLEAN.encode())]


@given(st.sampled_from(PACKED), st.integers(0), st.binary(max_size=4), st.booleans())
def test_damage_is_read_or_refused(whole, at, noise, cut):
    at %= len(whole)
    read_every_way(file(whole[:at] + noise + (b"" if cut else whole[at + len(noise) :])))


def test_utf_8_is_never_taken_for_another_encoding():
    text = "user,joke,rating\nann,50,7.5\nann,32,−2.25\nZoë,jester:5,10\nbob,7,−10\nbob,8,0\n"
    assert file(text).text == text


@settings(derandomize=True)
@given(
    st.text(st.characters(exclude_categories=["Cc", "Cf", "Cs"])),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_unicode_text_is_read_back(text, encoding):
    assert file(f"a{text}".encode(encoding)).text == f"a{text}"


def test_a_name_is_one_rater_however_its_accent_is_stored():
    assert rated(CLEAN.replace("é", "e\u0301")) == (RATED, [])


@pytest.mark.parametrize("text", ["I don’t know – it’s “fine”.", "It costs £5, said the piñata."])
def test_windows_1252_is_read(text):
    assert file(text.encode("cp1252")).text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Мой зонт теперь работает только из дома.", "cp1251"),
        ("Mój parasol pracuje już tylko z domu, a żółw śpi.", "cp1250"),
        ("私の傘は在宅勤務になりました。", "cp932"),
        ("My umbrella doesn’t work – it’s “resting”.", "mac-roman"),
    ],
)
def test_another_legacy_encoding_is_refused_until_it_is_named(text, encoding):
    with pytest.raises(Refusal, match="--encoding"):
        _ = file(text.encode(encoding)).text
    assert File("a.txt", text.encode(encoding), encoding).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "no-such", "hex"])
def test_a_wrong_encoding_is_refused(encoding):
    with pytest.raises(Refusal, match=f"not text in {encoding}"):
        _ = File("a.txt", b"caf\xe9", encoding).text


def test_a_row_of_totals_is_no_rater():
    assert ratings("user,joke,rating\nann,5,2\nbob,7,3\nTotal,12,5\n").raters == ["ann", "bob"]
