"""Backups, on request and on a schedule, and the way back from one."""

import shutil
import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from bot.app import App
from bot.backups import store
from bot.db import meta
from bot.db.database import open_database
from bot.db.files import files_of
from bot.db.migrate import migrate
from bot.errors import Refusal
from bot.home import DRAFT, Home, drafting, sweep
from bot.privacy import store as privacy
from bot.privacy.consent import Consent
from bot.servers.store import skip_missed_posts

KEEP_DAYS = 30
KEEP_LATEST = 3
WEEK = 7 * 86400
_BACKED_UP = "backed_up"  # in the database, since the next leader has another folder
_OURS = "????-??-??T??????Z-*"  # named for their time; other files in the folder are left alone


class Restored(NamedTuple):
    set_aside: Path | None  # what was there before
    choices_known: bool  # whether any record of opt-outs and deletions was found


class Backups:
    def __init__(self, app: App) -> None:
        self._app = app

    async def back_up(self, destination: Path) -> None:
        home = self._app.home
        if destination.is_dir():
            raise Refusal(f"{destination} is a folder. Name a file, such as tightfive.zip.")
        if destination.resolve().parent == home.root and destination.exists():
            raise Refusal(f"That would overwrite {destination.name} in the data folder.")
        if destination.exists() and not store.replaceable(destination):
            raise Refusal(f"{destination} exists and is not a backup. Choose another name.")
        try:
            await self._app.run_in_worker(store.write_backup, home, destination, self._app.clock())
        finally:  # a worker that is killed, now or earlier, leaves a whole copy behind
            sweep([*home.root.glob(f"{DRAFT}*"), *destination.parent.glob(f"{DRAFT}*")])

    async def on_schedule(self) -> None:
        app, now, hours = self._app, self._app.clock(), self._app.config.backup_hours
        self._prune(now)  # first, since a full disk may be what keeps a backup from being made
        if not (hours and app.leads):
            return
        last = await meta.get(app.db, _BACKED_UP)
        if last is None or not 0 <= now - last < hours * 3600:
            await self.back_up(store.dated(app.home, now, "scheduled"))
            await meta.put(app.db, _BACKED_UP, now)
            self._prune(now)

    def _prune(self, now: float) -> None:
        """Keeps the latest few and the first of each week, for 30 days.

        The newest outlasts that, unless it may hold data that has been deleted since.
        """
        made = {path: store.made_at(path) for path in sorted(self._app.home.backups.glob(_OURS))}
        scheduled = [path for path in made if path.name.endswith("-scheduled.zip")]
        weekly = {made[path] // WEEK: path for path in reversed(scheduled)}
        thinned = set(scheduled[:-KEEP_LATEST]) - set(weekly.values())
        expired = {path for path, at in made.items() if at < now - KEEP_DAYS * 86400}
        newest = max((path for path in made if path.suffix == ".zip"), default=None)
        if newest and made[newest] > self._app.consent.last_deletion():
            expired.discard(newest)
        for path in thinned | expired:
            path.unlink()


async def restore(home: Home, backup: Path, now: float, *, force: bool) -> Restored:
    """Replace the data with a backup's.

    This takes no App, because the database that it replaces may be past opening.
    """
    with _exclusively(home), drafting(home.root) as folder:
        staged = Home(folder)
        made = store.unpack(backup, staged)
        migrate(staged)
        occupied = store.holds_data(home, staged)
        if occupied and not force:
            raise Refusal(f"{home.url or home.root} already holds data. Add --force to replace it.")
        # Later backups, in the data folder or beside this one, know of later choices.
        consent = Consent(files_of(home))
        backups = {backup, *backup.parent.glob("*.zip"), *home.backups.glob("*.zip")}
        copies = [*filter(None, map(store.consent_in, backups))]
        copies += [home.consent.read_bytes()] if home.consent.exists() else []
        consent.absorb(copies)
        async with open_database(staged.database) as db:
            await skip_missed_posts(db, now)  # today's may have been made since the backup
            for member in await privacy.all_members(db):
                if consent.forgotten_at(member) >= made or consent.opted_out(member):
                    await privacy.delete_member(db, member)
        kept = _set_aside(home, now) if occupied else None
        _move_in(staged, home)
    return Restored(kept, bool(copies or consent.last_deletion()))


def _exclusively(home: Home) -> AbstractContextManager[None]:
    if not home.url:
        return home.exclusively()
    from bot.db.postgres.cluster import exclusively

    migrate(home)  # so that there are tables to fill
    return exclusively(home.url)


def _set_aside(home: Home, now: float) -> Path:
    kept = store.dated(home, now, "before-restore")
    while kept.exists():  # it may be the very file that is being restored
        kept = kept.with_stem(f"{kept.stem}+")
    try:
        store.write_backup(home, kept, now)
    except sqlite3.DatabaseError:
        kept = kept.with_suffix(".damaged")
        kept.parent.mkdir(exist_ok=True)
        for path in home.root.glob(f"{home.sqlite.name}*"):
            shutil.copy(path, f"{kept}{path.name.removeprefix(home.sqlite.name)}")
    return kept


def _move_in(staged: Home, home: Home) -> None:
    if home.url:
        from bot.db.postgres.schema import replace_all

        replace_all(home.url, staged)
        return
    shutil.rmtree(home.cache, ignore_errors=True)  # fitted on the data that is going
    for stale in home.root.glob(f"{home.sqlite.name}-*"):
        stale.unlink()
    staged.sqlite.replace(home.sqlite)
    if home.imported.exists():
        home.imported.rename(staged.root / "old")
    if staged.imported.exists():
        staged.imported.rename(home.imported)
