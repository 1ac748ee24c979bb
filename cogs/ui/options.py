"""A text option with autocomplete."""

from collections.abc import Awaitable, Callable, Mapping
from itertools import islice

from discord import app_commands

from bot.client import Interaction, TightFive
from bot.servers.zones import zones_like
from cogs.ui.text import clip

MAX_CHOICES = 25
MAX_NAME = 100


class Suggested(app_commands.Transformer[TightFive]):
    """Annotate an option as `app_commands.Transform[str, Suggested(suggest)]`.

    `suggest` gives the choices for what has been typed, as {name: value}, best first. After a paste
    or a change of channel Discord sends a choice's name in place of its value, so `suggest` must
    find a choice by its whole name too. The command gets the value, or else the text as typed.
    """

    def __init__(
        self,
        suggest: Callable[[Interaction, str], Awaitable[Mapping[str, str]]],
        max_length: int = MAX_NAME,
    ) -> None:
        self._suggest, self._max_length = suggest, max_length

    @property
    def max_value(self) -> int:
        return self._max_length

    async def autocomplete(  # type: ignore[override]
        self, interaction: Interaction, typed: str, /
    ) -> list[app_commands.Choice[str]]:
        choices = await self._suggest(interaction, typed.strip()[: self._max_length])
        return [
            app_commands.Choice(name=clip(name, MAX_NAME), value=value)
            for name, value in islice(choices.items(), MAX_CHOICES)
        ]

    async def transform(self, interaction: Interaction, typed: str, /) -> str:
        choices = await self.autocomplete(interaction, typed)
        wanted = typed.strip().casefold()
        return next((one.value for one in choices if one.name.casefold() == wanted), typed)


def containing(typed: str, choices: Mapping[str, str]) -> dict[str, str]:
    """The usual `suggest`, for a short list."""
    return {name: value for name, value in choices.items() if typed.casefold() in name.casefold()}


async def _zones(interaction: Interaction, typed: str) -> dict[str, str]:
    return zones_like(typed)


Zone = app_commands.Transform[str, Suggested(_zones)]
