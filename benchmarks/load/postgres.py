"""The seed on a PostgreSQL server of this machine, and that server's CPU time."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from bot.db.migrate import format_and_size, migrate
from bot.db.postgres import blocking, schema
from bot.home import Home, Url


def moved(seeded: Home, server: Url) -> Home:
    """In a database named after the folder, which is kept for the next run."""
    name = f"tightfive_{seeded.root.name.replace('-', '_')}"
    with blocking.connect(server) as session:
        if not session.value("SELECT 1 FROM pg_database WHERE datname = $1", name):
            session.run(f"CREATE DATABASE {name}")
    home = Home(seeded.root.with_suffix(".postgres"), url := _beside(server, name))
    home.root.mkdir(exist_ok=True)
    migrate(home)
    if not schema.occupied(url, ["ratings"]):
        start = time.perf_counter()
        schema.replace_all(url, seeded)
        print(f"Moved to PostgreSQL in {time.perf_counter() - start:.0f} s", flush=True)
        with blocking.connect(url) as session:
            session.run("VACUUM")  # or autovacuum would run during a measurement
    print(f"The database takes {format_and_size(home)[1] / 1e6:,.0f} MB", flush=True)
    return home


@contextmanager
def copy_of(url: Url) -> Iterator[Url]:
    name = urlsplit(url.secret).path[1:]
    with blocking.connect(_beside(url, "postgres")) as session:
        session.run(f"DROP DATABASE IF EXISTS {name}_copy")
        session.run(f"CREATE DATABASE {name}_copy TEMPLATE {name} STRATEGY FILE_COPY")
        try:
            yield _beside(url, f"{name}_copy")
        finally:
            session.run(f"DROP DATABASE {name}_copy WITH (FORCE)")


def cpu_seconds(url: Url) -> float:
    """Of all the server's processes, those that have ended too."""
    server = _server_process(url)
    ended = sum(map(int, _status(server)[13:15])) / os.sysconf("SC_CLK_TCK")
    running = 0.0
    for child in Path(f"/proc/{server}/task/{server}/children").read_text().split():
        with suppress(OSError):
            running += time.clock_gettime(~int(child) << 3 | 2)  # as clock_getcpuclockid gives
    return ended + running


@cache
def _server_process(url: Url) -> int:
    with blocking.connect(url) as session:
        return int(_status(session.value("SELECT pg_backend_pid()"))[1])


def _status(process: int) -> list[str]:
    return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()


def _beside(url: Url, name: str) -> Url:
    return Url.read(urlsplit(url.secret)._replace(path=f"/{name}").geturl())
