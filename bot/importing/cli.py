"""`data import`, `data remove` and `data status`."""

import re
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from bot.cli.common import Json, emit, say, with_app
from bot.errors import Refusal
from bot.importing.report import NAMED, Kind, Outcome, Request
from bot.ratings.scale import HIGHEST, LOWEST
from bot.tiers import Tier

if TYPE_CHECKING:
    from bot.app import App

PROGRESS_SECONDS = 2

data = typer.Typer(help="Fetch, import, remove and list jokes, ratings, headlines and specials.")


def _option(help: str, *names: str) -> Any:
    return typer.Option(*names, help=help, case_sensitive=False)


Columns = Annotated[str, _option("Headings or positions, as in setup=Title,punchline=3.")]
Divider = Annotated[str | None, _option("What divides jokes: line, blank, pair, a line's text...")]
Encoding = Annotated[str | None, _option("Of text that is not Unicode, such as cp1251.")]


@data.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(help="Files, archives or folders.")],
    kind: Annotated[Kind | None, _option("What your own files hold.")] = None,
    tier: Annotated[
        Literal["clean", "edgy", "adult"] | None, _option("The strongest content in your jokes.")
    ] = None,
    keep_tier: Annotated[bool, _option("Overrule the screen's tiers.", "--keep-tier")] = False,
    dry_run: Annotated[
        bool, _option("Say what is understood; store nothing.", "--dry-run")
    ] = False,
    columns: Columns = "",
    divider: Divider = None,
    encoding: Encoding = None,
    first_id: Annotated[
        Literal[0, 1] | None, _option("Your number for Jester's first joke.")
    ] = None,
    unrated: Annotated[float | None, _option("The value that stands for no rating.")] = None,
    scale: Annotated[str, _option("Your lowest and highest rating, as in 1:5.")] = "",
    as_json: Json = False,
) -> None:
    """Import the publishers' files, which are told by their content, or your own."""
    last_said = time.monotonic()

    def progress(doing: str) -> None:
        nonlocal last_said
        if time.monotonic() - last_said > PROGRESS_SECONDS:
            say(f"{doing}...")
            last_said = time.monotonic()

    options = {"keep_tier": keep_tier, "dry_run": dry_run, "progress": progress, "unrated": unrated}
    options |= {
        "columns": _columns(columns),
        "divider": divider,
        "encoding": encoding,
        "first_id": first_id,
        "scale": _scale(scale) if scale else None,
    }

    async def run(app: "App") -> list[str]:
        failures, changed = [], False
        for path in paths:
            try:
                outcome = await app.imports.import_path(path, kind, tier and Tier(tier), **options)
            except Refusal as refusal:
                outcome = Outcome(skipped=[str(refusal)])
            show(outcome, as_json, dry_run)
            changed |= any(r.added and r.kind in ("jokes", "ratings") for r in outcome.reports)
            if not outcome.reports and len(outcome.skipped) == 1:
                failures += outcome.skipped
                continue
            for reason in outcome.skipped:
                say(f"Skipped: {reason}")
            if not any(report.added or report.unchanged for report in outcome.reports):
                failures.append(f"Nothing in {path} could be imported.")
        if changed and not dry_run:
            progress("Fitting the recommender")
            await app.imports.learn()
        return failures

    if absent := [str(path) for path in paths if not path.exists()]:
        raise Refusal(f"There is no file or folder {', '.join(absent)}.")
    if failures := with_app(run):
        raise Refusal("\n".join(dict.fromkeys(failures)))


@data.command()
def remove(
    names: Annotated[
        list[str], typer.Argument(help="Ids (own:pun-1, own:*), names from `status`, or files.")
    ],
    columns: Columns = "",
    divider: Divider = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Take back jokes, ratings, headlines or specials that were imported."""
    request = Request(encoding=encoding, columns=_columns(columns), divider=divider)
    gone = with_app(lambda app: app.imports.remove(names, request))
    counts = {"joke": len(gone.jokes), "headline": gone.headlines}
    counted = [f"{count:,} {what}{'s' * (count > 1)}" for what, count in counts.items() if count]
    emit(as_json, gone._asdict(), f"Removed {', '.join(counted + gone.ratings + gone.specials)}.")


@data.command()
def status(as_json: Json = False) -> None:
    """List the content that is here, and the sources that are missing."""
    from bot.downloads.service import RETRY

    async def run(app: "App") -> None:
        service = app.imports
        for held in await service.holdings():
            line = f"{held.name:<17}{held.count:>10,} {held.kind:<10}{held.detail}"
            emit(as_json, asdict(held) | {"missing": False}, line.rstrip())
        for source in (missing := await app.downloads.missing()):
            record = {"name": source.key, "count": 0, "missing": True, "url": source.url}
            emit(as_json, record, f"{source.key:<17}{'missing':>10} {source.title}")
        if missing and app.config.download:
            say(f"{RETRY} downloads what is missing.")

    with_app(run)


def show(outcome: Outcome, as_json: bool, dry_run: bool = False) -> None:
    from bot.importing.service import summarise

    for report in outcome.reports:
        emit(as_json, asdict(report), summarise(report, "would be added" if dry_run else "added"))
        understood = {
            "Read as": report.format,
            "Columns": ", ".join(f"{field}={name}" for field, name in report.columns.items()),
            "Ignored": ", ".join(report.ignored),
            "First": report.first,
            "Last": report.last,
        }
        for label, text in understood.items():
            if text:
                say(f"  {label + ':':<9}" + text.replace("\n", "\n" + " " * 11))
        for line in (*report.problems, *report.stricter[:NAMED]):
            say(f"  {line}")
        if report.stricter:
            say("  --json lists every stricter tier, and --keep-tier overrules the screen's.")


def _columns(typed: str) -> dict[str, str]:
    pairs = [[part.strip() for part in pair.split("=", 1)] for pair in typed.split(",") if pair]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise Refusal("--columns takes a heading or a position for each field: setup=Title,id=1.")
    return {field.lower(): heading for field, heading in pairs}


def _scale(typed: str) -> tuple[int, int]:
    found = re.fullmatch(r"(-?\d\d?)(?::|-)(\d\d?)", typed.strip())
    if not (found and LOWEST <= int(found[1]) < int(found[2]) <= HIGHEST):
        raise Refusal(f"--scale takes two whole numbers from {LOWEST} to {HIGHEST}, as in 1:5.")
    return int(found[1]), int(found[2])
