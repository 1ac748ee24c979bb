"""Fits the tastes on what the recommender learns from. This is bulk work."""

from pathlib import Path

from bot.content.joke.lexicon import load_lexicon
from bot.content.joke.training import gather
from bot.home import Home, replacing
from models.taste.palate import Palate


def train(home: Home, earlier: Palate | None, destination: Path) -> None:
    from models.taste.fit import fit  # stays out of the process that only serves

    jokes, history, members = gather(home)
    palate = fit(jokes, [*history.values(), members], load_lexicon(), earlier)
    with replacing(destination) as file:
        palate.save(file)
