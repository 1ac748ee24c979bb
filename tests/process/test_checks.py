"""The stand-in's checks are worth something only if they refuse what Discord refuses."""

import pytest

from tests.standin.checks import problems

CALLBACK = "/interactions/{interaction_id}/{interaction_token}/callback"


def row(*ids):
    return {"type": 1, "components": [{"type": 2, "style": 1, "custom_id": id} for id in ids]}


def found(data):
    return " ".join(problems("POST", CALLBACK, {"type": 4, "data": data}))


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        ({"embeds": [{"description": "x" * 3001}] * 2}, "6,000"),
        ({"components": [row("a"), row("a")]}, "twice"),
        ({"components": [row(id) for id in "abcdef"]}, "5 rows"),
        ({"components": [row(*"abcdef")]}, "5 buttons"),
        ({"choices": [{"name": "a", "value": "a"}] * 26}, "25 choices"),
    ],
)
def test_limits(data, problem):
    assert problem in found(data)


def test_the_specification(shared_data):
    assert not found({"content": "x" * 2000, "components": [row("a" * 100)]})
    assert found({"content": "x" * 2001})
    assert found({"components": [row("a" * 101)]})
