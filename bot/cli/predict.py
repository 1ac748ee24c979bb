"""`predict`."""

import re
import sys
from operator import add
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.frame import Json, emit, with_app
from bot.scale import HIGHEST, LOWEST

commands = typer.Typer()

_FORMULA = re.compile(r"(?![-+]?\d+$)[-+=@]")  # what a spreadsheet would run
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@commands.command()
def predict(
    path: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV of user, joke, rating; - for stdin.")
    ],
    as_json: Json = False,
) -> None:
    """Print each user's predicted rating of every joke, as CSV. Nothing is stored."""
    from bot.content.files import File
    from bot.services.predict import Predictions

    file = File.receive("standard input", sys.stdin.buffer) if str(path) == "-" else File.read(path)
    jokes, predictions = with_app(lambda app: app.service(Predictions).for_file(file))
    if as_json:
        for user, scores in predictions:
            for joke, score in zip(jokes, scores.tolist(), strict=True):
                emit(True, {"user": user, "joke": joke, "predicted": round(score, 3)}, "")
        return
    # There are a thousand rows for each user, so each cell is spelt once and then looked up.
    middles = [f",{_cell(joke)}," for joke in jokes]
    endings = [f"{n / 1000:.3f}\n" for n in range(LOWEST * 1000, HIGHEST * 1000 + 1)]
    typer.echo("user,joke,predicted")
    for user, scores in predictions:
        steps = ((scores - LOWEST) * 1000).round().astype(int).tolist()
        rows = map(add, middles, map(endings.__getitem__, steps))
        typer.echo(_cell(user).join(["", *rows]).encode(), nl=False)


def _cell(text: str) -> str:
    text = _CONTROL_CHARACTERS.sub(" ", text)
    text = f"'{text}" if _FORMULA.match(text.lstrip()) else text
    return '"{}"'.format(text.replace('"', '""')) if re.search('[",;]', text) else text
