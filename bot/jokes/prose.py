"""Divides plain text and Markdown into jokes, or refuses where two ways are plausible.

The layout suggests a divider. Its result is accepted unless some block reads as less than a joke
(a title, a set-up, a reply) or as more than one.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from bot.errors import Refusal
from bot.importing.files import File
from bot.importing.report import NAMED, Imported, quoted
from bot.importing.text import LIST_MARKS, without_list_marks

_NO_ANSWER = r"(?![\s*_]{0,20}(?:A|Answer|Punchline)[:.][\s*_])"  # it stays with its question
DIVIDERS = {  # by the names that --divider takes
    "%": r"^ *%+$",
    "rule": r"^ *(?:(?:[-=*_~—–+#] ?){3,}|[*—–][-—–]?|</(?:details|section|article)>)$",
    "heading": r"^#+ +",
    **LIST_MARKS,
    "blank": r"\n\n" + _NO_ANSWER,
    "double-blank": r"\n{3,}",
    "line": r"\n" + _NO_ANSWER,
    "pair": r"\n",
}
_LAST_RULE = re.compile(rf"(?:{DIVIDERS['%']}|{DIVIDERS['rule']})\Z", re.MULTILINE)
_SECTION = "\0"  # stands where a title was, and always divides
_ABOUT_JOKES = (  # an introduction or a closing remark
    r"(?:.{0,200}\b(?:https?:|collection of|contribut|submit|pull request|feel free|thanks for read"
    r"|this (?:file|repo|page|list))|\W*(?:welcome|enjoy|a list of|©|copyright)"
    r"|.{0,200}\b(?:these|here|our|your|best|favou?rite) (?:\S+ ){0,3}(?:joke|pun)s?\b"
    r"|(?=.{0,60}\b(?:joke|pun)s?\b)(?!I\b)[^\n.?!,]{0,60}[.!]?(?!.|\n.))"
)
# A remark or a section's name, in a paragraph after a list's item.
_TAIL = re.compile(rf"[.!\"”]\n\n++((?:(?i:{_ABOUT_JOKES}).*|[A-Z][\w &'’-]{{0,40}}:?))\Z")
_TITLES = (
    r"(?:\A|(?<=\n\n))(?:[-=]+\n *)?\w[^\n.?!,]{0,50}\n(?:={3,}|-{10,})$",  # underlined
    r"(?:\A|(?<=\n\n))(?:[\w'’&-]+ ){0,4}(?:jokes|puns|one-liners):?(?:\n-+)?$",
    # A heading, unless it is a set-up: a question or, below the top level, a sentence.
    r"^(?:#|#++(?! (?:\S+ ){5}|.*\.$)|#++(?=.*\b(?:jokes|puns)\b)) .*(?<!\?)(?<!\.\.\.)$",
    r"^(?:\w[\w ]{0,20}: )?https?://\S+$|^!?\[[^]\n]*\]\(\S*\)$",  # a link by itself
    r"^\W{0,3}(?:(?:added|submitted|generated) (?:by|on)|last updated|source:)\W.{0,80}$",
)
_MARKDOWN_PAPERWORK = (
    r"\A---\n(?:\w+:.*\n)+---$",  # front matter
    r"^#+ \W*(?:contribut|licen[cs]e|credits|install|usage|(?:table of )?contents).*(?:\n(?!#).*)*",
    # Under the title: badges, a lone quotation, and sentences that speak of the collection.
    r"\A[\s\0]*# .*(?<!\?)$(?:\n++(?! ?[-*•\d]\W|.*\?$)"
    rf"(?=\[!|<(?!details)|>(?![\s\S]*\n\n>)|{_ABOUT_JOKES}).+){{1,9}}",
)

UNFINISHED = ("?", "...", "…")
_QUESTION = r"\W*(?:(?:Q|Question|Set-?up)\W*[:.]|(?:Wh(?:y|at(?! if)|o|ere)|How)\b)"
_RIDDLE = re.compile(rf"(?:{_QUESTION}|\W*Did you hear).*?[?\n]\W{{0,9}}\w", re.I)  # answered
_NEW_JOKE = re.compile(  # of which one joke seldom has two
    r"^[ *_>]*(?:(?:Wh(?:y|at) |How |Did you hear).*\?\s+\S|(?:Q|Question|Set-?up)\W*:)", re.M
)
_SETUP = re.compile(rf"(?i:{_QUESTION})[^.?!\n]*\?[*_]*\Z|(?s:.*)[:,][*_]*\Z")
_PART = re.compile(  # what is seldom a whole joke: a title, or a reply
    r"(?:\S+ ){1,3}\S*\w\Z|\[[\w ]*\]\Z|\W+\Z"
    r"|\W*(?:Because|But|Then|S?[Hh]e (?:said|says)|(?:\w+ ){1,3}replie[sd])\b"
)
_SEQUEL = re.compile(  # what more often goes on with a joke than opens one
    r"[*_]*(?:\.\.|…|(?:And|So(?!,? (?:an?|this|two)\b)|Finally|Suddenly|Apparently|Turns out"
    r"|The next|He(?! who)|She|His|Her|They['’]\w+|They were|It(?:['’]s| was)(?! \w+ (?:to|that))"
    r"|That(?:['’]s| was)|I (?:said|replied|told (?:him|her|them))"
    r"|The (?:\w+ ){1,3}(?:says|asks|answers|responds|looks|\w+d(?=[,:] [\"“])))\b"
    r"|[\"“][^\"”]+[,?!][\"”],? [a-z])"
)
_LABEL = re.compile(r"(?!knock)(?:[\w'’-]+ ){0,2}[\w'’-]+\n", re.IGNORECASE)
_SPEECH = re.compile(r"(?!Q:|Question|Joke)[A-Z]\w{0,11}: (?!.*\b[A-Z]\w+: ).*(?:\nA: .*)*")
_ONE_LINER = re.compile(r"\W*(?!It\b|When h)[A-Z](?![\w ]{0,15}:)(?:\S* ){5}.*(?<!\.\.)[^,:;…]$")


class Block(NamedTuple):
    line: int
    text: str


# The doubtful blocks, what they may be, and a divider that would read them otherwise.
Objection = tuple[list[Block], str, str | None]


def divide(file: File, chosen: str | None, report: Imported) -> list[Block]:
    from ftfy.fixes import remove_terminal_escapes  # slow to import

    def set_aside(title: re.Match[str]) -> str:
        report.ignored += [quoted(title[0].lstrip(_SECTION))] * (len(report.ignored) < NAMED)
        return _SECTION + "\n" * title[0].count("\n")

    text, markdown = "\n".join(map(str.rstrip, file.lines)), file.suffix == ".md"
    text = remove_terminal_escapes(text).replace("\xa0", " ")  # either would hide a list's mark
    if chosen != "heading" and not _has(text, "%"):
        for pattern in _MARKDOWN_PAPERWORK * markdown + _TITLES:
            text = re.sub(pattern, set_aside, text, flags=re.MULTILINE | re.IGNORECASE)
    divider = chosen or _likeliest(text, markdown)
    if divider not in DIVIDERS and not _has(text, divider):
        raise Refusal(f"{file.name} has no line {quoted(divider)}. Try {', '.join(DIVIDERS)}.")
    blocks = list(_split(text, divider))
    if blocks and not chosen and divider != "%":
        _check(file, text, divider, blocks)
    report.format = f"text, with --divider {divider}"
    lines, jokes = [block.line for block in blocks], [block.text for block in blocks]
    if divider == "pair":
        lines, jokes = lines[::2], ["\n".join(jokes[n : n + 2]) for n in range(0, len(jokes), 2)]
    return list(map(Block, lines, without_list_marks(jokes)))


def _pattern(divider: str) -> str:
    return DIVIDERS.get(divider, f"^ *{re.escape(divider)}$")


def _has(text: str, divider: str) -> bool:
    return bool(re.search(_pattern(divider), text, re.MULTILINE))


def _split(text: str, divider: str) -> Iterator[Block]:
    line = 1
    for n, part in enumerate(re.split(f"({_pattern(divider)}|{_SECTION})", text, flags=re.M)):
        if n % 2 == 0 and (joke := _LAST_RULE.sub("", part.rstrip()).strip()):
            yield Block(line + part[: -len(part.lstrip())].count("\n"), joke)
        line += part.count("\n")


def _likeliest(text: str, markdown: bool) -> str:
    if found := [divider for divider in ("%", "rule", "heading") if _has(text, divider)]:
        return found[0]
    heights = [paragraph.count("\n") + 1 for _, paragraph in _split(text, "blank")]
    unbroken = len(heights) < 2 or median(heights) > 8
    lines = [line for _, line in _split(text, "line")]
    # In short paragraphs of plain text, a dash opens a line of dialogue.
    for divider in LIST_MARKS if unbroken or markdown else ("id", "number"):
        marked = [_has(line, divider) for line in lines]
        bare = lines and re.fullmatch(DIVIDERS[divider], lines[0])
        if _has(text, divider) and (bare or sum(marked) > (1 if marked[0] else len(lines) / 2)):
            return divider
    return "line" if unbroken else "blank"


def _check(file: File, text: str, divider: str, blocks: list[Block]) -> None:
    for found, may_be, rival in _objections(file, text, divider, blocks):
        if found:
            choices = " or ".join(f"--divider {one}" for one in (divider, rival) if one)
            raise Refusal(
                f"In {file.name}, {quoted(found[0].text)} may be {may_be}. Check line"
                f" {', '.join(str(block.line) for block in found[:NAMED])}. Choose with {choices},"
                " or put a line of % between jokes; --dry-run shows the result."
            )


def _objections(file: File, text: str, divider: str, blocks: list[Block]) -> Iterator[Objection]:
    marked = divider not in ("line", "blank")
    tall = [block for block in blocks if marked or "\n" in block.text]
    counts = {block: _one_liners(block.text) for block in tall}
    # Where most blocks of several lines are plainly one joke, it takes more to doubt the rest.
    most = 1 if sum(n for n in counts.values() if n > 1) > len(tall) else 7 if marked else 2
    crowded = [b for b in tall if counts[b] > most or len(_NEW_JOKE.findall(b.text)) > 1]
    finer = "blank" if any("\n\n" in block.text for block in crowded) else "line"
    yield crowded, "several jokes", finer

    ends = [block for block in {blocks[0], blocks[-1]} if re.match(_ABOUT_JOKES, block.text, re.I)]
    if divider in LIST_MARKS:
        lines = ["", *text.split("\n")]  # a mark is on its joke's first line, or just above
        ends = [b for b in blocks if not _has("\n".join(lines[b.line - 1 : b.line + 1]), divider)]
        ends += [Block(line, tail[1]) for line, joke in blocks if (tail := _TAIL.search(joke))]
    yield sorted(ends), "a title or a remark", None
    if marked:
        return

    labelled = [block for block in tall if _LABEL.match(block.text)]
    if len(labelled) > max(2, len(blocks) / 2):
        yield labelled, "a joke under a label, which would be told with it", None

    part = "a title or a part of a joke"
    starts = {block.line for block in _split(text, "double-blank")}
    wider_gaps = len(starts) - text.count(_SECTION) - 1
    coarser = "double-blank" if divider == "blank" and wider_gaps > 0 else None
    if coarser and wider_gaps >= len(blocks) / 4:
        inside = [b for b in blocks if b.line not in starts and not _RIDDLE.match(b.text)]
        yield inside, part, coarser
    halves = [b for b in blocks if b.text.endswith("?") or len(b.text) < 25 <= len(blocks)]
    if len(halves) > len(blocks) / 3:
        yield halves, part, "pair"
    yield _under_own_headings(file, blocks), part, "heading"
    yield _parts(file, divider, blocks), part, coarser


def _one_liners(block: str) -> int:
    """How many of its lines could stand alone, if most could."""
    lines = [line for line in block.split("\n") if line]
    whole = sum(
        bool(_RIDDLE.match(x) or (_ONE_LINER.match(x) and not (_SEQUEL.match(x) or _PART.match(x))))
        for x in lines
    )
    answered = len(lines) == 2 and lines[0].endswith("?")
    return whole if whole > 0.6 * len(lines) and not (answered or _SETUP.match(lines[0])) else 0


def _under_own_headings(file: File, blocks: list[Block]) -> list[Block]:
    """The later paragraphs of short sections, whose headings may each name one joke."""
    headings = [n for n, line in enumerate(file.lines, start=1) if _has(line, "heading")]
    sections = [(n, list(its)) for n, its in groupby(blocks, lambda b: bisect(headings, b.line))]
    return [
        block
        for n, section in sections
        if n and len(blocks) < 5 * len(sections)
        if not re.search(r"jokes|puns|liners", file.lines[headings[n - 1] - 1], re.IGNORECASE)
        for block in section[1:]
        if not _RIDDLE.match(block.text)
    ]


def _parts(file: File, divider: str, blocks: list[Block]) -> list[Block]:
    indented = [b for b in blocks if file.lines[b.line - 1].startswith(("  ", "\t"))]
    found = indented if divider == "blank" and len(indented) < len(blocks) / 2 else []
    found += [block for block in blocks if _PART.match(block.text)]
    sequels = []
    for one, other in pairwise(blocks):
        if _RIDDLE.match(one.text) or _RIDDLE.match(other.text):
            continue
        dialogue = _SPEECH.fullmatch(one.text) and _SPEECH.fullmatch(other.text)
        answered = one.text.endswith(UNFINISHED) and len(other.text) < 30
        wrapped = one.text[0].isupper() and one.text[-1].isalpha() and other.text[0].islower()
        if dialogue or _SETUP.match(one.text):
            found.append(one)
        elif _SEQUEL.match(other.text) or answered or wrapped:
            sequels.append(other)
    # Some whole jokes open as sequels do. Few go on where the file has other ways to break a line.
    breaks_lines = divider == "line" or median(block.text.count("\n") for block in blocks) >= 1
    usual = len(blocks) / (10 if breaks_lines else 50)
    return sorted({*found, *(sequels if len(sequels) > usual else ())})
