"""`headline`."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.common import Content, Count, Json, emit, queries, say, with_app

if TYPE_CHECKING:
    from bot.app import App
    from models.headlines.training import CorpusStats

commands = typer.Typer()

_BAR = 40  # characters in the longest


@commands.command()
def headline(
    count: Count = 1,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same ones.")] = None,
    about: Annotated[str, typer.Option(metavar="TEXT", help="A word or a topic.")] = "",
    starring: Annotated[str, typer.Option(metavar="NAME", help="One of the cast.")] = "",
    style: Annotated[
        Literal["trigram", "grammar"], typer.Option(help="How leads are made.")
    ] = "trigram",
    order: Annotated[int, typer.Option(min=2, max=4, help="The n of the n-gram model.")] = 3,
    stats: Annotated[bool, typer.Option("--stats", help="Describe the corpus instead.")] = False,
    content: Content = "clean",  # accepted as everywhere; every headline is clean
    as_json: Json = False,
) -> None:
    """Write parody gossip headlines about a fictional cast."""
    from bot.headlines.service import HeadlineRequest
    from models.headlines.drafts import Style

    async def write(app: "App") -> None:
        for subject in queries(about):
            request = HeadlineRequest(subject, starring, None, Style(style), order, seed)
            missed = False
            for story in islice(await app.headlines.stories(request), count):
                emit(as_json, {"text": story.text, "about": story.about}, story.text)
                missed |= story.about is None
            if missed and subject.strip():
                say("I know no gossip about that, so this is other news.")

    if stats:
        _show(with_app(lambda app: app.headlines.corpus_stats()), as_json)
    else:
        with_app(write)


def _show(stats: "CorpusStats", as_json: bool) -> None:
    lines = [f"{stats.lines:,} lines, with names masked"]
    for kind, ranking in stats.rankings.items():
        lines += ["", kind.capitalize(), *(f"{n:7,}  {phrase}" for phrase, n in ranking)]
    most = max(n for _, n in stats.lengths)
    lines += ["", "Words in a story, without its opener and aside"]
    for length, n in stats.lengths:
        if bar := "#" * round(_BAR * n / most):
            lines.append(f"{length:7}  {bar} {n:,}")
    record = {"lines": stats.lines, **stats.rankings, "lengths": stats.lengths}
    emit(as_json, record, "\n".join(lines))
