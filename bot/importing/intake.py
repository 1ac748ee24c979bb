"""Works out what each file holds, and reads it. This runs in a worker.

Ratings are saved here, a whole file at a time. Whatever belongs in the database is handed back.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from bot.errors import Refusal, diagnose
from bot.headlines.importer import is_known_corpus
from bot.headlines.reader import read_headlines
from bot.home import Home
from bot.importing.files import File, unpack, walk
from bot.importing.report import Imported, Kind, Outcome, Request
from bot.jokes.collections import ENOUGH, PLAIN, read_collection
from bot.jokes.importer import JokeImport
from bot.jokes.reader import read_jokes
from bot.jokes.store import StoredJoke
from bot.ratings.importer import jester_source, save_jester, save_own
from bot.ratings.reader import read_ratings
from bot.specials.reader import read_specials

# In a folder or an archive, --kind speaks only for files like these.
_DATA = re.compile(r"(?!readme|licen[cs]e|copying).*\.(?:[ct]sv|txt|dat|(?:nd)?jsonl?|xlsx?)", re.I)
_MARKUP = re.compile(r"\.(?:html?|js|pdf|py|rtf|sql|toml|xml|ya?ml)")
_MARKUP_START = re.compile(rb"\W{0,20}(?:<(?:!doctype|html|\?xml)|{\\rtf|%PDF)", re.IGNORECASE)


@dataclass
class ImportResult(Outcome):
    jokes: list[StoredJoke] = field(default_factory=list)
    # Headlines and specials, each with its place, for their own services to check and store.
    handed: list[tuple[Imported, list[tuple[str, Any]]]] = field(default_factory=list)
    known_headlines: bool = False


def take(
    home: Home, embedding_folder: Path | None, source: Path | File | list[File], request: Request
) -> ImportResult:
    intake = _Intake(home, JokeImport(home, embedding_folder), request)
    if isinstance(source, list):
        intake.each(source)
    elif isinstance(source, Path) and source.is_dir():
        intake.each(walk(source))
    else:
        intake.open(source, alone=True)
    return intake.finish()


class _Intake:
    def __init__(self, home: Home, jokes: JokeImport, request: Request) -> None:
        self._home, self._jokes, self._request = home, jokes, request
        self._result = ImportResult()
        self._collections: dict[str, Imported] = {}

    def each(self, members: Iterable[Path | File]) -> None:
        """One file that cannot be used does not stop the rest."""
        for member in members:
            try:
                self.open(member, alone=False)
            except (Refusal, PermissionError) as error:
                self._result.skipped.append(str(diagnose(error)))

    def open(self, source: Path | File, alone: bool) -> None:
        files = unpack(File.read(source) if isinstance(source, Path) else source)
        if len(files) != 1:
            return self.each(files)
        file = replace(files[0], encoding=self._request.encoding)
        self._request.progress(f"Reading {file.name}")
        if not file.data.strip():
            raise Refusal(f"{file.name} is empty.")
        return None if self._take_known(file, alone) else self._take_own(file, alone)

    def finish(self) -> ImportResult:
        self._request.progress("Looking for duplicates")
        self._result.jokes = self._jokes.finish()
        self._result.reports[:0] = self._collections.values()
        return self._result

    def _take_known(self, file: File, alone: bool) -> bool:
        kind, found = self._request.kind, read_collection(file)
        # Offered as the operator's own, a file is that unless it is all of a known collection.
        whole = found and (len(found.jokes) >= ENOUGH or found.jokes[0].fidelity > PLAIN)
        if found and (kind != "jokes" or (whole and not found.left_out)):
            page = not alone and len(found.jokes) <= 2  # Dataset 1's pages get one report
            name = str(PurePosixPath(file.name).parent) if page else file.name
            report = Imported(name, "jokes", format="a known collection")
            self._jokes.add_collection(found, self._collections.setdefault(name, report))
        elif not file.is_workbook and is_known_corpus(file.text):
            lines = [(f"line {n}", line) for n, line in enumerate(file.lines, 1) if line.strip()]
            report = Imported(file.name, "headlines", format="the MediaTakeOut headlines")
            self._result.handed.append((report, lines))
            self._result.known_headlines = True
        else:
            with suppress(Refusal):
                return kind != "ratings" and self._take_ratings(file)
            return False
        return True

    def _take_own(self, file: File, alone: bool) -> None:
        if not (kind := self._request.kind):
            raise Refusal(
                f"{file.name} is not a source that I know. If it is your own, import it with"
                " --kind jokes, ratings, headlines or specials."
            )
        if not alone and not _is_data(file, kind):
            raise Refusal(f"{file.name} may be paperwork. To import it, name it by itself.")
        if _MARKUP.fullmatch(file.suffix) or _MARKUP_START.match(file.data):
            raise Refusal(f"{file.name} is markup or code, which I cannot read. Save it as text.")
        report, request = Imported(file.name, kind), self._request
        if kind == "ratings":
            self._take_ratings(file)
        elif kind == "jokes":
            self._jokes.add_own(read_jokes(file, request, report), request, report)
            self._result.reports.append(report)
        elif kind == "headlines":
            self._result.handed.append((report, read_headlines(file, request, report)))
        else:
            self._result.handed.append((report, read_specials(file, report)))

    def _take_ratings(self, file: File) -> bool:
        report, request = Imported(file.name, "ratings"), self._request
        found = read_ratings(file, self._jokes.catalogue, request, report)
        if source := jester_source(file, found):
            report.format += f" ({source})"
            report.added = save_jester(self._home, source, found.history, request.dry_run)
        elif request.kind == "ratings" or (found.shape and not request.kind):
            report.added = save_own(self._home, found, request.dry_run)
        else:
            return False
        report.unchanged = len(found.history.ratings.scores) - report.added
        self._result.reports.append(report)
        return True


def _is_data(file: File, kind: Kind) -> bool:
    if kind == "jokes" and not file.suffix:
        return "%" in file.lines  # a fortune file
    subtitles = kind == "specials" and file.suffix in (".srt", ".vtt")
    return subtitles or bool(_DATA.fullmatch(PurePosixPath(file.name).name))
