"""Reads headlines: one a line, or a table's column."""

import re
from itertools import islice

from bot.errors import Refusal
from bot.importing.files import File
from bot.importing.report import Imported, Request
from bot.importing.tables import text_tables
from bot.importing.text import tidy, without_list_marks

MAX_HEADLINES = 200_000
SYNONYMS = {"text": "headline headlines headlinetext title titles text content"}

_LINKS = re.compile(r"(?:[ |:–—-]{1,3}[(<]?(?:https?://|www\.|pic\.twitter\.com/)\S+)+$")


def read_headlines(file: File, request: Request, report: Imported) -> list[tuple[str, str]]:
    """Each headline's place and text."""
    tables = text_tables(file, SYNONYMS, ["text"], request, report)
    cells = ((r.where, r.text(t.columns["text"])) for t in tables or () for r in t.rows(report))
    if tables is None:
        report.format = "text divided by line ends"
        cells = ((f"line {n}", line) for n, line in enumerate(file.lines, start=1))
    filled = list(islice((pair for pair in cells if pair[1].strip()), MAX_HEADLINES + 1))
    if len(filled) > MAX_HEADLINES:
        raise Refusal(f"{file.name} has over {MAX_HEADLINES:,} lines. Import a part of it.")
    tidied = (" ".join(tidy(text[:2000]).split()) for _, text in filled)
    if texts := without_list_marks([_LINKS.sub("", text) for text in tidied]):
        report.first, report.last = texts[0], texts[-1]
    return [(where, text) for (where, _), text in zip(filled, texts, strict=True)]
