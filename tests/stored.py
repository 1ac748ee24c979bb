"""What an installation holds, seen from outside the bot, on either database."""

from contextlib import contextmanager

from bot.db import sqlite
from bot.db.database import stream
from bot.db.files import files_of
from bot.db.postgres import blocking
from bot.home import CACHE
from tests import postgres

_ON_POSTGRES_ALONE = ("files", "leases", "schema_version")


def tables(home):
    if not home.url:
        with sqlite.connect(home.sqlite) as db:
            return sqlite.tables(db)
    with blocking.connect(home.url) as session:
        return [name for name in postgres.tables(session) if name not in _ON_POSTGRES_ALONE]


def rows(home):
    """Every table's, in an order that does not depend on the database."""
    if not home.url:
        found = {t: list(stream(home.sqlite, f"SELECT * FROM {t}")) for t in tables(home)}
    else:
        with blocking.connect(home.url) as session:
            found = {t: map(tuple, session.fetch(f"TABLE {t}")) for t in tables(home)}
    return {table: sorted(held, key=repr) for table, held in found.items()}


def holds(home, text):
    """Whether the text is in any file or, on PostgreSQL, in any row."""
    contents = [path.read_bytes() for path in home.root.rglob("*") if path.is_file()]
    if home.url:
        contents += [data for (data,) in stream(home.url, "SELECT data FROM files")]
        contents += [repr([rows(home), *stream(home.url, "TABLE leases")]).encode()]
    return any(text.encode() in content for content in contents)


def saved_model(home, kind):
    """The name of its file. There is never more than one."""
    (name,) = files_of(home).versions(f"{CACHE}/{kind}")
    return name


def put(home, name, content):
    with files_of(home).replacing(name) as file:
        file.write(content)


def cut_short(home, name, size):
    put(home, name, files_of(home).read(name)[:size])


def copy_files(source, destination, folder):
    files = files_of(source)
    for name in files.versions(folder):
        put(destination, name, files.read(name))


@contextmanager
def another_writer(home):
    """Gives two functions: one holds up every write, as another program may, and one lets go."""
    if not home.url:
        with sqlite.connect(home.sqlite) as db:
            yield lambda: db.execute("BEGIN IMMEDIATE"), lambda: db.execute("COMMIT")
    else:
        hold = f"BEGIN; LOCK {', '.join(tables(home))} IN EXCLUSIVE MODE"
        with blocking.connect(home.url) as session:
            yield lambda: session.run(hold), lambda: session.run("COMMIT")
