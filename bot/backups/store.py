"""The backup file: a zip of the database, the `imported` folder, members' choices and its time.

The database in it is always SQLite, so that any backup can be restored on either.
"""

import shutil
import sqlite3
import time
import zipfile
import zlib
from datetime import datetime
from pathlib import Path

from bot.db.files import files_of
from bot.db.sqlite import connect, damage, tables
from bot.errors import Refusal
from bot.home import CONSENT, IMPORTED, Home, drafting, replacing
from bot.privacy.consent import Consent, Record

_MADE = "made-at.txt"
MAX_CONSENT_BYTES = 200_000_000
MAX_EXPANSION = 200  # real backups unpack to under ten times their size


def dated(home: Home, now: float, occasion: str) -> Path:
    return home.backups / f"{time.strftime('%Y-%m-%dT%H%M%SZ', time.gmtime(now))}-{occasion}.zip"


def made_at(dated: Path) -> float:
    return datetime.strptime(dated.name[:18], "%Y-%m-%dT%H%M%S%z").timestamp()


def write_backup(home: Home, destination: Path, now: float) -> None:
    """Safe beside a running bot. `now` is no later than the snapshot."""
    with drafting(home.root) as folder:
        snapshot, files = Home(folder).sqlite, files_of(home)
        if home.url:
            from bot.db.postgres import schema

            schema.dump(home.url, snapshot)
        else:
            with connect(home.sqlite) as db:
                db.execute("VACUUM INTO ?", (str(snapshot),))  # consistent, and with no free pages
        with (
            replacing(destination) as file,
            zipfile.ZipFile(
                file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive,
        ):
            archive.writestr(_MADE, repr(now))
            archive.write(snapshot, snapshot.name)
            archive.writestr(CONSENT, Consent(files).copy())
            for name in files.versions(IMPORTED):
                archive.writestr(name, files.read(name))


def replaceable(path: Path) -> bool:
    """An earlier backup, or an empty file such as `mktemp` makes."""
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return path.is_file() and not path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return _MADE in archive.namelist()


def unpack(backup: Path, into: Home) -> float:
    """Unpack a backup into an empty folder and check it. Returns when it was made."""
    try:
        with zipfile.ZipFile(backup) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
            if size > MAX_EXPANSION * backup.stat().st_size:
                raise Refusal(f"{backup} unpacks to {size:,} bytes, far more than a backup would.")
            if size > shutil.disk_usage(into.root).free:
                raise Refusal(f"{backup} needs {size:,} bytes, and the disk has less than that.")
            made = float(archive.open(_MADE).read(100))
            if CONSENT in archive.namelist():
                Record.model_validate_json(archive.open(CONSENT).read(MAX_CONSENT_BYTES))
            imported = [name for name in archive.namelist() if name.startswith(f"{IMPORTED}/")]
            archive.extractall(into.root, [into.sqlite.name, *imported])
        if problem := damage(into.sqlite):
            raise sqlite3.DatabaseError(problem)
        with connect(into.sqlite) as db:
            db.execute("SELECT 1 FROM ratings LIMIT 1")
            db.execute("PRAGMA journal_mode = WAL")
    except (zipfile.BadZipFile, zlib.error, sqlite3.DatabaseError, EOFError, KeyError, ValueError):
        raise Refusal(
            f"{backup} is damaged or is not a Tight Five backup. Nothing was changed."
        ) from None
    return made


def consent_in(backup: Path) -> bytes | None:
    """None for a backup of format 5, and for a file that is damaged or no backup at all."""
    try:
        with zipfile.ZipFile(backup) as archive:
            archive.getinfo(_MADE)
            return archive.open(CONSENT).read(MAX_CONSENT_BYTES)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError):
        return None


def holds_data(home: Home, staged: Home) -> bool:
    """Whether a restore would replace anything but the empty database of a first start."""
    if files_of(home).versions(IMPORTED):
        return True
    if home.url:
        from bot.db.postgres import schema

        with connect(staged.sqlite) as db:
            return schema.occupied(home.url, _of_data(db))
    try:
        with connect(home.sqlite) as db:
            return any(db.execute(f"SELECT 1 FROM {table}").fetchone() for table in _of_data(db))
    except sqlite3.DatabaseError:
        return True


def _of_data(db: sqlite3.Connection) -> list[str]:
    return [table for table in tables(db) if table not in ("meta", "counters")]
