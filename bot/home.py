"""The data folder, the address of the database, and the one way to write a file."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Self, cast

import platformdirs

from bot.errors import Refusal

IMPORTED = "imported"  # fetched or imported content; part of a backup
CACHE = "cache"  # whatever can be rebuilt; safe to delete
CONSENT = "consent.json"
DRAFT = ".part-"  # begins the name of a folder in which something is being written
_OURS = re.compile(r"\.part-(?:[0-9a-f]{16}(?:\.lock)?|[0-9a-z_]{8})")  # format 5 left the shorter


BAD_URL = (
    "TIGHTFIVE_DATABASE_URL is not like postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
    " In a password, write @ / ? # as %40 %2F %3F %23."
)
_URL = re.compile(r"postgres(?:ql)?://(?:[^@/?#]*@)?(?P<place>[^@?#]*)(?:\?[^@#]*)?")


@dataclass(frozen=True)
class Url:
    """The address of a PostgreSQL database. It prints without its user, password and options."""

    place: str
    secret: str = field(repr=False)

    @classmethod
    def read(cls, text: str) -> Self:
        if not (found := _URL.fullmatch(text)):
            raise Refusal(BAD_URL)
        return cls(found["place"], text)

    def __str__(self) -> str:
        return self.place


Address = Path | Url


class Home:
    def __init__(self, root: Path, url: Url | None = None) -> None:
        self.root = root
        self.config = root / "config.toml"
        self.token = root / "token"
        self.sqlite = root / "tightfive.db"
        self.url = url  # if there is one, it holds all that must last, and `sqlite` is not used
        self.database: Address = url or self.sqlite
        self.imported = root / IMPORTED
        self.cache = root / CACHE
        self.backups = root / "backups"
        self.consent = root / CONSENT

    @classmethod
    def locate(cls) -> Self:
        named = os.environ.get("TIGHTFIVE_HOME")
        root = (
            Path(named).expanduser() if named else platformdirs.user_data_path("tightfive", False)
        )
        if root.is_file():
            raise Refusal(f"{root} is a file. Set TIGHTFIVE_HOME to a folder.")
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        url = os.environ.get("TIGHTFIVE_DATABASE_URL", "").strip()
        return cls(root.resolve(), Url.read(url) if url else None)

    def sweep(self) -> None:
        sweep(self.root.rglob(f"{DRAFT}*"))

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Held by a bot on SQLite and by a restore. The system lets go if the process dies."""
        from filelock import FileLock, Timeout  # slow to import, and seldom needed

        try:
            held = FileLock(self.root / "bot.lock").acquire(blocking=False)
        except Timeout:
            raise Refusal(f"A bot is already running on {self.root}. Stop it first.") from None
        with held:
            yield


@contextmanager
def drafting(parent: Path) -> Iterator[Path]:
    """A private folder for unfinished work. A lock beside it tells `sweep` that it is in use."""
    from filelock import FileLock  # slow to import, and seldom needed

    folder = parent / f"{DRAFT}{secrets.token_hex(8)}"
    try:
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir(mode=0o700)
            yield folder
    finally:
        _discard(folder)


def sweep(drafts: Iterable[Path]) -> None:
    """Remove the drafts of processes that were killed while writing."""
    for folder in {draft.with_suffix("") for draft in drafts if _OURS.fullmatch(draft.name)}:
        from filelock import FileLock, Timeout

        with suppress(Timeout):
            FileLock(folder.with_suffix(".lock")).acquire(blocking=False).lock.release()
            _discard(folder)


def _discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file, readable by its owner alone, that appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with drafting(path.parent) as folder:
        draft = folder / "draft"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            yield cast(BinaryIO, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
