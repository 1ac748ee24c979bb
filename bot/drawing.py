"""What every picture shares: the typeface, the text that it can draw, and the file format."""

import io
import re
import unicodedata
from functools import lru_cache

import fontpkg
from PIL import Image, ImageFont

REGULAR, BOLD, HEAVY = 400, 700, 850  # weights

# Noto Sans covers Latin with its accents, Greek, Cyrillic and Devanagari.
_UNPRINTABLE = re.compile(r"[^ -z\u00a1-\u02af\u0370-\u052f\u0900-\u097f\u1e00-\u1fff‘’“”…–—]")


@lru_cache(maxsize=16)
def font(
    size: int, weight: int = REGULAR, *, width: int = 100, italic: bool = False
) -> ImageFont.FreeTypeFont:
    """Noto Sans, since Pillow's own typeface lacks bold and most accents. `width` is per cent."""
    path = fontpkg.path("Noto Sans", style="italic" if italic else "normal")
    face = ImageFont.truetype(path, size)
    face.set_variation_by_axes([weight, width])
    return face


def printable(text: str) -> str:
    """Without what the typeface would draw as an empty box, such as emoji."""
    return " ".join(_UNPRINTABLE.sub(" ", unicodedata.normalize("NFKC", text)).split())


def with_palette(image: Image.Image) -> Image.Image:
    """Such a picture is encoded several times quicker, and its file is smaller."""
    return image.quantize(250, Image.Quantize.FASTOCTREE)


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()
