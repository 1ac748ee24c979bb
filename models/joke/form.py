"""Tell a question-and-answer joke from a story or a one-liner."""

import re

# Past these lengths a question is part of a story, and what follows it is more story.
LONGEST_SETUP = 220
LONGEST_PUNCHLINE = 260

_QUESTION_LABEL = re.compile(r"(?:Q|Question)\s*[:.]\s*", re.IGNORECASE)
_ANSWER_LABEL = re.compile(r"(?<![^\s?])(?:A\s*:|(?i:answer)\s*:|(?<=\n)A\.(?=\s))\s*")
_QUESTION_END = re.compile(r"""\?[?!]*["”'’)]?\s+""")


def split_punchline(text: str) -> tuple[str, str] | None:
    """The setup and punchline of a question-and-answer joke, without "Q:" and "A:"."""
    text = text.strip()
    if label := _QUESTION_LABEL.match(text):
        text = text[label.end() :]
    answers = list(_ANSWER_LABEL.finditer(text))
    if len(answers) > 1:
        return None
    if answers and (label or text[: answers[0].start()].rstrip().endswith("?")):
        setup, punchline = text[: answers[0].start()].rstrip(), text[answers[0].end() :]
        return (setup, punchline) if setup and punchline else None
    end = _QUESTION_END.search(text)
    if end is None:
        return None
    setup, punchline = text[: end.end()].rstrip(), text[end.end() :]
    short = len(setup) <= LONGEST_SETUP and len(punchline) <= LONGEST_PUNCHLINE
    return (setup, punchline) if short and "\n" not in setup else None
