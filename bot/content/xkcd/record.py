"""Reading a record of xkcd's JSON API."""

import datetime
import re

import ftfy
from pydantic import BaseModel, Field

from models.xkcd.comic import IMAGES, Comic, Page

# Only a tag that is closed again is markup: "<City>-Style Pizza" is a real title.
_ELEMENT = re.compile(r"<(\w+)[^<>]*>(.*?)</\1>")
_IMAGE_NAME = re.compile(r"[\w()%.-]{1,200}\.(png|jpe?g|gif)", re.ASCII)
_QUOTED_ALT = re.compile(r"\{\{.*?\}\}", re.DOTALL)


class _Record(BaseModel):
    num: int = Field(gt=0, lt=100_000)
    title: str
    year: int = Field(ge=2005, le=9999)
    month: int = Field(ge=1, le=12)
    day: int = Field(ge=1, le=31)
    img: str = ""
    alt: str = ""
    transcript: str = ""
    extra_parts: object = None


def read_record(record: bytes | str) -> Page:
    """The page in one `info.0.json`. Raises ValueError for anything else."""
    fields = _Record.model_validate_json(record)
    name = fields.img.removeprefix(IMAGES)
    comic = Comic(
        num=fields.num,
        title=_title(fields.title),
        date=datetime.date(fields.year, fields.month, fields.day),
        image=name if _IMAGE_NAME.fullmatch(name) else "",
        interactive=bool(fields.extra_parts),
    )
    # Alt texts keep their mojibake and their markup: where those occur, they are the joke.
    alt = fields.alt if "<" in fields.alt else ftfy.fixes.unescape_html(fields.alt)
    return Page(comic, alt.strip(), ftfy.fix_text(_QUOTED_ALT.sub("", fields.transcript)).strip())


def _title(raw: str) -> str:
    # A right-to-left override, as in comic 1137, would reverse whatever is printed after it.
    plain = ftfy.fixes.unescape_html(_ELEMENT.sub(r"\2", raw)).replace("\u202e", "")
    return " ".join(plain.split())
