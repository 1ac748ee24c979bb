"""Databases for tests, on the server that `--postgres` names."""

import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

from bot.db.postgres.blocking import connect
from bot.home import Url

_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename != 'files'"


@contextmanager
def database(server):
    """A new, empty one."""
    name = f"tightfive_test_{secrets.token_hex(4)}"
    with connect(Url.read(server)) as session:
        session.run(f"CREATE DATABASE {name}")
    try:
        yield Url.read(urlsplit(server)._replace(path=f"/{name}").geturl())
    finally:
        with connect(Url.read(server)) as session:
            session.run(f"DROP DATABASE {name} WITH (FORCE)")


def remember(url):
    """Keeps a copy of the rows for `reset`, which is far quicker than making a database."""
    with connect(url) as session:
        tables = [name for (name,) in session.fetch(_TABLES)]
        session.run("CREATE SCHEMA fresh")
        for table in (*tables, "files"):
            session.run(f"CREATE TABLE fresh.{table} AS TABLE {table}")
        steps = "".join(f"DELETE FROM {t}; INSERT INTO {t} TABLE fresh.{t};" for t in tables)
        session.run(f"""
            CREATE PROCEDURE reset() LANGUAGE sql AS $$
                SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                WHERE datname = current_database() AND pid != pg_backend_pid()
                  AND backend_type = 'client backend';
                {steps}
                DELETE FROM files WHERE version NOT IN (SELECT version FROM fresh.files);
                INSERT INTO files
                SELECT * FROM fresh.files WHERE name NOT IN (SELECT name FROM files);
            $$""")


def reset(url):
    with connect(url) as session:
        session.run("CALL reset()")
