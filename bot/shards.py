"""Which servers a process serves. Discord puts each on shard `(id >> 22) % total`, and DMs on 0."""

import re
from typing import NamedTuple, Self

from bot.errors import Refusal

MOST = 4096  # ten million servers
# For use in a query that is given the fields of a `Shards`.
OURS = "(coalesce(guild, 0) >> 22) % :total BETWEEN :first AND :last"


class Shards(NamedTuple):
    first: int
    last: int
    total: int

    @classmethod
    def read(cls, text: str, total: int) -> Self:
        if not (found := re.fullmatch(r"\s*(\d{1,6})(?:\s*-\s*(\d{1,6}))?\s*", text)):
            raise Refusal("--shards takes one shard or a range, such as 2 or 0-3.")
        first, last = int(found[1]), int(found[2] or found[1])
        if not first <= last < total:
            raise Refusal(f"Of {total} shards, a range lies within 0-{total - 1}, lowest first.")
        return cls(first, last, total)

    @property
    def ids(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def share(self) -> float:
        """Of all servers. Below 1, other processes have the rest."""
        return len(self.ids) / self.total

    def has(self, guild: int | None) -> bool:
        return self.first <= ((guild or 0) >> 22) % self.total <= self.last


ALL = Shards(0, 0, 1)  # on as many shards as Discord advises
