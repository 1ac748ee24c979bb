"""Finding stand-up specials, remembering who has seen which, and adding an operator's own."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from bot.app import App
from bot.errors import Refusal
from bot.importing.report import Imported
from bot.specials import bundle, store
from bot.specials.wording import Found, Wording, billing
from bot.tiers import Place, Tier
from models.specials.catalogue import embed_labels
from models.specials.finder import Finder

MAX_DESCRIPTION = 2000
MAX_OWN = 5000
BATCH = 25  # specials indexed and saved at a time, so that an interrupted import keeps its work


@dataclass(frozen=True)
class _Loaded:
    revision: int
    finder: Finder
    wording: Wording


class Specials:
    def __init__(self, app: App) -> None:
        self._app = app
        self._loaded: _Loaded | None = None
        self._loading = asyncio.Lock()

    async def find(
        self,
        description: str,
        place: Place,
        count: int = 10,
        *,
        member: str | None = None,
        genre: str | None = None,
        like: str | None = None,
        flipped: Collection[str] = (),
        include_seen: bool = False,
    ) -> Found:
        """The best specials first. With no description, the most typical of `genre`."""
        if len(description) > MAX_DESCRIPTION:
            raise Refusal(f"Describe it in at most {MAX_DESCRIPTION:,} characters.")
        loaded, key = await self.load(), genre_key(genre) if genre else None
        seen = await store.seen(self._app.db, member) if member else set()
        blocked = (item for item in place.overrides if not place.shows(Tier.CLEAN, item))
        barred = {loaded.wording.ids.get(item.removeprefix("special:"), "") for item in blocked}
        result = await asyncio.to_thread(
            loaded.finder.find,
            description,
            self._app.embedding.embedder,
            count,
            genre=key,
            like=like,
            flipped=flipped,
            hidden=barred if include_seen else barred | seen,
        )
        return loaded.wording.found(result, place, seen, count)

    async def identify(self, handle: str) -> str:
        """The id of the special with this short handle."""
        if id := (await self.load()).wording.ids.get(handle):
            return id
        raise Refusal("That special is no longer in the catalogue.")

    async def heading(self, handle: str) -> str | None:
        """What the special with this handle is called, in words fit for any channel."""
        loaded = await self.load()
        if id := loaded.wording.ids.get(handle):
            catalogue = loaded.finder.catalogue
            special = catalogue.specials[catalogue.positions[id]]
            return ": ".join(billing(special, Place()))
        return None

    async def mark_seen(self, member: str, id: str, *, toggle: bool = False) -> None:
        """Hide a special from a member; with `toggle`, bring back one that is hidden."""
        app = self._app
        if toggle and id in await store.seen(app.db, member):
            await store.unmark_seen(app.db, member, id)
        elif app.consent.opted_out(member):
            raise Refusal("You have opted out, so I keep no list of what you have seen.")
        else:
            await store.mark_seen(app.db, member, id, app.clock())

    async def is_ready(self) -> bool:
        """Whether a search can start without loading the catalogue."""
        loaded = self._loaded
        return loaded is not None and loaded.revision == await store.revision(self._app.db)

    async def load(self) -> _Loaded:
        """The catalogue as it is now, with whatever a terminal command has just imported."""
        async with self._loading:
            revision = await store.revision(self._app.db)
            if self._loaded is None or self._loaded.revision != revision:
                added = await store.catalogues(self._app.db)
                finder = await asyncio.to_thread(bundle.finder, added)
                self._loaded = _Loaded(revision, finder, Wording(finder.catalogue.specials))
            return self._loaded

    async def import_records(
        self, name: str, records: Sequence[tuple[str, Any]], *, dry_run: bool = False
    ) -> Imported:
        """Add the specials that `read_specials` found in a file."""
        from bot.specials import importer as own  # a search has no use for its parsers

        app, report = self._app, Imported(name, "specials")
        transcripts = await asyncio.to_thread(own.validate, records, report)
        embedder = await app.embedding.load()
        embedded = embedder is not None
        stored = await store.digests(app.db)
        shipped = {
            own.identity(one.comedian, one.title)
            for one in bundle.catalogue().specials
            if one.transcribed
        }
        new = [
            one
            for id, one in {one.id: one for one in transcripts}.items()
            if own.identity(one.comedian, one.title) not in shipped
            and stored.get(id) not in (one.digest(True), one.digest(embedded))
        ]
        if len(stored.keys() | {one.id for one in new}) > MAX_OWN:
            raise Refusal(f"{name} would take your own specials past {MAX_OWN:,}. None was added.")
        for start in () if dry_run else range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            labelled = await asyncio.to_thread(own.with_subjects, batch)
            vectors = await asyncio.to_thread(
                embed_labels, [one.special() for one in labelled], embedder
            )
            files = await app.run_in_worker(own.index, labelled, vectors)
            digests = [(one.id, one.digest(embedded)) for one in batch]
            await store.add(
                app.db, [(*one, file) for one, file in zip(digests, files, strict=True)]
            )
        report.added, report.unchanged = len(new), len({one.id for one in transcripts}) - len(new)
        return report

    async def remove(self, id: str) -> None:
        if id not in await store.digests(self._app.db):
            raise Refusal(f"{id} is not a special that you added. Their ids begin with `own:`.")
        await store.remove(self._app.db, id)


def genre_key(typed: str) -> str:
    """The genre that has this key, or this in its name."""
    names, wanted = bundle.genre_names(), typed.strip().casefold()
    matches = [key for key, name in names.items() if wanted in (key, name.casefold())]
    matches = matches or [key for key, name in names.items() if wanted in name.casefold()]
    if len(matches) != 1:
        raise Refusal(f"Choose one of these genres: {', '.join(names)}.")
    return matches[0]
