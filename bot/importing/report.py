"""What an import was asked to do, and what it understood and did."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from bot.tiers import Tier

Kind = Literal["jokes", "ratings", "headlines", "specials"]
NAMED = 10  # rejections named in a report; the rest are counted


@dataclass(frozen=True)
class Request:
    """The options of `data import`, which describe the operator's own files."""

    kind: Kind | None = None
    tier: Tier | None = None
    keep_tier: bool = False
    dry_run: bool = False
    encoding: str | None = None
    columns: dict[str, str] = field(default_factory=dict)  # a field's heading, or its position
    divider: str | None = None
    first_id: int | None = None
    unrated: float | None = None
    scale: tuple[int, int] | None = None  # of the ratings: the lowest and the highest
    progress: Callable[[str], object] = str  # is told what is under way


@dataclass
class Imported:
    name: str  # the file
    kind: str  # what it held, in the plural: "jokes", "ratings", "headlines", "specials"
    added: int = 0
    unchanged: int = 0  # already there
    rejected: int = 0
    problems: tuple[str, ...] = ()  # the first few rejections and remarks
    format: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # the heading used for each field
    ignored: list[str] = field(default_factory=list)  # the other headings
    first: str = ""
    last: str = ""
    duplicates: int = 0
    stricter: list[str] = field(default_factory=list)  # each joke whose tier was raised, and why

    def reject(self, where: str, cause: str) -> None:
        self.rejected += 1
        if self.rejected <= NAMED:
            at = self.rejected - 1  # before any remarks
            self.problems = (*self.problems[:at], f"{where}: {cause}", *self.problems[at:])

    def note(self, remark: str) -> None:
        if len(self.problems) < 2 * NAMED:
            self.problems += (remark,)


@dataclass
class Outcome:
    reports: list[Imported] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # a sentence each: what, and why


def quoted(value: object, length: int = 40) -> str:
    text = f"{value:g}" if isinstance(value, float) else " ".join(str(value).split())
    return f'"{text[:length]}…"' if len(text) > length else f'"{text}"'
