"""One reader for tables, whether they were saved as CSV, a spreadsheet or JSON."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from bot.errors import Refusal
from bot.importing.files import MAX_LINE, File
from bot.importing.records import json_records
from bot.importing.report import Imported, Request, quoted
from bot.importing.workbook import MAX_CELLS, sheets

Synonyms = Mapping[str, str]  # each field's possible headings, the likeliest first

SAMPLE = 50  # rows in which to look for the header

# On a tie the earlier wins: prose has commas.
_SEPARATORS = ("\t", ";", "||", "|", "<>", "::", ",")
_GLUE = re.compile(r"[?.!]( ?)([%~^*#_/:@$=&+>]+)\1\w")  # between a set-up and its punchline
_SPACED_NUMBERS = re.compile(r" *(?:[-\d.,]*\d +){2,}[-\d.,]*\d *")
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[\[{"\'`\]]))')
_TITLE = re.compile(r"(?=.*(?:joke|pun|headline)s?\b)\w+(?: \w+){0,3}", re.IGNORECASE)
_ORNAMENT = re.compile(r"\(.*?\)|\[.*?\]|[\W_]")
_QUOTED_CELL = re.compile(r'^"((?:[^"]|"")++)" *$', re.MULTILINE)

csv.field_size_limit(MAX_LINE)


class Row(NamedTuple):
    place: str  # as its author would look it up: "line", "row" or "entry"
    number: int
    cells: Sequence[Any]  # text, or a spreadsheet's own values

    @property
    def where(self) -> str:
        return f"{self.place} {self.number}"

    def text(self, column: int) -> str:
        return as_text(self.cells[column]) if 0 <= column < len(self.cells) else ""

    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if as_text(cell)]


class Table:
    """The rows that are not empty, under the header that names the most fields."""

    def __init__(
        self, rows: Iterator[Row], synonyms: Synonyms, given: Synonyms, separator: str = ""
    ) -> None:
        self.sample, self._rest, self.separator = list(islice(rows, SAMPLE)), rows, separator
        widths = Counter(len(row.cells) for row in self.sample)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        self.regularity = widths[self.width] / len(self.sample) if self.width > 1 else 0
        # Only titles may stand above a header, and a long run of them is narrower than it is.
        filled = [len(row.filled()) for row in self.sample]
        named = [
            _columns(row, synonyms, given) if n < 5 or filled[n] > max(filled[:n]) else {}
            for n, row in enumerate(self.sample)
        ]
        ranks = [(len(named[n]), len(row.cells) >= self.width) for n, row in enumerate(self.sample)]
        best = ranks.index(max(ranks)) if any(named) else 0
        self.start_at(best, headed=any(named))
        found = named[best] if named else {}
        chosen = {field: found[field] for field in given.keys() & found}
        chosen |= {field: int(n) - 1 for field, n in given.items() if n.isdigit()}
        self.columns = {field: n for field, n in found.items() if n not in chosen.values()} | chosen

    def start_at(self, index: int, headed: bool) -> None:
        self._header = self.sample[index].cells if headed else []
        self.headings = list(map(as_text, self._header))
        self.titles, self.head = self.sample[:index], self.sample[index + headed :]

    def heading(self, column: int) -> str:
        return "".join(self.headings[column : column + 1]) or str(column + 1)

    def filled(self) -> list[int]:
        columns = sorted({column for row in self.head for column in row.filled()})
        return [n for n in columns if n < len(self.headings) or not self.headings]

    def rows(self, report: Imported) -> Iterator[Row]:
        """The body, but for ragged rows and the copies of the header that joining files leaves."""
        report.columns |= {field: self.heading(n) for field, n in self.columns.items()}
        present = {*self.filled(), *(n for n, heading in enumerate(self.headings) if heading)}
        unused = map(self.heading, sorted(present - set(self.columns.values())))
        titles = (quoted(" ".join(map(as_text, row.cells))) for row in self.titles)
        report.ignored = list(dict.fromkeys([*report.ignored, *titles, *unused]))
        width = len(self.headings) or self.width
        for row in chain(self.head, self._rest):
            if len(row.cells) > width and any(map(as_text, row.cells[width:])):
                report.reject(row.where, "has too many cells; quote any with a separator in it")
            elif row.cells != self._header:
                yield row


def read_tables(file: File, synonyms: Synonyms, request: Request, report: Imported) -> list[Table]:
    """Only a workbook has several. The operator's `--columns` overrule the synonyms."""
    if unknown := request.columns.keys() - synonyms.keys():
        raise Refusal(f"--columns takes {', '.join(synonyms)} here, not {', '.join(unknown)}.")
    given = {field: plain(heading) for field, heading in request.columns.items()}
    table = partial(Table, synonyms=synonyms, given=given)
    if file.is_workbook:
        report.format, found = "a workbook", [table(rows) for rows in sheet_rows(file)]
    elif file.suffix in (".json", ".jsonl", ".ndjson") or _JSON.match(file.text):
        report.format, found = "JSON", [table(_json_rows(file, report))]
    else:
        lines = list(islice(filter(None, file.lines), SAMPLE))
        glue = Counter(mark[2] for line in lines if (mark := _GLUE.search(line)))
        separators = (*_SEPARATORS, *(mark for mark in glue if glue[mark] > len(lines) / 2))
        if all(map(_SPACED_NUMBERS.fullmatch, lines[1:] or [""])):
            separators = (" ",)
        readings = (table(_delimited(file.lines, one), separator=one) for one in separators)
        best = max(readings, key=lambda t: (len(t.columns) * (len(t.headings) > 1), t.regularity))
        report.format, found = f"a table with {best.separator!r} between cells", [best]
    for field, heading in request.columns.items():
        if not any(field in table.columns for table in found):
            raise Refusal(f"{file.name} has no column headed {quoted(heading)}.")
    return [table for table in found if table.sample]


def text_tables(
    file: File, synonyms: Synonyms, parts: Collection[str], request: Request, report: Imported
) -> list[Table] | None:
    """The tables that have a column for one of the text's `parts`, or None for plain text."""
    if request.divider:
        return None
    if not (found := read_tables(file, synonyms, request, report)):
        return []
    table = found[0]
    if table.separator and not request.columns and not _has_cells(file, table):
        if file.suffix not in (".csv", ".tsv") and not _is_quoted(file.text):
            return None
        report.format = "a single column"
        found = [table := Table(_delimited(file.lines, "\0"), synonyms, {})]
    if headed := [table for table in found if table.columns.keys() & parts]:
        return headed
    if table.sample[0].number == 0:  # the keys of JSON records
        table.start_at(0, headed=True)
    words = [n for n in table.filled() if any(re.search(r"[^\W\d]", r.text(n)) for r in table.head)]
    if not words and table.headings:
        raise Refusal(f"{file.name} has no text under {', '.join(table.headings[:5])}.")
    if len(words) != 1:
        halves = " or setup=1,punchline=2" if "setup" in parts else ""
        lines = ", or take whole lines with --divider line" if table.separator else ""
        raise Refusal(
            f"{file.name} has several columns, and none is headed text. Add a header row, or choose"
            f" by heading or position, as in --columns text=2{halves}{lines}."
        )
    if table.head and _TITLE.fullmatch(table.head[0].text(words[0])):
        table.start_at(table.sample.index(table.head[0]), headed=True)
    table.columns["text"] = words[0]
    return [table]


def sheet_rows(file: File) -> Iterator[Iterator[Row]]:
    for place, rows in sheets(file):
        numbered = enumerate(rows, start=1)
        yield (Row(place, n, cells) for n, cells in numbered if cells.count("") < len(cells))


def plain(heading: str) -> str:
    return _ORNAMENT.sub("", heading[:60]).casefold()


def as_text(cell: Any) -> str:
    """A spreadsheet keeps the id 7 as 7.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _columns(row: Row, synonyms: Synonyms, given: Synonyms) -> dict[str, int]:
    """The fields that a row names, if it is a header."""
    cells = list(map(as_text, row.cells[:200]))
    at = {
        plain(name): n
        for n, cell in reversed([*enumerate(cells)])
        for name in (cell, cell.rpartition(".")[2])
    }
    headings = {field: heading for field, heading in given.items() if not heading.isdigit()}
    found = {
        field: at[word]
        for field, words in {**synonyms, **headings}.items()
        for word in reversed(words.split())
        if word in at
    }
    # Known words may as well be a joke's cells, so a row with a sentence in it is no header.
    longest = max((cell.count(" ") for cell in cells), default=0)
    chosen = headings.keys() & found
    return found if chosen or longest < (6 if len(found) > 1 else 4) else {}


def _is_quoted(text: str) -> bool:
    """Whether a text is one column of CSV: it doubles its quotation marks, or quotes its commas."""
    cells, rest = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("x", text).strip()
    if sum('""' in cell for cell in cells) > rest.count('"') / 2:
        return True
    return sum("," in cell for cell in cells) > 1 and not re.search(r'[",]|\n\n', rest)


def _has_cells(file: File, table: Table) -> bool:
    """Whether a text's separators divide cells, or are its own punctuation."""
    if len(table.columns) > 1 or 1 < len(table.headings) == table.width:
        return True
    if file.suffix in (".csv", ".tsv") and table.regularity == 1 and len(table.head) > 1:
        return True
    unspaced = r"(?! |\d{3}\b)" if table.separator in ",;" else ""
    mark = re.compile(rf"\? ?{(sign := re.escape(table.separator))}|\S ?{sign}{unspaced}")
    marked = [bool(mark.search(file.lines[row.number - 1])) for row in table.head]
    return sum(marked) > 0.6 * len(marked)


def _delimited(lines: list[str], separator: str) -> Iterator[Row]:
    """A line with a stray quotation mark is read as it stands, so it cannot swallow the next."""
    done, mark = 0, separator if len(separator) == 1 else "\0"
    while done < len(lines):
        start = done
        rest = (lines[n].replace(separator, mark) + "\n" for n in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=mark, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                if "".join(cells).strip():
                    yield Row("line", done + 1, cells)
                done = start + reader.line_num
        except csv.Error:
            yield Row("line", done + 1, lines[done].split(separator))
            done += 1


def _json_rows(file: File, report: Imported) -> Iterator[Row]:
    """Objects become rows under a header of their keys."""
    records = json_records(file, report)
    keys = sorted({key: 0 for _, record in records for key in record}, key=lambda k: k.count("."))
    if len(keys) * len(records) > MAX_CELLS:
        raise Refusal(f"{file.name} comes to over {MAX_CELLS:,} cells. Split it.")
    if keys and keys[0] != "#0":
        yield Row("entry", 0, keys)
    for n, (where, record) in enumerate(records, start=1):
        place, number = where.split() if where else ("entry", n)
        yield Row(place, int(number), [record.get(key, "") for key in keys])
