"""The records in JSON or JSON Lines, however they are wrapped."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from bot.errors import Refusal
from bot.importing.files import File
from bot.importing.report import Imported

MAX_BYTES = 30_000_000  # parsed, JSON takes many times its size

_JSON_LINES = re.compile(r"\s*[{\[].*[}\]]\s*\n\s*[{\[]")
_COLLECTIONS = {"jokes", "headlines", "ratings", "articles"}
_FIELDS = {"text", "joke", "setup", "punchline", "question", "answer", "body", "headline", "rating"}
_INHERITED = {"category", "tier", "flags", "tags"}


def json_documents(file: File, report: Imported) -> Iterator[tuple[str, Any]]:
    """The one document of a JSON file, or those of JSON Lines, each with its place."""
    if file.suffix in (".jsonl", ".ndjson") or _JSON_LINES.match(file.text):
        parts = [(f"line {n}", line) for n, line in enumerate(file.text.split("\n"), start=1)]
    else:
        parts = [("", file.text)]
    for where, text in parts:
        try:
            if text.strip():
                yield where, json.loads(text, strict=False)
        except (ValueError, RecursionError) as error:
            if not where:
                raise Refusal(f"{file.name} is not valid JSON: {error}.") from None
            report.reject(where, "is not valid JSON")


def json_records(file: File, report: Imported) -> list[tuple[str, dict[str, str]]]:
    """Each record with its place. Nested keys read `flags.nsfw`, and a list's read `#0`."""
    if len(file.data) > MAX_BYTES:
        raise Refusal(f"{file.name} is over {MAX_BYTES // 10**6} MB of JSON. Split it.")
    try:
        return [
            (where, dict(_flattened(record)))
            for where, document in json_documents(file, report)
            for record in _records(document, {}, report, listed=bool(where))
        ]
    except RecursionError:
        raise Refusal(f"{file.name} is nested too deeply.") from None


def _records(
    value: Any, outer: dict[str, Any], report: Imported, listed: bool = False
) -> Iterator[dict[str, Any]]:
    """Each takes the flags and the category of whatever it is wrapped in."""
    if isinstance(value, list) and not listed:
        for item in value:
            yield from _records(item, outer, report, listed=True)
    elif isinstance(value, list):
        yield {f"#{n}": cell for n, cell in enumerate(value)} | outer
    elif not isinstance(value, dict):
        yield {"text": value} | outer
    else:
        inner = {k: v for k, v in value.items() if isinstance(v, list | dict)}
        lists = {k: v for k, v in inner.items() if isinstance(v, list)}
        named = {k: v for k, v in inner.items() if k.lower() in _COLLECTIONS}
        if not named and (listed or any(k.lower() in _FIELDS and k not in inner for k in value)):
            yield outer | value
        elif len(lists) > 1 and _FIELDS & {key.lower().rstrip("s") for key in lists.keys() - named}:
            yield from (dict(zip(lists, row, strict=True)) for row in zip_longest(*lists.values()))
        elif not named and len(value) > 1 and all(map(_is_pair, value.values())):
            for pair in value.values():  # it may be the halves of one joke, not a group of two
                yield from _records(pair, outer, report, listed=True)
        elif wrapped := named or lists or (inner if len(inner) == 1 < len(value) else {}):
            outer = outer | {k: v for k, v in value.items() if type(v) is bool or k in _INHERITED}
            report.ignored += sorted(lists.keys() - wrapped.keys() - outer.keys())
            for key, items in wrapped.items():
                group = {"group": key} if len(wrapped) > 1 else {}
                yield from _records(items, outer | group, report)
        else:  # keyed by id
            for key, item in value.items():
                yield from _records(item, outer | {"key": key}, report, listed=len(value) > 1)


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            parts = value if isinstance(value, list) else [value]
            text = "\n".join(str(part) for part in parts if isinstance(part, str | int | float))
            yield prefix + key, text.encode(errors="replace").decode()  # JSON can spell a surrogate


def _is_pair(value: Any) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [str, str]
