"""PostgreSQL for tests: a throwaway server, and databases on it.

`python -m tests.postgres ARGUMENTS` starts a server and runs pytest on it.
"""

import hashlib
import hmac
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from base64 import b64encode
from collections import deque
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from bot.db.postgres.blocking import connect
from bot.home import Url

_TEMPORARY = os.environ.get("TMPDIR", "/tmp")  # before a terminal command points it elsewhere


class Server:
    """Runs on loopback within a `with` block, and leaves nothing behind. `url` is a superuser's.

    Keywords are PostgreSQL's settings. Without `fsync`, a commit outlasts a crash of the server
    all the same, though not one of the machine.
    """

    def __init__(self, **settings):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.password = secrets.token_hex(8)
        self.url = f"postgresql://postgres:{self.password}@127.0.0.1:{self.port}/postgres"
        self._settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "fsync": "off",
            "shared_buffers": "32MB",
        } | settings
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="tightfive-postgres-", dir=_TEMPORARY))
        self.log = self._folder / "log"
        try:
            self._create()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if (self._folder / "data" / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._folder)

    def start(self):
        """Returns once it takes connections."""
        self._run("pg_ctl", "start", f"--log={self.log}")

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash, from which the next start recovers."""
        self._run("pg_ctl", "stop", f"--mode={mode}")

    def _create(self):
        (self._folder / "password").write_text(verifier(self.password))
        if self._user:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, self._user)
        login = ("--username=postgres", "--auth=scram-sha-256", "--pwfile=password")
        self._run("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        with (self._folder / "data" / "postgresql.conf").open("a") as file:
            file.writelines(f"{key} = '{value}'\n" for key, value in self._settings.items())

    def _run(self, name, *arguments):
        command = [_program(name), *arguments, "--pgdata=data"]
        subprocess.run(
            command, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL, check=True
        )


def _program(name):
    """Debian keeps the server's programs off the PATH."""
    debians = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    if found := shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *debians])):
        return found
    sys.exit(f"These tests need PostgreSQL 14 or later, and its {name} is not on the PATH.")


def verifier(password):
    """As the server stores it for SCRAM, but hashed once, since 4,096 rounds slow every login."""
    salt = secrets.token_bytes(16)
    salted = hashlib.pbkdf2_hmac("sha256", password.encode(), salt, 1)
    client, server = (hmac.digest(salted, key, "sha256") for key in (b"Client Key", b"Server Key"))
    parts = (b64encode(part).decode() for part in (salt, hashlib.sha256(client).digest(), server))
    return "SCRAM-SHA-256$1:{}${}:{}".format(*parts)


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


def tables(session):
    """In the order of their making, which is one that their foreign keys allow."""
    sql = "SELECT relname FROM pg_stat_user_tables WHERE schemaname = 'public' ORDER BY relid"
    return [name for (name,) in session.fetch(sql)]


def remember(url):
    """Keeps a copy of the rows for `CALL reset()`, which is far quicker than making a database."""
    with connect(url) as session:
        small = [name for name in tables(session) if name != "files"]
        session.run("CREATE SCHEMA fresh")
        for table in (*small, "files"):
            session.run(f"CREATE TABLE fresh.{table} AS TABLE {table}")
        steps = "".join(f"DELETE FROM {t}; INSERT INTO {t} TABLE fresh.{t};" for t in small)
        session.run(f"""
            CREATE PROCEDURE reset() LANGUAGE sql AS $$
                SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                WHERE datname = current_database() AND backend_type = 'client backend'
                  AND pid != pg_backend_pid() AND pid IN (SELECT pid FROM pg_locks);
                {steps}
                DELETE FROM files WHERE version NOT IN (SELECT version FROM fresh.files);
                INSERT INTO files
                SELECT * FROM fresh.files WHERE name NOT IN (SELECT name FROM files);
            $$""")


class Pooler:
    """Stands in for `connect`, and keeps sessions on one database open, as a pooler would.

    Starting a server process for each look at a saved file would take a third of the tests' time.
    """

    def __init__(self, url):
        self._url, self._idle, self._open = url, deque(), ExitStack()

    @contextmanager
    def connect(self, url, **settings):
        if settings or url != self._url:
            with connect(url, **settings) as session:
                yield session
            return
        try:
            session = self._idle.pop()
        except IndexError:
            session = self._open.enter_context(connect(url))
        try:
            yield session
        except BaseException:
            session.close()
            raise
        session.run("SELECT pg_advisory_unlock_all()")
        self._idle.append(session)

    def close(self):
        self._open.close()


if __name__ == "__main__":
    with Server() as server:
        pytest = [sys.executable, "-m", "pytest", f"--postgres={server.url}", *sys.argv[1:]]
        sys.exit(subprocess.run(pytest).returncode)
