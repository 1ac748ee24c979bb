"""A headline as the front page of a tabloid."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from PIL import Image, ImageDraw

from bot.drawing import HEAVY, font, png, with_palette
from models.headlines.typesetting import Headline, Star

WIDTH, HEIGHT, MARGIN, BADGE = 1000, 1280, 36, 168
RED, YELLOW, INK, PAPER, WHITE = "#d81920", "#ffdd00", "#141414", "#f6f1e4", "#ffffff"
BACKDROPS = ("#1e88e5", "#8e24aa", "#00897b", "#f4511e", "#d81b60", "#43a047", "#3949ab")
SHINES = (YELLOW, "#ffb300", "#ff9ecb", "#b2ff59", "#80deea", "#e0e0e0")
NARROW = 63  # per cent of the usual width, as tabloid type is
SMALL_TYPE, LARGE_TYPE = 60, 150
SMOOTH = 2  # shapes are drawn this much larger, then scaled down

Box = tuple[int, int, int, int]


def render(headline: Headline, byline: str = "") -> bytes:
    """A PNG. The same headline always gets the same page."""
    rng = Random(headline.text)
    page = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
    draw, right = ImageDraw.Draw(page), WIDTH - MARGIN
    draw.rectangle((0, 0, WIDTH, 150), RED)
    _set(page, "THE TIGHT FIVE TATTLER", (MARGIN, 24, right, 130), WHITE, slanted=True)
    draw.rectangle((0, 150, WIDTH, 190), INK)
    _set(page, "PARODY  •  EVERY WORD MADE UP  •  STILL ONLY 5¢", (MARGIN, 159, right, 182), WHITE)
    draw.rectangle((0, 190, WIDTH, 300), YELLOW)
    _set(
        page, headline.opener or "EXCLUSIVE!!!", (MARGIN, 206, right - 150, 288), RED, slanted=True
    )
    lead = headline.lead + ("..." if headline.follow_up else headline.mark)
    _set(page, lead, (MARGIN, 340, right, 806), INK)
    _photo(page, (MARGIN, 830, MARGIN + 420, 1210), headline.stars)
    draw.rectangle((MARGIN + 436, 830, right, 1209), INK)
    deck = (
        f"...{headline.follow_up}{headline.mark}"
        if headline.follow_up
        else "You read it here first!"
    )
    _set(page, deck, (MARGIN + 460, 856, right - 24, 1120 if byline else 1184), YELLOW)
    if byline:
        draw.rectangle((MARGIN + 436, 1138, right, 1209), RED)
        _set(page, f"By {byline}", (MARGIN + 452, 1150, right - 16, 1198), WHITE, slanted=True)
    badge = _badge(headline.aside or "Pics Inside")
    page.paste(badge, (right - 50 - BADGE // 2, 250 - BADGE // 2), badge)
    _set(page, "A PARODY. NONE OF THIS HAPPENED.", (220, 1232, 780, 1258), INK)
    for x in range(right - 150, right, 6):
        draw.rectangle((x, 1224, x + rng.randrange(4), 1264), INK)
    return png(with_palette(page))


def _set(page: Image.Image, text: str, box: Box, colour: str, *, slanted: bool = False) -> None:
    """Set text in capitals, centred, as large as fits the box."""
    width, height = box[2] - box[0], box[3] - box[1]
    face, words = font(LARGE_TYPE, HEAVY, width=NARROW, italic=slanted), text.upper().split()
    widths = {word: face.getlength(f"{word} ") for word in words}
    for size in range(min(round(height * 1.1), LARGE_TYPE), 4, -2):
        lines = list(_wrap(words, widths, width * LARGE_TYPE / size))
        if (
            len(lines) * size * 0.96 <= height + size * 0.1
            and max(widths.values()) * size / LARGE_TYPE <= width
        ):
            break
    leading = size * 0.96
    top = box[1] + (height - len(lines) * leading) / 2 - size * 0.26
    for n, line in enumerate(lines):
        ink = _lettering(line, size, slanted)
        page.paste(colour, (box[0] + (width - ink.width) // 2, round(top + n * leading)), ink)


def _lettering(line: str, size: int, slanted: bool) -> Image.Image:
    """A mask with room for accents and tails. Each new size of a font takes 12 ms to prepare, so
    all text is drawn in one of two and scaled down."""
    drawn = SMALL_TYPE if size <= SMALL_TYPE else LARGE_TYPE
    face = font(drawn, HEAVY, width=NARROW, italic=slanted)
    ink = Image.new("L", (int(face.getlength(line)) + drawn // 2, drawn * 3 // 2))
    ImageDraw.Draw(ink).text((ink.width / 2, drawn * 1.1), line, 255, face, "ms")
    scaled = ink.width * size // drawn, ink.height * size // drawn
    return ink.resize(scaled, Image.Resampling.HAMMING)


def _wrap(words: list[str], widths: dict[str, float], limit: float) -> Iterator[str]:
    line: list[str] = []
    for word in words:
        if line and sum(widths[one] for one in [*line, word]) > limit:
            yield " ".join(line)
            line = []
        line.append(word)
    yield " ".join(line)


def _star(x: float, y: float, outer: float, inner: float, points: int) -> list[tuple[float, float]]:
    radii = [outer, inner] * points
    turns = [math.pi * n / points for n in range(len(radii))]
    return [(x + r * math.sin(t), y - r * math.cos(t)) for r, t in zip(radii, turns, strict=True)]


def _photo(page: Image.Image, box: Box, stars: Sequence[Star]) -> None:
    """Each star's portrait, side by side, over their name and what they are famous for."""
    left, top, right, bottom = box
    ImageDraw.Draw(page).rectangle((left, top, right - 1, bottom - 1), RED)
    width = (right - left) // max(len(stars), 1)
    for n, star in enumerate(stars):
        x, size = left + n * width, (width - 4 * (n < len(stars) - 1), bottom - top - 92)
        page.paste(_portrait(star.name, size), (x, top))
        _set(page, star.name, (x + 8, bottom - 86, x + width - 8, bottom - 34), WHITE)
        _set(
            page,
            star.role or "Local Legend",
            (x + 8, bottom - 30, x + width - 8, bottom - 8),
            YELLOW,
        )


def _portrait(name: str, size: tuple[int, int]) -> Image.Image:
    """A five-pointed star, which looks like nobody. A name always gets the same one."""
    rng, side = Random(name), 760
    canvas = side * max(size) // min(size)  # the figure fits the shorter side
    width, height = (canvas, side) if size[0] > size[1] else (side, canvas)
    picture = Image.new("RGB", (width, height), rng.choice(BACKDROPS))
    draw, x, y = ImageDraw.Draw(picture, "RGBA"), width // 2, height // 2 + 50
    rim = _star(x, y, 1200, 1200, 15)
    for ray in zip(rim[::2], rim[1::2], strict=True):
        draw.polygon([(x, y), *ray], "#ffffff30")
    for dx, dy in ((-290, -290), (290, -290), (-330, 130), (330, 160)):
        flash = rng.randrange(50, 90)
        draw.polygon(_star(x + dx, y + dy, flash, flash / 5, 4), WHITE)
    draw.polygon(_star(x, y, 360, 206, 5), INK)
    draw.polygon(_star(x, y, 334, 192, 5), rng.choice(SHINES))
    lenses, roundness = rng.choice((INK, INK, RED, "#4a148c")), rng.choice((10, 38, 50))
    draw.line((x - 180, y - 74, x + 180, y - 74), INK, 16)
    for left in (x - 154, x + 12):
        draw.rounded_rectangle((left, y - 90, left + 142, y + 10), roundness, lenses, INK, 8)
        draw.line((left + 40, y - 15, left + 80, y - 65), WHITE, 10)
    match rng.randrange(3):
        case 0:  # a gasp
            draw.ellipse((x - 36, y + 40, x + 36, y + 122), INK)
        case 1:  # a grin
            draw.chord((x - 84, y - 10, x + 84, y + 116), 0, 180, WHITE, INK, 10)
        case _:  # a smirk
            draw.arc((x - 70, y + 10, x + 90, y + 100), 10, 120, INK, 14)
    match rng.randrange(4):
        case 0:  # a crown
            points = (-95, -190, -120, -340, -55, -270, 0, -380, 55, -270, 120, -340, 95, -190)
            corners = [(x + dx, y + dy) for dx, dy in zip(points[::2], points[1::2], strict=True)]
            draw.polygon(corners, "#ffc400", INK, 12)
        case 1:  # a top hat
            draw.rectangle((x - 85, y - 380, x + 85, y - 200), INK)
            draw.rectangle((x - 85, y - 250, x + 85, y - 215), RED)
            draw.rounded_rectangle((x - 150, y - 215, x + 150, y - 180), 16, INK)
        case 2:  # a cap
            draw.chord((x - 115, y - 350, x + 115, y - 60), 180, 360, RED, INK, 12)
            draw.rounded_rectangle((x - 115, y - 222, x + 220, y - 180), 20, RED, INK, 12)
        case _:  # a bow tie
            for wing in (-90, 90):
                draw.polygon((x, y + 180, x + wing, y + 135, x + wing, y + 225), RED, INK, 10)
    return picture.resize(size, Image.Resampling.BOX)


@lru_cache(maxsize=8)
def _badge(text: str) -> Image.Image:
    side = BADGE * SMOOTH
    badge = Image.new("RGBA", (side, side))
    ImageDraw.Draw(badge).polygon(_star(side / 2, side / 2, side / 2, side * 0.42, 16), RED)
    near, far = round(side * 0.19), round(side * 0.81)
    _set(badge, text, (near, near + 20, far, far - 20), WHITE)
    return badge.rotate(12, Image.Resampling.BILINEAR).reduce(SMOOTH)
