"""Reads an operator's jokes out of a table or plain text."""

import re
from collections.abc import Iterator
from itertools import islice
from statistics import mean, median
from string import digits
from typing import NamedTuple

from bot.errors import Refusal
from bot.importing.files import File
from bot.importing.report import Imported, Request, quoted
from bot.importing.tables import Row, Table, plain, text_tables
from bot.importing.text import tidy
from bot.jokes.prose import UNFINISHED, divide
from bot.tiers import Tier, strictest

MAX_JOKES = 50_000  # in one file
MAX_LINES = 500_000
MAX_TEXT = 2000  # what Discord shows of a message

SYNONYMS = {
    "title": "title",
    "setup": "setup question q",
    "text": "joketext text joke jokes oneliner content",
    "punchline": "punchline delivery answer a body selftext",
    "id": "id jokeid number key",
    "category": "categories category tags tag topic genre type joketype group",
    "tier": "tier",
}
_PARTS = ("title", "setup", "text", "punchline")
_VAGUE = {"", "key", *f"{SYNONYMS['text']} {SYNONYMS['punchline']} response reply".split()}
_WORDS = re.compile(r"[^\W\d]+|.* [^\W\d].*", re.DOTALL)
_LABELS = dict.fromkeys(["nsfw", "over18", "explicit", "adult", "mature", "dirty"], Tier.ADULT)
_LABELS |= {"racist": Tier.NEVER, "sexist": Tier.NEVER, "offensive": Tier.EDGY}
_FLAGS = _LABELS | {"religious": Tier.EDGY, "political": Tier.EDGY}
_ASSURANCES = {"sfw": Tier.ADULT, "safe": Tier.EDGY, "clean": Tier.EDGY}  # when they are false
_ADULTS_ONLY = re.compile(r"(?:r|x+|nc-?17)\b|18\+")  # as films are rated
_NO = {"false", "no", "n", "f", "0", "0.0", "falsch", "faux", "falso"}
_MISSING = {"", "nan", "null", "none", "n/a"}
_NO_JOKE = re.compile(
    r"[\d\s.,:;+-]*|[a-z]+:\S+|[\w ]{1,20}: https?://\S+|```\w*|[A-Za-z_]\w*", re.ASCII
)
_LIST = re.compile(r"\W*(?:<[ou]l>\s*)?<li\b.*<li\b", re.DOTALL | re.IGNORECASE)
_LABELS_IN_TEXT = re.compile(
    r"^(?:set-?up|punchline): *|\s*\(source\)\Z", re.MULTILINE | re.IGNORECASE
)
_SPELT_BREAK = re.compile(r"(?<=[.?!:\"”]) ?(?:\\n)+ ?(?=[A-Z.-]|[\"“]\w)")
_DELETED = re.compile(r"^\[(?:removed|deleted)[ \w]*\]$", re.MULTILINE | re.IGNORECASE)


class Entry(NamedTuple):
    where: str
    text: str
    id: str = ""
    categories: str = ""
    tier: Tier = Tier.CLEAN  # the least that the file itself asks for


def read_jokes(file: File, request: Request, report: Imported) -> list[Entry]:
    if not file.is_workbook and file.text.count("\n") > MAX_LINES:
        raise Refusal(f"{file.name} has over {MAX_LINES:,} lines. Split it.")
    entries = list(islice(_entries(file, request, report), MAX_JOKES + 1))
    if len(entries) > MAX_JOKES:
        raise Refusal(f"{file.name} holds over {MAX_JOKES:,} entries. Split it.")
    jokes = []
    for entry in entries:
        text = tidy(entry.text[: 10 * MAX_TEXT], markdown=file.suffix == ".md")
        text = _LABELS_IN_TEXT.sub("", _SPELT_BREAK.sub("\n", text))
        if _NO_JOKE.fullmatch(text):
            report.reject(entry.where, f"{quoted(text)} is no joke" if text else "has no text")
        elif len(text) > MAX_TEXT or len(entry.text) > 10 * MAX_TEXT:
            report.reject(entry.where, f"is over {MAX_TEXT:,} characters long")
        elif _LIST.match(entry.text):
            report.reject(entry.where, "is a list; give each joke a row of its own")
        elif _DELETED.search(text):
            report.reject(entry.where, "is a post whose text was removed")
        else:
            marked = Tier.ADULT if "nsfw" in text.lower() else Tier.CLEAN
            jokes.append(entry._replace(text=text, tier=strictest(entry.tier, marked)))
    return jokes


def _entries(file: File, request: Request, report: Imported) -> Iterator[Entry]:
    tables = text_tables(file, SYNONYMS, _PARTS, request, report)
    for table in tables or ():
        names = (plain(heading.rpartition(".")[2]).removeprefix("is") for heading in table.headings)
        flags = {n: name for n, name in enumerate(names) if name in _FLAGS | _ASSURANCES}
        table.columns |= {f"flag {name}": n for n, name in flags.items()}
        if request.columns.keys() & _PARTS:
            for part in set(_PARTS) - request.columns.keys():
                table.columns.pop(part, None)
        else:
            _check_parts(file, table)
        yield from _from_table(table, flags, report)
    if tables is None:
        for line, text in divide(file, request.divider, report):
            yield Entry(f"line {line}", text)


def _check_parts(file: File, table: Table) -> None:
    """Refuses a table in which a column that would be ignored may be a part of the joke."""
    if "setup" in table.columns:
        table.columns.pop("title", None)
    parts = {field: table.columns[field] for field in _PARTS if field in table.columns}
    used = list(parts.values())
    body = [n for field, n in parts.items() if field != "title"]
    halved = list(parts) in (["setup"], ["punchline"]) and plain(table.heading(used[0])) != "body"
    for column in sorted(set(table.filled()) - set(used)):
        rows = [row for row in table.head if row.text(column)]
        sentences = median(row.text(column).count(" ") for row in rows) >= 3
        told = [" ".join(filter(None, map(row.text, body))) for row in rows]  # beside this column
        unfinished = halved or mean(text.endswith(UNFINISHED) for text in told) > 0.5
        lacking = mean(" " not in text for text in told) > 0.5
        vague = plain("".join(table.headings[column : column + 1])).rstrip(digits) in _VAGUE
        wordy = any(_WORDS.fullmatch(row.text(column)) for row in rows)
        spare = wordy and column not in table.columns.values()
        if (unfinished and spare) or (sentences and (vague or lacking)):
            first, second = map(table.heading, sorted([used[-1], column]))
            raise Refusal(
                f"In {file.name}, column {table.heading(column)} may be a part of each joke. Choose"
                f" with --columns 'text={table.heading(used[-1])}'"
                f" or --columns 'setup={first},punchline={second}'."
            )
    questions = [row for row in table.head if row.text(used[-1]).endswith("?")]
    if halved or (len(used) == 1 and len(questions) > max(2, len(table.head) / 3)):
        raise Refusal(
            f"{file.name} seems to have halves of jokes. If its column {table.heading(used[0])}"
            f" holds whole ones, say so with --columns text={used[0] + 1}."
        )


def _from_table(table: Table, flags: dict[int, str], report: Imported) -> Iterator[Entry]:
    for row in table.rows(report):
        cells = (row.text(table.columns.get(field, -1)) for field in SYNONYMS)
        title, setup, text, punchline, id, category, tier = cells
        if "setup" in table.columns and not text and bool(setup) != bool(punchline):
            report.reject(row.where, f"has no {'punchline' if setup else 'setup'}")
        elif tier.lower() not in ("", *Tier):
            report.reject(row.where, f"{quoted(tier)} is not a tier: {', '.join(Tier)}")
        else:
            least = strictest(Tier(tier.lower() or Tier.CLEAN), *_flagged(row, flags, table))
            told = _joined(title, setup, text, punchline)
            yield Entry(row.where, told, id, tidy(category), least)


def _joined(title: str, setup: str, text: str, punchline: str) -> str:
    """The parts, without those that another repeats."""
    echoed = title == punchline and not text  # which is the joke
    if (text or punchline).casefold().startswith(title.rstrip(".… ").casefold()) and not echoed:
        title = ""
    ending = "" if text.casefold().endswith(punchline.casefold()) else punchline
    opening = "" if setup.casefold() in text.casefold() else setup
    return "\n".join(filter(None, [title, opening, text, ending]))


def _flagged(row: Row, flags: dict[int, str], table: Table) -> Iterator[Tier]:
    """From columns such as `nsfw` and `safe`, and from such words in a list of tags."""
    parts = {table.columns.get(field) for field in _PARTS}
    for column in set(range(len(row.cells))) - parts:
        cell, flag = row.text(column).lower(), flags.get(column)
        if flag in _FLAGS and cell not in _NO | _MISSING:
            yield _FLAGS[flag]
        elif flag in _ASSURANCES and cell in _NO:
            yield _ASSURANCES[flag]
        elif _ADULTS_ONLY.match(cell) and table.heading(column).lower().endswith("rating"):
            yield Tier.ADULT
        elif len(cell) < 200:
            labels = (plain(label) for label in re.split(r"[,;|\n]", cell))
            yield from (_LABELS[label] for label in labels if label in _LABELS)
