"""Checks an installation, and says how to mend what is wrong. It repairs and downloads nothing."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from bot.config import load_config, load_token
from bot.db import scripts
from bot.db.files import files_of
from bot.db.migrate import format_and_size
from bot.db.sqlite import damage
from bot.downloads.service import RETRY, missing_jokes
from bot.embedding import NO_RUNTIME, has_runtime, load_embedder
from bot.errors import DAMAGED, Refusal, diagnose
from bot.home import Home
from bot.privacy.consent import Consent

SPARE_BYTES = 200e6  # beyond the two copies of the database that a backup makes

Status = Literal["ok", "note", "fault"]  # with a note the bot still works
Verdict = tuple[Status, str]


class Finding(NamedTuple):
    check: str
    status: Status
    detail: str


def examine(home: Home, try_token: Callable[[str], Verdict]) -> Iterator[Finding]:
    checks: dict[str, Callable[[Home], Verdict]] = {
        "config": _config,
        "token": lambda home: _token(home, try_token),
        "data": _data,
        "models": _models,
        "database": _database,
        "disk": _disk,
    }
    for name, check in checks.items():
        try:
            yield Finding(name, *check(home))
        except Exception as error:
            if not (cause := diagnose(error)):
                raise
            yield Finding(name, "fault", cause)


def _config(home: Home) -> Verdict:
    load_config(home)
    return "ok", str(home.config) if home.config.exists() else f"Defaults; no {home.config}."


def _token(home: Home, try_token: Callable[[str], Verdict]) -> Verdict:
    if not (token := load_token(home)):
        return "note", "There is none, so only the terminal works. Run `tightfive setup`."
    if os.name == "posix" and home.token.exists() and home.token.stat().st_mode & 0o077:
        return "fault", f"Other users can read it. Run `chmod 600 {home.token}`."
    return try_token(token)


def _data(home: Home) -> Verdict:
    version, _ = format_and_size(home)
    if not version:
        return (
            "note",
            f"Only the starter jokes so far. The first start fetches more, as does {RETRY}.",
        )
    if scripts.after(version):
        return "note", "Not checked until the database is upgraded."
    if missing := missing_jokes(home):
        return "note", f"Without {', '.join(source.name for source in missing)}. Run {RETRY}."
    return "ok", "Every collection of jokes is here."


def _models(home: Home) -> Verdict:
    if not has_runtime():
        return "note", NO_RUNTIME
    try:
        config = load_config(home)
    except Refusal:
        return "note", "Not checked until the config is mended."
    try:
        load_embedder(config.embedding_folder, download=False)
    except Refusal:
        if config.embedding_folder:
            raise
        return "note", (
            "No embedding model yet, so searches go by words alone. The first search with downloads"
            " on fetches it, or set `embedding_folder`."
        )
    return "ok", "The embedding model loads."


def _database(home: Home) -> Verdict:
    version, size = format_and_size(home)
    if version or not home.url:
        Consent(files_of(home))
    if not version:
        return "ok", "It will be made at the first start."
    if not home.url and damage(home.sqlite):
        return "fault", DAMAGED
    state = f"PostgreSQL at {home.url}" if home.url else "Sound"
    upgrade = " It will be backed up and upgraded at the next start." * bool(scripts.after(version))
    detail = f"{state}, {size / 1e6:.1f} MB.{upgrade}"
    if home.url and home.sqlite.exists():
        return "note", (
            f"{detail} No deletion reaches {home.sqlite}, which is no longer used."
            " Delete it once its data has been moved."
        )
    return "ok", detail


def _disk(home: Home) -> Verdict:
    if not os.access(home.root, os.W_OK):
        return "fault", f"{home.root} is read-only. Give this user write access to it."
    free = shutil.disk_usage(home.root).free
    needed = SPARE_BYTES
    with suppress(Exception):  # the database's own check says what is wrong with it
        needed += 2 * format_and_size(home)[1]
    if free < needed:
        return "fault", f"{free / 1e6:,.0f} MB free. Make room for {needed / 1e6:,.0f} MB."
    return "ok", f"{free / 1e9:,.1f} GB free in {home.root}."
