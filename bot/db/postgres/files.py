"""The files of `bot.db.files` as rows of one table."""

import errno
import io
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import BinaryIO

from bot.db.database import Database
from bot.db.files import Files
from bot.db.postgres.blocking import Session, connect
from bot.db.postgres.connection import LOCK, for_locks
from bot.home import Url


class Table(Files):
    def __init__(self, url: Url) -> None:
        self._url = url
        self._locked: dict[int, Session] = {}  # by thread

    def versions(self, folder: str) -> dict[str, int]:
        sql = "SELECT name, version FROM files WHERE starts_with(name, $1)"
        with self._session() as session:
            return dict(sorted(map(tuple, session.fetch(sql, f"{folder}/"))))

    def open(self, name: str) -> BinaryIO:
        with self._session() as session:
            data = session.value("SELECT data FROM files WHERE name = $1", name)
        if data is None:
            raise FileNotFoundError(errno.ENOENT, "No such file in the database", name)
        return io.BytesIO(data)

    @contextmanager
    def replacing(self, name: str) -> Iterator[BinaryIO]:
        yield (file := io.BytesIO())
        with self._session() as session:
            put(session, name, file.getvalue())

    def delete(self, name: str) -> None:
        with self._session() as session:
            session.run("DELETE FROM files WHERE name = $1", name)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """What is done under it uses the same connection, and so fails if the lock is lost."""
        with connect(self._url, **for_locks()) as session:
            session.run(LOCK, name)
            self._locked[threading.get_ident()] = session
            try:
                yield
            finally:
                del self._locked[threading.get_ident()]

    def _session(self) -> AbstractContextManager[Session]:
        locked = self._locked.get(threading.get_ident())
        return nullcontext(locked) if locked else connect(self._url)


def put(session: Session, name: str, data: bytes) -> None:
    session.run(
        """INSERT INTO files (name, data) VALUES ($1, $2)
           ON CONFLICT (name) DO UPDATE SET data = excluded.data, version = excluded.version""",
        name,
        data,
    )


async def all_versions(db: Database) -> dict[str, int]:
    """Cheap enough to ask for every second."""
    return dict(await db.look_up("SELECT name, version FROM files"))
