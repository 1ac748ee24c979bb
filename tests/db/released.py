"""A data folder as a released version left it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.home import Home
from tests.conftest import configure

ANN, BOB, CAT = (str(100000000000000001 + n) for n in range(3))
GUILD, OTHER_GUILD, FIRST_POST = 700000000000000001, 700000000000000002, 900000000000000001


def format_5(root):
    home = Home(root)
    root.mkdir()
    configure(home)
    with closing(sqlite3.connect(home.sqlite)) as db:
        db.executescript(Path(__file__).with_name("format_5.sql").read_text("utf-8"))
    return home
