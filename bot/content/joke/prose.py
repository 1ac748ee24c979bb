"""Where one joke ends and the next begins, in plain text."""

import re
from collections.abc import Iterator
from statistics import median

from bot.content.columns import Problems

_DIVIDER = re.compile(r"\s*(?:%+|[-=*_~]{3,})\s*")
_HEADING = re.compile(r"#+ ")
_NUMBER = re.compile(r"\d+[.)]\s+")
_BULLET = re.compile(r"[-*•]\s+")
_ANSWER = re.compile(r"\s*(?:A|Answer):")
_LONGEST_VERSE = 8  # lines; longer paragraphs are lists of jokes

_Block = list[tuple[int, str]]  # lines, with their numbers


def part(
    lines: list[str], skip: int, markdown: bool, problems: Problems
) -> Iterator[tuple[int, str]]:
    """Each joke, with the number of its first line."""
    divided = any(map(_DIVIDER.fullmatch, lines))
    blocks: list[_Block] = [[]]
    for number, line in enumerate(lines[skip:], start=skip + 1):
        parts = _DIVIDER.fullmatch(line) if divided else not line.strip()
        if parts or (markdown and _HEADING.match(line)):
            blocks.append([])
        elif blocks[-1] or line.strip():
            blocks[-1].append((number, line))
    blocks = [block for block in blocks if block]
    if blocks and not divided:
        blocks = _undivided(blocks, markdown, problems)
    return ((block[0][0], "\n".join(line for _, line in block)) for block in blocks)


def _undivided(paragraphs: list[_Block], markdown: bool, problems: Problems) -> list[_Block]:
    """The items of a list, or else the paragraphs, or else the lines."""
    lines = [line for paragraph in paragraphs for _, line in paragraph]
    unbroken = len(paragraphs) < 2 or median(map(len, paragraphs)) > _LONGEST_VERSE
    # In short paragraphs, a dash opens a line of dialogue.
    for marker in (_NUMBER, _BULLET) if unbroken or markdown else (_NUMBER,):
        marked = [bool(marker.match(line)) for line in lines]
        if sum(marked) > (1 if marked[0] else len(lines) / 2):
            return [item for paragraph in paragraphs for item in _items(paragraph, marker)]
    if unbroken:
        return [joke for paragraph in paragraphs for joke in _one_a_line(paragraph)]
    if len(lines) > len(paragraphs):
        problems.note("Empty lines were taken to part the jokes. With none, each line is a joke.")
    return paragraphs


def _items(paragraph: _Block, marker: re.Pattern[str]) -> list[_Block]:
    items: list[_Block] = []
    for number, line in paragraph:
        if (mark := marker.match(line)) or not items:
            items.append([])
        items[-1].append((number, line[mark.end() :] if mark else line))
    return items


def _one_a_line(paragraph: _Block) -> list[_Block]:
    jokes: list[_Block] = []
    for number, line in paragraph:
        if not (jokes and _ANSWER.match(line)):
            jokes.append([])
        jokes[-1].append((number, line))
    return jokes
