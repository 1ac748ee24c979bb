"""The slow jobs, which run away from the event loop and alone import nltk."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bot.content.headline import bundle
from bot.home import replacing

if TYPE_CHECKING:
    from models.headline.census import Census


def train_to(path: Path, imported: Sequence[str], rejected: Sequence[str], order: int) -> None:
    from models.headline.training import train

    trained = train([*bundle.starter_lines(), *imported], bundle.stylebook(), order, rejected)
    with replacing(path) as file:
        file.write(trained.to_json().encode())


def count_learnable(lines: Sequence[str]) -> int:
    from models.headline.training import learnable

    return learnable(lines, bundle.stylebook())


def census_of(imported: Sequence[str]) -> "Census":
    from models.headline.census import take_census

    return take_census([*bundle.starter_lines(), *imported], bundle.stylebook())
