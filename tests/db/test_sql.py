"""SQL stays in store modules, which no import linter can see."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SQL = re.compile(r"\s*(SELECT .*|INSERT INTO |UPDATE \w+ SET|DELETE FROM |PRAGMA )", re.DOTALL)


def holds_sql(path):
    nodes = ast.walk(ast.parse(path.read_text("utf-8")))
    return any(isinstance(node, ast.Constant) and SQL.match(str(node.value)) for node in nodes)


def test_only_stores_hold_sql():
    sources = [path for top in ("bot", "cogs", "models") for path in (ROOT / top).rglob("*.py")]
    holders = {path for path in sources if holds_sql(path)}
    assert ROOT / "bot/ratings/store.py" in holders
    assert [p for p in holders if p.name != "store.py" and ROOT / "bot/db" not in p.parents] == []
