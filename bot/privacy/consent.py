"""Who has opted out, and who asked to be forgotten when.

This is a file, so that it survives damage to a SQLite database, and is copied into each backup.
A restore adds up every copy that it can find. It holds a keyed hash of each id, which recognises a
member who turns up again but lists nobody.
"""

import hmac
import secrets
import threading
from collections.abc import Callable, Iterable

from pydantic import BaseModel, Field, ValidationError

from bot.db.files import Files
from bot.errors import Refusal
from bot.home import CONSENT


class Choices(BaseModel):
    """Those made under one key. A member's time in `forgotten` is that of their latest choice."""

    key: str = Field(default_factory=secrets.token_hex)
    forgotten: dict[str, float] = {}
    opted_out: set[str] = set()

    def digest(self, member: str) -> str:
        return hmac.digest(self.key.encode(), member.encode(), "sha256").hex()

    def choose(self, digest: str, at: float, *, opted_out: bool) -> None:
        self.forgotten[digest] = at
        (self.opted_out.add if opted_out else self.opted_out.discard)(digest)


class Record(Choices):
    others: list[Choices] = []  # from the backups of another installation, with another key


class Consent:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._turn = threading.Lock()  # or a reload could undo a change in another thread
        self._read()

    def reload(self) -> None:
        """Take in what another process has added."""
        with self._turn:
            self._read()

    def opted_out(self, member: str) -> bool:
        record = self._record
        return bool(record.opted_out or record.others) and self._latest(member)[1]

    def forgotten_at(self, member: str) -> float:
        """When a member's data was last deleted, or 0."""
        return self._latest(member)[0]

    def last_deletion(self) -> float:
        return max((at for one in self._all() for at in one.forgotten.values()), default=0)

    def note(self, member: str, at: float, opted_out: bool | None = None) -> None:
        """A deletion, with the member's choice from now on if they made one."""

        def edit(record: Record) -> None:
            before, was_out = self._latest(member)
            out = was_out if opted_out is None else opted_out
            record.choose(record.digest(member), max(at, before + 0.001), opted_out=out)

        self._change(edit)

    def copy(self) -> bytes:
        return self._record.model_dump_json().encode()

    def absorb(self, copies: Iterable[bytes]) -> None:
        """Add other copies of the file. Of a member's choices, the latest stands."""
        theirs = [Record.model_validate_json(copy) for copy in copies]

        def edit(record: Record) -> None:
            for other in (one for copy in theirs for one in (copy, *copy.others)):
                if not record.forgotten:
                    record.key = other.key
                ours = next((one for one in self._all() if one.key == other.key), None)
                if ours is None:
                    record.others.append(ours := Choices(key=other.key))
                for digest, at in other.forgotten.items():
                    if at > ours.forgotten.get(digest, 0):
                        ours.choose(digest, at, opted_out=digest in other.opted_out)

        if theirs:
            self._change(edit)

    def _all(self) -> list[Choices]:
        return [self._record, *self._record.others]

    def _latest(self, member: str) -> tuple[float, bool]:
        digests = ((one, one.digest(member)) for one in self._all())
        return max((one.forgotten.get(d, 0), d in one.opted_out) for one, d in digests)

    def _read(self) -> None:
        try:
            self._record = Record.model_validate_json(self._files.read(CONSENT))
        except FileNotFoundError:
            self._record = Record()
        except ValidationError:
            raise Refusal(
                f"{CONSENT} is damaged. Put back the copy in your newest backup's zip."
            ) from None

    def _change(self, edit: Callable[[Record], None]) -> None:
        with self._turn, self._files.lock("consent"):
            self._read()
            edit(self._record)
            with self._files.replacing(CONSENT) as file:
                file.write(self.copy())
