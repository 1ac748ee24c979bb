"""What is kept as whole files: members' choices, imported ratings and fitted models.

A name is a path within the data folder, such as `imported/ratings/jester-2.npz`. On PostgreSQL the
files are rows, so that every process has them. Every call blocks.
"""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from bot.home import DRAFT, Home, replacing


class Files(ABC):
    @abstractmethod
    def versions(self, folder: str) -> dict[str, int]:
        """The files below a folder, by name, each with a number that rises when it is written."""

    @abstractmethod
    def open(self, name: str) -> BinaryIO:
        """Raises FileNotFoundError if there is none."""

    @abstractmethod
    def replacing(self, name: str) -> AbstractContextManager[BinaryIO]:
        """Write a file that appears whole or not at all."""

    @abstractmethod
    def delete(self, name: str) -> None: ...

    @abstractmethod
    def lock(self, name: str) -> AbstractContextManager[object]:
        """For a change that depends on what was there."""

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read()


def files_of(home: Home) -> Files:
    if not home.url:
        return Folder(home.root)
    from bot.db.postgres.files import Table

    return Table(home.url)


class Folder(Files):
    def __init__(self, root: Path) -> None:
        self._root = root

    def versions(self, folder: str) -> dict[str, int]:
        found = {}
        for path in sorted((self._root / folder).rglob("*")):
            name = path.relative_to(self._root).as_posix()
            if f"/{DRAFT}" not in name and path.is_file():
                found[name] = path.stat().st_mtime_ns
        return found

    def open(self, name: str) -> BinaryIO:
        return (self._root / name).open("rb")

    def replacing(self, name: str) -> AbstractContextManager[BinaryIO]:
        return replacing(self._root / name)

    def delete(self, name: str) -> None:
        (self._root / name).unlink(missing_ok=True)

    def lock(self, name: str) -> AbstractContextManager[object]:
        from filelock import FileLock  # slow to import, and seldom needed

        return FileLock(self._root / f"{name}.lock")
