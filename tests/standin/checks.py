"""What Discord would refuse: by its OpenAPI specification, and by limits that it leaves out."""

import json
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tests.standin.world import components_in, embed_texts

SPEC = Path(__file__).parents[3] / "shared" / "data" / "eval" / "discord-openapi.json"
ROW, BUTTON = 1, 2


def problems(method, path, body):
    """`path` is a template, as the specification spells it."""
    if SPEC.exists():
        yield from _against_spec(method, path, body)
    if isinstance(body, dict):
        yield from _past_limits(body.get("data") or body)


def _against_spec(method, path, body):
    if method.lower() not in _spec()["paths"].get(path, {}):
        yield "the specification has no such operation"
    elif body is not None:
        error = best_match(_validator(method, path).iter_errors(_with_text_ids(body)))
        if error:
            yield f"{error.json_path}: {error.message[:300]}"


def _past_limits(message):
    embeds = message.get("embeds") or ()
    if sum(len(text) for embed in embeds for text in embed_texts(embed)) > 6000:
        yield "embeds hold over 6,000 characters"
    if len(message.get("choices") or ()) > 25:
        yield "over 25 choices"
    items = list(components_in(message))
    ids = [item["custom_id"] for item in items if "custom_id" in item]
    if len(ids) != len(set(ids)):
        yield "a custom id is used twice"
    rows = [item["components"] for item in items if item["type"] == ROW]
    if len(rows) > 5:
        yield "over 5 rows"
    for row in rows:
        if len(row) > (5 if all(item["type"] == BUTTON for item in row) else 1):
            yield "a row holds more than 5 buttons or 1 select"
    for item in items:
        values = [option["value"] for option in item.get("options") or ()]
        if len(values) > 25 or len(values) != len(set(values)):
            yield "a select has over 25 options, or one value twice"


@cache
def _spec():
    spec = json.loads(SPEC.read_bytes())
    # It omits media channels, which discord.py lists wherever an option takes a forum.
    spec["components"]["schemas"]["ChannelTypes"]["oneOf"].append({"const": 16})
    return spec


@cache
def _validator(method, path):
    request = _spec()["paths"][path][method.lower()]["requestBody"]
    schema = request["content"]["application/json"]["schema"]
    return Draft202012Validator(schema | {"components": _spec()["components"]})


def _with_text_ids(value, under=None):
    """Discord takes an id as a number too, which its specification does not say."""
    match value:
        case {"id": int(id)} if under in ("attachments", "emoji", "default_values"):
            return value | {"id": str(id)}
        case dict():
            return {key: _with_text_ids(inner, key) for key, inner in value.items()}
        case list():
            return [_with_text_ids(inner, under) for inner in value]
    return value
