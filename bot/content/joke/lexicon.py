"""The bundled sentiment words, from Hu and Liu's opinion lexicon."""

from bot.content.joke.catalogue import FOLDER
from models.joke.inputs import Lexicon


def load_lexicon() -> Lexicon:
    return Lexicon(_words("positive-words.txt"), _words("negative-words.txt"))


def _words(name: str) -> frozenset[str]:
    text = (FOLDER / name).read_text(encoding="utf-8")
    return frozenset(line for line in text.splitlines() if not line.startswith("#"))
