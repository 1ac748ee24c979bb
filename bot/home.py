"""The data folder, and the one way to write a file in it."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self, cast

import platformdirs

from bot.errors import Refusal

DRAFT = ".part-"  # begins the name of a folder in which something is being written


class Home:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.config = root / "config.toml"
        self.token = root / "token"
        self.database = root / "tightfive.db"
        self.imported = root / "imported"  # fetched or imported content; part of a backup
        self.cache = root / "cache"  # whatever can be rebuilt; safe to delete
        self.backups = root / "backups"
        self.consent = root / "consent.json"  # outside the database, so a restore cannot undo it

    @classmethod
    def locate(cls) -> Self:
        named = os.environ.get("TIGHTFIVE_HOME")
        root = (
            Path(named).expanduser() if named else platformdirs.user_data_path("tightfive", False)
        )
        if root.is_file():
            raise Refusal(f"{root} is a file. Set TIGHTFIVE_HOME to a folder.")
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(root.resolve())

    def sweep(self) -> None:
        """Remove the drafts of processes that were killed while writing."""
        for draft in list(self.root.rglob(f"{DRAFT}*")):
            with suppress(FileNotFoundError):  # its writer is alive, and has just finished
                if time.time() - draft.stat().st_mtime > 3600:
                    shutil.rmtree(draft)

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Held by a running bot and by a restore. The system lets go if the process dies."""
        from filelock import FileLock, Timeout  # slow to import, and seldom needed

        try:
            held = FileLock(self.root / "bot.lock").acquire(blocking=False)
        except Timeout:
            raise Refusal(f"A bot is already running on {self.root}. Stop it first.") from None
        with held:
            yield


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file, readable by its owner alone, that appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=DRAFT) as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            yield cast(BinaryIO, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
