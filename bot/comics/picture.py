"""The map as a PNG, drawn once and then marked for each query."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from bot.comics.index import Entry
from bot.drawing import BOLD, REGULAR, font, png, with_palette

Colour = tuple[int, ...]
Box = tuple[float, float, float, float]

WIDTH, HEIGHT = 1600, 1200
PAPER, INK, GREY, RED = (255, 255, 255), (25, 25, 30), (105, 105, 115), (205, 25, 40)

_CORNER, _SPAN = np.array([70, 110]), np.array([WIDTH - 140, HEIGHT - 190])
_DOT = 11
_BELOW_PIN = np.array([0, 52])
_OLD_TO_NEW = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (240, 205, 20)])
# Where a label may move to if its own spot is taken, nearest first.
_NUDGES = np.array(
    sorted(
        ((x, y) for x in range(-240, 241, 20) for y in range(-160, 161, 10)),
        key=lambda nudge: nudge[0] ** 2 + 2 * nudge[1] ** 2,
    )
)


@dataclass(frozen=True)
class Map:
    image: Image.Image
    png: bytes
    regions: list[str]
    text_boxes: list[Box]


def draw(entries: Sequence[Entry], *, by_date: bool = False) -> Map:
    margins: list[Box] = [(0, 0, WIDTH, 85), (0, HEIGHT - 45, WIDTH, HEIGHT)]
    canvas = _Canvas(Image.new("RGB", (WIDTH, HEIGHT), PAPER), margins)
    points = np.array([_spot(entry) for entry in entries])
    regions = np.array([entry.region for entry in entries])
    centres = {name: np.median(points[regions == name], axis=0) for name in sorted(set(regions))}
    hues = _hues(centres)

    if by_date:
        days = np.array([entry.comic.date.toordinal() for entry in entries])
        canvas.dots(points, _ramp((days - days.min()) / max(np.ptp(days), 1)))
        canvas.legend(entries[0].comic.date.year, entries[-1].comic.date.year)
    else:
        canvas.dots(points, [_colour(hues[name], 0.62) for name in regions])
    canvas.heading("A map of xkcd", f"{len(entries):,} comics, similar ones close together")

    for name, centre in centres.items():
        top = np.quantile(points[regions == name, 1], 0.1) - 16  # clear of most dots and pins
        canvas.label(np.array([centre[0], top]), name, INK if by_date else _colour(hues[name], 0.2))
    indexed = with_palette(canvas.image)
    return Map(indexed, png(indexed), list(centres), canvas.taken)


def mark(unmarked: Map, entries: Sequence[Entry]) -> bytes:
    canvas = _Canvas(unmarked.image.copy(), unmarked.text_boxes)
    canvas.pins([_spot(entry) for entry in entries], [_name(entry) for entry in entries])
    return png(canvas.image)


class _Canvas:
    """A picture that remembers where its text is, so that no two labels overlap."""

    def __init__(self, image: Image.Image, taken: Sequence[Box]) -> None:
        self.image, self.taken = image, list(taken)
        self._pen = ImageDraw.Draw(image)
        self._fonts = {size: font(size, BOLD if size > 20 else REGULAR) for size in (20, 26, 40)}

    def heading(self, title: str, subtitle: str) -> None:
        self._pen.text((40, 65), title, INK, self._fonts[40], "ls")
        self._pen.text((400, 65), subtitle, GREY, self._fonts[20], "ls")
        credit = "Comics by Randall Munroe, xkcd.com · placed by their words and explainxkcd's"
        self._pen.text((40, HEIGHT - 22), credit, GREY, self._fonts[20], "ls")

    def legend(self, first: int, last: int) -> None:
        left, length = WIDTH - 420, 300
        for step, colour in enumerate(_ramp(np.linspace(0, 1, length))):
            self._pen.line((left + step, 46, left + step, 68), colour)
        self._pen.text((left - 12, 65), str(first), INK, self._fonts[20], "rs")
        self._pen.text((left + length + 12, 65), str(last), INK, self._fonts[20], "ls")

    def dots(self, points: np.ndarray, colours: Sequence[Colour]) -> None:
        # Pillow does not smooth edges, so one large dot is shrunk and used as a stencil.
        stencil = Image.new("L", (_DOT * 8, _DOT * 8))
        ImageDraw.Draw(stencil).ellipse((0, 0, _DOT * 8 - 1, _DOT * 8 - 1), 220)
        stencil = stencil.reduce(8)
        for (x, y), colour in zip((points - _DOT / 2).astype(int).tolist(), colours, strict=True):
            self.image.paste(colour, (x, y), stencil)

    def pins(self, points: Sequence[np.ndarray], names: Sequence[str]) -> None:
        """Pins with their names, the first pin larger and on top."""
        pins = [(*point.tolist(), 15 if rank else 21) for rank, point in enumerate(points)]
        self.taken += [(x - radius, y - radius, x + radius, y + radius) for x, y, radius in pins]
        spots = [
            self._free_spot(point + _BELOW_PIN, name, margin=9)
            for point, name in zip(points, names, strict=True)
        ]
        for point, (spot, _) in zip(points, spots, strict=True):
            self._pen.line((*point.tolist(), *spot), INK, 3)
        for x, y, radius in reversed(pins):
            self._pen.circle((x, y), radius, INK)
            self._pen.circle((x, y), radius - 4, RED, PAPER, 3)
        for rank, (name, (spot, box)) in enumerate(zip(names, spots, strict=True)):
            self._pen.rounded_rectangle(box, 8, INK if rank else RED)
            self._pen.text(spot, name, PAPER, self._fonts[26], "mm")

    def label(self, point: np.ndarray, text: str, colour: Colour) -> None:
        spot, _ = self._free_spot(point, text, margin=6)
        self._pen.text(spot, text, colour, self._fonts[26], "mm", stroke_width=5, stroke_fill=PAPER)

    def _free_spot(
        self, point: np.ndarray, text: str, margin: int
    ) -> tuple[tuple[float, float], Box]:
        """The free spot nearest to `point` for a text, and the box that it then fills."""
        _, _, right, bottom = self._pen.textbbox((0, 0), text, self._fonts[26], "mm")
        across, down = right + margin, max(bottom, 13) + margin
        xs, ys = (point + _NUDGES).T
        xs = xs.clip(across, WIDTH - across)
        lefts, tops, rights, bottoms = np.array(self.taken).T[:, :, None]
        beside = (xs + across <= lefts) | (rights <= xs - across)
        free = (beside | (ys + down <= tops) | (bottoms <= ys - down)).all(axis=0)
        nearest = (free & (ys > 0) & (ys < HEIGHT)).argmax()  # if none is free, its own spot
        x, y = float(xs[nearest]), float(ys[nearest])
        box = (x - across, y - down, x + across, y + down)
        self.taken.append(box)
        return (x, y), box


def _spot(entry: Entry) -> np.ndarray:
    return _CORNER + _SPAN * entry.point


def _name(entry: Entry) -> str:
    name = f"{entry.comic.num}: {entry.comic.title}"
    return name if len(name) <= 40 else f"{name[:39]}…"


def _hues(centres: dict[str, np.ndarray]) -> dict[str, float]:
    """Each region in turn takes the hue that its neighbours, weighted by nearness, have least."""
    wheel, hues = [0.0, 0.1, 0.28, 0.46, 0.56, 0.66, 0.8], dict[str, float]()
    for name, centre in centres.items():
        clash = np.zeros(len(wheel))
        for other, hue in hues.items():
            similarity = np.exp(10 * np.cos(2 * np.pi * (np.array(wheel) - hue)))
            clash += similarity / (1 + np.linalg.norm(centre - centres[other])) ** 4
        hues[name] = wheel[clash.argmin()]
    return hues


def _colour(hue: float, lightness: float) -> Colour:
    return tuple(round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, 0.68))


def _ramp(shares: np.ndarray) -> list[Colour]:
    stops = np.linspace(0, 1, len(_OLD_TO_NEW))
    channels = [np.interp(shares, stops, channel).astype(int).tolist() for channel in _OLD_TO_NEW.T]
    return list(zip(*channels, strict=True))
