"""The kinds of joke that a member says they like, or never want."""

from collections.abc import Iterator, Mapping

from bot.app import App
from bot.errors import Refusal
from bot.jokes import store
from bot.jokes.wording import kind_name, may_name
from bot.tiers import Place

MOST_AT_ONCE = 20
HIDDEN = "a kind that cannot be named here"


class Preferences:
    def __init__(self, app: App) -> None:
        self._app = app

    async def of(self, member: str) -> dict[str, bool]:
        """By kind: True for a like, False for never."""
        return (await store.history(self._app.db, member)).preferences

    async def state(
        self, member: str, place: Place, *, like: str = "", never: str = "", clear: str = ""
    ) -> None:
        """Each is a list with commas, as typed. If one name is unknown, nothing changes."""
        typed = {None: clear, True: like, False: never}
        changes = {k: how for how, text in typed.items() for k in await self._parse(text, place)}
        if changes:
            await self.change(member, changes)

    async def change(self, member: str, changes: Mapping[str, bool | None]) -> None:
        """By kind. None takes back whatever they said."""
        if self._app.consent.opted_out(member):
            raise Refusal("You opted out, so I cannot remember that. Use /privacy to opt back in.")
        await store.prefer(self._app.db, member, changes)

    async def _parse(self, text: str, place: Place) -> list[str]:
        topics, kinds = self._app.joke_topics, []
        known = (await self._app.fitted_jokes.get()).kinds
        names = [name for name in text.split(",") if name.strip()]
        if len(names) > MOST_AT_ONCE:
            raise Refusal(f"Name {MOST_AT_ONCE} kinds at a time, or fewer.")
        for name in names:
            kind = (await topics.named(name, place)).topic.kind
            if kind not in known:  # only a misspelt name waits for the index
                kind = (await topics.search(name, place)).topic.kind
            if not kind:
                offered = ", ".join(sorted([*await topics.kinds(place)][:50]))
                raise Refusal(
                    f"“{name.strip()[:40]}” is not a kind that I know, so I changed nothing."
                    f" Try: {offered}."
                )
            kinds.append(kind)
        return kinds


def shown_name(kind: str, place: Place) -> str:
    return kind_name(kind) if may_name(kind, place) else HIDDEN


def describe(preferences: dict[str, bool], place: Place) -> Iterator[str]:
    for lead, wanted in ("You like", True), ("You never want", False):
        if names := [shown_name(k, place) for k, liked in preferences.items() if liked == wanted]:
            yield f"{lead}: {', '.join(sorted(names))}"
    if not preferences:
        yield "You have not told me of any kinds that you like or never want."
