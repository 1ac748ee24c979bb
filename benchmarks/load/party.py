"""Members who each do the same thing at the same moment, in servers of their own, and its cost."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from benchmarks.load.rig import Rig, Run, Send
from tests.standin.menu import BUTTON, CHANNEL_SELECT, SELECT, usable
from tests.standin.process import until
from tests.standin.world import Channel, Interaction, Message

# Who acts, as an offset from the member's own id. Any multiple of OTHER is one more newcomer.
MEMBER, OTHER, MANAGER = 0, 10**9, -(10**9)

MODAL = 9
POSTING_SECONDS = 20


def kind_of(control: dict[str, Any]) -> str:
    """The same for two controls that differ only in what they are about."""
    parts = [part for part in control["custom_id"].split(":") if not part.isdigit()]
    kind = ":".join(parts[: 3 if parts[0] == "settings" else 2])
    return re.sub(r"^settings:\w+:open$", "settings:open", re.sub("clean|edgy|adult", "TIER", kind))


@dataclass
class Log:
    """What each step cost, and what has been offered and used, to tell what is left out."""

    runs: dict[str, list[Run]] = field(default_factory=lambda: defaultdict(list))
    offered: set[str] = field(default_factory=set)
    used: set[str] = field(default_factory=set)
    custom_ids: set[str] = field(default_factory=set)


class Turn(NamedTuple):
    """Where one member has got to."""

    member: int
    channel: Channel
    messages: Sequence[Message] = ()
    interaction: Interaction | None = None


Turns = list[Turn]


class Party:
    """A value that is a function is called for each member, so that no two send the same."""

    def __init__(self, rig: Rig, log: Log, members: Turns) -> None:
        self.rig, self.log, self.members, self.discord = rig, log, members, rig.discord
        self.discord.managers.update(one.member + MANAGER for one in members)

    async def command(self, name: str, /, by: int = MEMBER, **options: Any) -> Turns:
        self.log.used |= {f"/{name}", *(f"/{name} {option}" for option in options)}
        shown = (f"{k}:{v}" if isinstance(v, str) else k for k, v in options.items())

        def send(one: Turn) -> Interaction:
            values = {key: _value(value, one) for key, value in options.items()}
            return self.discord.command(one.member + by, one.channel, name, **values)

        return await self._step(" ".join([f"/{name}", *shown]), self.members, send)

    async def complete(self, name: str, option: str, text: Callable[[Turn], str]) -> None:
        """Autocomplete, with some of the text typed."""
        self.log.used.add(step := f"/{name} {option} (autocomplete)")

        def send(one: Turn) -> Interaction:
            typed = {option: text(one)[: 1 + one.member % 12]}
            return self.discord.command(one.member, one.channel, name, focused=option, **typed)

        await self._step(step, self.members, send)

    async def on_message(self, name: str, turns: Turns, note: str = "", by: int = MEMBER) -> Turns:
        self.log.used.add(name)
        return await self._step(
            f"{name} {note}".strip(),
            turns,
            lambda one: self.discord.command_on(one.member + by, one.messages[0], name),
        )

    async def press(
        self, kind: str, turns: Turns, *values: str, by: int = MEMBER, nth: int = 0
    ) -> Turns:
        """Those who are offered the control use it. In a select, they take `values` or the last."""

        def matching(one: Turn) -> list[tuple[Message, dict[str, Any]]]:
            return [(m, c) for m in one.messages for c in usable(m) if kind_of(c) == kind]

        def send(one: Turn) -> Interaction:
            message, control = matching(one)[nth]
            self.log.custom_ids.add(control["custom_id"])
            chosen = values or _last_choice(control, one)
            copy = replace(message, body=dict(message.body))  # `turns` can be used again
            return self.discord.use(one.member + by, copy, control, *chosen)

        self.log.used.add(kind)
        return await self._step(" ".join(["", kind, *values]), filter(matching, turns), send)

    async def submit(self, turns: Turns, **fields: Any) -> Turns:
        """Fills in the form that the last step opened."""
        form = f"{next(reversed(self.log.runs)).strip()} (form)"
        self.log.used.add(form)

        def send(one: Turn) -> Interaction:
            values = {key: _value(value, one) for key, value in fields.items()}
            return self.discord.submit(one.interaction, **values)

        return await self._step(f" {form}", filter(_has_form, turns), send)

    def say(self, text: Callable[[Turn], str]) -> Turns:
        return [
            one._replace(messages=[self.discord.say(one.member, one.channel, text(one))])
            for one in self.members
        ]

    async def posted(self, words: str) -> Turns:
        """Waits for a public message with these words in each channel, and gives the latest."""
        channels, latest = {one.channel for one in self.members}, {}

        def everywhere() -> bool:
            for message in self.discord.messages.values():
                if message.channel in channels and not message.ephemeral and words in message.text:
                    latest[message.channel] = [message]
            return len(latest) == len(channels)

        with suppress(TimeoutError):
            await asyncio.wait_for(until(everywhere, 0.1), POSTING_SECONDS)
        await self.rig.idle()
        return self._noted(
            one._replace(messages=latest.get(one.channel, ())) for one in self.members
        )

    async def _step(
        self, name: str, turns: Iterable[Turn], send: Callable[[Turn], Interaction]
    ) -> Turns:
        sent: Turns = []

        def sending(one: Turn) -> Send:
            def now() -> Interaction:
                interaction = send(one)
                sent.append(one._replace(messages=interaction.replies, interaction=interaction))
                return interaction

            return now

        run = await self.rig.all_at_once(map(sending, turns))
        self.log.runs[name] = [*self.log.runs.pop(name, []), run]
        if any(map(_has_form, sent)):
            self.log.offered.add(f"{name.strip()} (form)")
        return self._noted(sent)

    def _noted(self, turns: Iterable[Turn]) -> Turns:
        turns = list(turns)
        self.log.offered |= {kind_of(c) for one in turns for m in one.messages for c in usable(m)}
        return turns


def offering(one: Turn, custom_id: str, *values: str) -> Turn:
    """With a control that would take too long to come by: a button, or a select of `values`."""
    options = [{"label": value, "value": value} for value in values]
    control = {"type": SELECT if values else BUTTON, "custom_id": custom_id, "options": options}
    body = {"components": [{"type": 1, "components": [control | {"style": 2}]}]}
    return one._replace(messages=[replace(one.messages[0], body=body)])


def _value(value: Any, one: Turn) -> Any:
    return value(one) if callable(value) else value


def _last_choice(control: dict[str, Any], one: Turn) -> list[object]:
    if control["type"] == CHANNEL_SELECT:
        return [one.channel]
    return [option["value"] for option in control.get("options", ())[-1:]]


def _has_form(one: Turn) -> bool:
    return bool(one.interaction and (one.interaction.callback or {}).get("type") == MODAL)
