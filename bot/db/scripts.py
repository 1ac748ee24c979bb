"""The SQL files of the `migrations` package."""

from pathlib import Path

import migrations
from bot.errors import Refusal

FOLDER = Path(migrations.__file__).parent


def read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def after(version: int) -> dict[int, str]:
    """The scripts that a database lacks, by number. One from a newer version is refused."""
    names = {int(path.name[:3]): path.name for path in sorted(FOLDER.glob("[0-9]*.sql"))}
    if version > max(names):
        raise Refusal(
            f"The database is from a newer Tight Five (format {version}; this one knows"
            f" {max(names)}). Upgrade Tight Five. Nothing was changed."
        )
    return {number: read(name) for number, name in names.items() if number > version}
