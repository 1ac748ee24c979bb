"""Reading the text files that people save."""

import charset_normalizer

from bot.errors import Refusal


def decode(data: bytes, name: str) -> str:
    """The text of a file in any encoding that an editor or a spreadsheet commonly writes."""
    best = charset_normalizer.from_bytes(
        data, threshold=1.0, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if best is None:
        raise Refusal(f"{name} is not text. Save it as UTF-8.")
    return str(best)
