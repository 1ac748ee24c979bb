"""The bundled sentiment words, from Hu and Liu's opinion lexicon."""

from importlib.resources import files

from models.joke.inputs import Lexicon


def load_lexicon() -> Lexicon:
    return Lexicon(_words("positive-words.txt"), _words("negative-words.txt"))


def _words(name: str) -> frozenset[str]:
    text = (files("bot.content") / "bundled" / "joke" / name).read_text(encoding="utf-8")
    return frozenset(line for line in text.splitlines() if not line.startswith("#"))
