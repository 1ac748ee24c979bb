"""Errors whose message is meant for a person."""

import sqlite3


class Refusal(Exception):
    """Something cannot be done. The message names the cause and, if there is one, the remedy."""


class Unavailable(Exception):
    """The database server cannot be used just now. The message is for the operator alone."""


DAMAGED = (
    "The database is damaged. Stop the bot and run `tightfive restore FILE --force`"
    " with the newest file in the data folder's backups."
)
_DATABASE_FAULTS = {
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_FULL: "The disk is full, so nothing was saved. Free some space and try again.",
    sqlite3.SQLITE_READONLY: "The data folder is read-only. Give this user write access to it.",
    sqlite3.SQLITE_CANTOPEN: "The database cannot be opened. Check the data folder's permissions.",
    sqlite3.SQLITE_IOERR: "The disk refused a read or write. Check its health and free space.",
    sqlite3.SQLITE_BUSY: "Another program is holding the database. Try again when it has finished.",
}


def diagnose(error: BaseException) -> str | None:
    """One line for the operator, or None if the error is a bug and deserves its traceback."""
    match error:
        case Refusal() | Unavailable() | ChildProcessError():
            return str(error)
        case sqlite3.Error(sqlite_errorcode=code):
            return _DATABASE_FAULTS.get(code & 0xFF)  # the high bytes refine the primary code
        case OSError(strerror=str(cause), filename=name):
            return f"{cause}: {name}" if name else f"{cause}."
    return None
