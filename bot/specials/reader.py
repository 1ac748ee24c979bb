"""Reads specials out of transcripts, subtitles and JSON Lines."""

import html
import re
from pathlib import PurePath
from typing import Any

from bot.errors import Refusal
from bot.importing.files import File
from bot.importing.records import json_documents
from bot.importing.report import Imported

Record = tuple[str, dict[str, Any]]  # its place in the file, if it has one, and its fields

GAP_MS = 40  # a frame: a whole cue that comes again after longer was said again

_NAME = re.compile(
    r"(?:(?P<comedian>[^(\[]+?)(?: [-–—] |[:：] ))?(?P<title>.+?)"
    r"(?: \[[\w-]{11}\])?(?:\.(?:eng?|en-\w+|sdh|cc))*"  # a video's id, and the language
)
_RELEASE_TAGS = ["year", "screen_size", "source", "video_codec", "audio_codec"]
_WORD_TIME = re.compile(r"<[\d:.]+>")
_TIME = r"\d+(?::\d\d){1,2}(?:[.,]\d+)?"
_LABEL = re.compile(  # a time stamp or a numbered speaker: in brackets, or leading a line
    rf"[\[(](?:{_TIME}(?: ?-+>? ?{_TIME})?|speaker[ _]?\d+)[\])]:?"
    rf"|^(?:{_TIME}(?:,{_TIME})?$|\d\d?:\d\d:\d\d (?!-)|speaker[ _]?\d+:)",
    re.IGNORECASE | re.MULTILINE,
)
_CUE = re.compile(r"\d *--> *\d")
_SPEAKER = re.compile(r"^(?:- ?|>> ?)?(?:[A-Z(][\w.'’)-]* ?){1,4}+: ", re.MULTILINE)


def read_specials(file: File, report: Imported) -> list[Record]:
    if file.suffix in (".jsonl", ".ndjson"):
        report.format = "JSON Lines"
        return [(where, _fields(one)) for where, one in json_documents(file, report)]
    if file.suffix not in (".txt", ".srt", ".vtt"):
        raise Refusal(f"{file.name}: specials come as .txt, .srt, .vtt or .jsonl files.")
    timed = _CUE.search(text := _LABEL.sub("", file.text))
    report.format = "subtitles" if timed else "a transcript"
    return [("", {"text": _dialogue(file.name, text) if timed else text} | _named(file))]


def _fields(document: Any) -> dict[str, Any]:
    pairs = document.items() if isinstance(document, dict) else ()
    return {key.strip().lower(): value for key, value in pairs}


def _named(file: File) -> dict[str, Any]:
    """From `Comedian - Title (Year)`. The title ends where a release's tags begin."""
    from guessit import guessit  # slow to import

    parts = _NAME.fullmatch(" ".join(PurePath(file.name).stem.replace("_", " ").split()))
    comedian, title = parts.groups() if parts else (None, "")
    guess: Any = guessit(title, {"type": "movie", "includes": _RELEASE_TAGS})
    tags = guess.matches
    if " " in title and "screen_size" not in tags:
        tags.pop("source", None)  # as in "Charlotte's Web"
    starts = [tags[tag][0].start for tag in _RELEASE_TAGS if tag in tags]
    title = title[: min(filter(None, starts), default=None)].rstrip(" .-([")
    year = next((found.value for found in tags.get("year", ()) if found.start), None)
    title = title if " " in title or comedian else title.replace(".", " ")
    return {"comedian": comedian, "title": title, "year": year}


def _dialogue(name: str, subtitles: str) -> str:
    from pysubs2 import SSAFile

    vtt = subtitles.lstrip().startswith("WEBVTT")
    cues = SSAFile.from_string(_WORD_TIME.sub("", subtitles), "vtt" if vtt else "srt")
    if len(cues) < len(_CUE.findall(subtitles)):
        raise Refusal(f"Some cues in {name} are not timed as SubRip or WebVTT: 00:01:02,500.")
    labelled = len(_SPEAKER.findall(subtitles)) > len(cues) / 4  # a few may be speech
    said: list[str] = []
    for before, cue in zip([None, *cues], cues, strict=False):
        # pysubs2 leaves WebVTT's notes and cue names attached, after an empty line.
        text = html.unescape(cue.plaintext.split("\n\n")[0] if vtt else cue.plaintext)
        text = _SPEAKER.sub(lambda name: "" if labelled or name[0].isupper() else name[0], text)
        lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
        # A rolling caption begins with the last lines of the one before.
        most = min(len(lines) - bool(before and cue.start - before.end > GAP_MS), 5)
        repeated = max((n for n in range(1, most + 1) if said[-n:] == lines[:n]), default=0)
        said += lines[repeated:]
    return " ".join(said)
