"""Finding listed words and phrases in a text, however they are disguised."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

Replacement = str | Callable[[re.Match[str]], str]

_LETTER = r"[^\W_]"
_GAP = r"[ \xa0.,/_-]{1,2}"  # between letters that are spaced out
_LONE = r"(?<![\w'’])[b-hj-z]"  # a letter that is no word, so it belongs to what is being spelt

# Cyrillic, Greek and small capitals that pass for Latin letters.
_LOOK_ALIKES = str.maketrans(
    "авсԁеёһніјкмпорԛѕтухгαβεηικνορτυχγςᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢɡıøłß’",
    "abcdeehhijkmnopqstyxrabenikvoptuxycabcdefghijklmnoprstuvwyzgiolb'",
) | {0x1F1E6 + n: ord("a") + n for n in range(26)}  # the letters that flags are made of
_LEET = str.maketrans("0134579@$!|€", "oieastgasiie")

_NOT_PLAIN = re.compile(r"[^a-z0-9]+")
_TOKEN = re.compile(r"(?:[\w@$€]|[!|](?=[\w!]{0,2}\w))+")
_NUMBER = re.compile(r"[$€]?\d+(?:s|st|nd|rd|th)?")
_SYMBOLS_IN_A_WORD = re.compile(r"(?<=[a-z])[#%&@$!]{1,4}(?=[a-z])")
_STRETCHED = re.compile(r"([a-z])\1{2,}")


class WordList:
    """Matches whole words in any case, also starred out or spaced out: "d*mn", "d a m n".

    In an entry, `*` stands for any letters, and a space for any punctuation between two words.
    A word does not count inside one of the `harmless` phrases, which are written the same way.
    """

    def __init__(self, entries: Iterable[str], harmless: Iterable[str] = ()) -> None:
        self.entries = tuple(entries)
        self._listed, self._harmless = _Entries(self.entries), _Entries(harmless)

    def found_in(self, text: str) -> bool:
        plain = unmasked(text)
        return any(self._listed.within(plain)) and any(
            self._listed.within(self._harmless.replace(plain, ""))
        )

    def replace(self, text: str, by: Replacement) -> str:
        """Each listed word that is written in plain letters, as `re.sub` would."""
        return self._listed.replace(text, by)


class _Entries:
    """Compiling a whole list takes a quarter of a second, so each entry's pattern waits for a text
    that has its longest run of letters. A text with asterisks may hide any entry."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._runs = {one: max(_NOT_PLAIN.split(one.lower()), key=len) for one in entries}

    def within(self, text: str) -> Iterator[str]:
        letters, starred = _NOT_PLAIN.sub("", folded(text)), "*" in text
        likely = [entry for entry, run in self._runs.items() if starred or run in letters]
        return (entry for entry in likely if _any_of(entry).search(text))

    def replace(self, text: str, by: Replacement) -> str:
        return _any_of(*self.within(text)).sub(by, text)


def folded(text: str) -> str:
    """In lower case, without accents, invisible characters or look-alike letters."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).lower()
    visible = (c for c in letters if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return "".join(visible).translate(_LOOK_ALIKES)


@lru_cache(maxsize=8)  # a text is usually checked against several lists
def unmasked(text: str) -> str:
    """The folded text, then each other way to read it: "d4mn", "d#mn", "daaamn"."""
    plain = folded(text)
    unleeted = _TOKEN.sub(
        lambda m: m[0] if _NUMBER.fullmatch(m[0]) else m[0].translate(_LEET), plain
    )
    readings = [
        plain,
        unleeted,
        _SYMBOLS_IN_A_WORD.sub(lambda m: "*" * len(m[0]), plain),
        _STRETCHED.sub(r"\1", unleeted),
        _STRETCHED.sub(r"\1\1", unleeted),
    ]
    return "\n\n\n\n".join(dict.fromkeys(readings))  # too far apart for a phrase to span two


@lru_cache(maxsize=4096)
def _any_of(*entries: str) -> re.Pattern[str]:
    longest_first = sorted(entries, key=len, reverse=True)
    written = "|".join(map(_pattern, longest_first)) or "(?!)"
    words = (word for entry in longest_first if (word := entry.strip("*")).isalpha())
    spelt = "|".join(map(_spelt, words)) or "(?!)"
    any_entry = rf"{written}|(?=\w{_GAP}\w)(?:{spelt})"
    return re.compile(rf"(?<!{_LETTER})(?:{any_entry})(?!{_LETTER})", re.IGNORECASE)


def _spelt(word: str) -> str:
    """A short word must be all that is spelt: "a s s" is not in "c l a s s" or "a s s e t"."""
    letters = f"{_GAP.join(word)}(?:{_GAP}s)?"
    if len(word) > 4:
        return letters
    ending = "|".join(_GAP + _GAP.join(end) for end in ("ing", "ed", "er", "ers"))
    return rf"(?<!{_LONE}\W)(?<!{_LONE}\W\W){letters}(?:{ending})?(?!{_GAP}[b-hj-z]\b)"


def _pattern(entry: str) -> str:
    parts = []
    for previous, character in zip(f" {entry}", entry, strict=False):
        if character == "*":
            parts.append(f"{_LETTER}*")
        elif character == " ":
            parts.append(r"[\W_]{1,3}")
        elif previous.isalpha() and character.isalpha():
            parts.append(f"[{character}*]")
        else:
            parts.append(re.escape(character))
    return "".join(parts)
