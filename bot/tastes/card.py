"""A sense of humour as a picture to share.

Encoding is most of the work, and is three times quicker with a palette. So the palette holds a
ramp from the background to each ink, and text is drawn as positions on its ink's ramp.
"""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageColor, ImageDraw

from bot.drawing import BOLD, REGULAR, font, png, printable
from bot.tastes.service import REST, UNDECIDED, Profile, Row

WIDTH, MARGIN = 720, 36
VALUES = 204  # where the text beside a label starts
BARS, ROW, BAR = 300, 36, 20  # where the bars start, and the heights of a row and its bar

BACKGROUND = "#1e1f22"
_INKS = ("#f2f3f5", "#949ba4", "#f2b705", "#f2777a")
WHITE, GREY, GOLD, RED = range(len(_INKS))
SHADES = 16
_PALETTE = [
    round(back + (ink - back) * shade / (SHADES - 1))
    for colour in _INKS
    for shade in range(SHADES)
    for back, ink in zip(ImageColor.getrgb(BACKGROUND), ImageColor.getrgb(colour), strict=True)
]


def draw_profile(profile: Profile, name: str) -> bytes:
    caveat = "" if profile.confident else ", with no clear pattern yet"
    return _draw(
        name,
        profile.title or UNDECIDED,
        profile.mixture.rows(),
        f"Tight Five · from {profile.ratings:,} ratings{caveat}",
        profile.loves,
        profile.dislikes,
        tentative=not profile.confident,
    )


def draw_server(rows: Sequence[Row], name: str) -> bytes:
    return _draw(name, "What we laugh at", rows, "Tight Five · from this server's reactions")


def _draw(
    name: str,
    title: str,
    rows: Sequence[Row],
    footer: str,
    loves: Sequence[str] = (),
    dislikes: Sequence[str] = (),
    *,
    tentative: bool = False,
) -> bytes:
    """A PNG, in which the longest bar is the largest share."""
    lists = [("Loves", GOLD, loves), ("Cannot stand", RED, dislikes)]
    lists = [one for one in lists if one[2]]
    bars = 160 + 40 * len(lists) + 16 * bool(lists)
    card = Image.new("P", (WIDTH, bars + ROW * len(rows) + 60))
    card.putpalette(_PALETTE)
    card.paste(_shade(GOLD), (0, 0, WIDTH, 8))
    right = WIDTH - MARGIN
    card.paste(
        _text(printable(name) or "A sense of humour", 28, WHITE, right - MARGIN), (MARGIN, 28)
    )
    card.paste(_text(title, 52, GOLD, right - MARGIN, BOLD), (MARGIN, 66))
    for line, (label, ink, names) in enumerate(lists):
        top = 156 + 40 * line
        card.paste(_text(label, 24, ink, VALUES - MARGIN, BOLD), (MARGIN, top))
        card.paste(_text(printable(", ".join(names)), 24, WHITE, right - VALUES), (VALUES + 8, top))

    longest = max(row.percent for row in rows)
    for line, (kind, percent) in enumerate(rows):
        top, end = bars + ROW * line, BARS + (right - BARS - 66) * percent // longest
        ink = GREY if tentative or kind == REST else GOLD
        card.paste(_text(printable(kind), 22, WHITE, BARS - MARGIN - 12), (MARGIN, top))
        card.paste(_shade(ink, 1 if not line else 0.6), (BARS, top + 6, end, top + 6 + BAR))
        card.paste(_text(f"{percent}%", 22, GREY, 66), (end + 10, top))
    card.paste(_text(footer, 18, GREY, right - MARGIN), (MARGIN, card.height - 44))
    return png(card)


def _shade(ink: int, strength: float = 1) -> int:
    return ink * SHADES + round(strength * (SHADES - 1))


@lru_cache(maxsize=256)
def _text(text: str, size: int, ink: int, width: int, weight: int = REGULAR) -> Image.Image:
    """One line on the background, shortened if it is wider than `width`."""
    face = font(size, weight)
    while face.getlength(text) > width:
        text = text.removesuffix("…")[:-1].rstrip(", ") + "…"
    line = Image.new("L", (int(face.getlength(text)) + 2, int(size * 1.4)))
    ImageDraw.Draw(line).text((0, 0), text, 255, face)
    return line.point(_ramp(ink)).convert("P")


@lru_cache
def _ramp(ink: int) -> list[int]:
    return [_shade(ink, level / 255) for level in range(256)]
