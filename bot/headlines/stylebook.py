"""The words, cast and figures that ship with the package, joined to the shared word lists."""

import re
import tomllib
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bot.screening import KINDS, word_list
from models.headlines.copies import CopyFilter
from models.headlines.lexicon import squash
from models.headlines.stylebook import Stylebook
from models.words import unmasked

DATA = Path(__file__).parent / "data"
STARTER, FIT_LINES = DATA / "starter.txt", DATA / "fit_lines.txt"
CLASSIFIER, KNOWN_SHINGLES = DATA / "classifier.npz", DATA / "known_shingles.zlib"


@cache
def stylebook() -> Stylebook:
    files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in DATA.glob("*.toml")}
    shared = word_list(*(kind for kinds in KINDS.values() for kind in kinds))
    return Stylebook(files, (DATA / "grammar.cfg").read_text("utf-8"), shared)


def is_clean(text: str) -> bool:
    return stylebook().is_clean(text)


def starter_lines() -> list[str]:
    return STARTER.read_text("utf-8").splitlines()


def known_copies() -> CopyFilter:
    """The copy rule's filter for every line of the MediaTakeOut corpus, fetched or not."""
    return CopyFilter(zlib.decompress(KNOWN_SHINGLES.read_bytes()))


def name_for_card(*names: str) -> str:
    """The first of a member's names that can be printed. A picture travels, so this is strict."""
    from bot.drawing import printable  # Pillow is slow to import

    return next(filter(_is_fit_name, map(printable, names)), "Our Top Reader")


def _is_fit_name(name: str) -> bool:
    """Names run words together, so the worst words and famous names count inside others too."""
    book, spaced = stylebook(), re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
    if not (any(map(str.isalnum, name)) and is_clean(name) and is_clean(spaced)):
        return False
    inside = {
        *_spellings(word_list("slur", "abuse", "strong", "sex", "mild").entries, shortest=4),
        *_spellings([*word_list("frank", "dark").entries, *book.real_names], shortest=6),
    }
    return not any(
        book.is_unfit(re.findall("[a-z]+|[0-9]+", reading))
        or any(word in re.sub("[^a-z]", "", reading) for word in inside)
        for reading in unmasked(spaced).splitlines()
    )


def _spellings(entries: Iterable[str], shortest: int) -> list[str]:
    return [word for entry in entries if len(word := squash(entry.strip("*"))) >= shortest]
