"""`data fetch`, `data import`, `data remove` and `data status`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.frame import Json, emit, say, with_app
from bot.errors import Refusal
from bot.tiers import Tier

if TYPE_CHECKING:
    from bot.app import App
    from bot.content.sources import Source
    from bot.services.data import Outcome

commands = typer.Typer()
data = typer.Typer(help="Fetch, import, remove and list jokes, ratings, headlines and specials.")
commands.add_typer(data, name="data")


@data.command()
def fetch(as_json: Json = False) -> None:
    """Download whatever is missing from its publisher, and import it."""

    async def run(app: "App") -> "Outcome":
        if not app.config.download:
            raise Refusal(f"Downloads are off. Remove `download = false` from {app.home.config}.")
        return await fetch_with_progress(app)

    outcome = with_app(run)
    _show(outcome, as_json)
    if outcome.skipped:
        raise Refusal("\n".join(outcome.skipped))
    if not outcome.reports:
        say("Nothing is missing.")


@data.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(help="Files, archives or folders.")],
    kind: Annotated[
        Literal["jokes", "ratings", "headlines", "specials"] | None,
        typer.Option(case_sensitive=False, help="What your own files hold."),
    ] = None,
    tier: Annotated[
        Literal["clean", "edgy", "adult"] | None,
        typer.Option(case_sensitive=False, help="The strongest content in your own jokes."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Import the publishers' files, which are told by their content, or your own."""
    from bot.services.data import Data, Outcome

    async def run(app: "App") -> list[str]:
        service, failures = app.service(Data), []
        for path in paths:
            try:
                outcome = await service.import_path(path, kind, Tier(tier) if tier else None)
            except Refusal as refusal:
                outcome = Outcome(skipped=[str(refusal)])
            _show(outcome, as_json)
            usable = any(report.added or report.unchanged for report in outcome.reports)
            if not usable and not outcome.reports and len(outcome.skipped) == 1:
                failures += outcome.skipped
                continue
            for reason in outcome.skipped:
                say(f"Skipped: {reason}")
            if not usable:
                failures.append(f"Nothing in {path} could be imported.")
        if len(failures) < len(paths):
            await service.learn()
        return failures

    if absent := [str(path) for path in paths if not path.exists()]:
        raise Refusal(f"There is no file or folder {', '.join(absent)}.")
    if failures := with_app(run):
        raise Refusal("\n".join(dict.fromkeys(failures)))


@data.command()
def remove(
    names: Annotated[
        list[str],
        typer.Argument(help="Ids (own:pun-1, own:*), sets of ratings, or files of jokes."),
    ],
    as_json: Json = False,
) -> None:
    """Take back jokes, ratings or specials of your own that you imported."""
    from bot.services.data import Data

    jokes, ratings, specials, _ = with_app(lambda app: app.service(Data).remove(names))
    sets = [path.stem for path in ratings]
    gone = [f"{len(jokes):,} joke{'s' * (len(jokes) > 1)}"] * bool(jokes) + sets + specials
    record = {"jokes": jokes, "ratings": sets, "specials": specials}
    emit(as_json, record, f"Removed {', '.join(gone)}.")


@data.command()
def status(as_json: Json = False) -> None:
    """List the content that is here, and the sources that are missing."""
    from bot.services.data import RETRY, Data

    async def run(app: "App") -> None:
        service = app.service(Data)
        for held in await service.holdings():
            line = f"{held.name:<17}{held.count:>10,} {held.kind:<10}{held.detail}"
            emit(as_json, asdict(held) | {"missing": False}, line.rstrip())
        for source in (missing := await service.missing()):
            record = {"name": source.key, "count": 0, "missing": True, "url": source.url}
            emit(as_json, record, f"{source.key:<17}{'missing':>10} {source.title}")
        if missing and app.config.download:
            say(f"{RETRY} downloads what is missing.")

    with_app(run)


async def fetch_with_progress(app: "App") -> "Outcome":
    """States the terms, and draws a bar for each download."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TaskID

    from bot.services.data import Data

    console, bars = Console(stderr=True), dict[str, TaskID]()
    columns = ("{task.description}", BarColumn(), DownloadColumn())
    with Progress(*columns, console=console, redirect_stdout=False) as progress:

        def advance(source: "Source", done: int, total: int | None) -> None:
            if source.key not in bars:
                bars[source.key] = progress.add_task(source.name, total=total)
            # A compressed reply unpacks to more than the length that it announced.
            progress.update(bars[source.key], completed=done, total=total and max(done, total))

        return await app.service(Data).fetch(say, advance)


def _show(outcome: "Outcome", as_json: bool) -> None:
    from bot.services.data import summarise

    for report in outcome.reports:
        emit(as_json, asdict(report), summarise(report))
        for problem in report.problems:
            say(f"  {problem}")
