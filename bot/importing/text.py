"""From the bytes that people save to text that can be shown."""

import re
from html.parser import HTMLParser

from bot.errors import Refusal

LIST_MARKS = {
    "id": r"^\d+:(?:[ \t]+|$)",
    "number": r"^ ?(?:[#(]?\d+(?:[.)]| [-–])|Joke #?\d+(?:[.:]|$))(?:[ \t]+|$|(?=[A-Z]))",
    "bullet": r"^ ?(?:[-*•+][ \t]+(?:\[[ x]\] )?|[-•](?=[A-Z]))",
}
_LABEL = r"^(?:(?:Joke|Title|Headline)(?: \d+)?:|\[?\d{4}-\d\d-\d\d[\dT :.]*\]?)[ |:–—-]+"

_READ = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
# These are told from Windows-1252, but not from one another surely enough to store the text.
_REFUSED = ["cp850", "cp932", "cp949", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"]
_REFUSED += ["gb18030", "koi8-r", "mac-roman"]
_REMEDY = "Save it as UTF-8, or import it with its --encoding."
_TAG = re.compile(r"<(?:br ?/?|p|/(?:p|i|b|u|em|strong|span|div|a|li|code|summary))>", re.I)
_NESTED_BULLET = re.compile(r"(?<=\n)[ \t]+[-*+] ")
_BLOCKS = {"br", "p", "div", "li", "summary"}


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, or in the encoding given."""
    import chardet

    fit = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_READ + _REFUSED, compat_names=False
    )
    found = encoding or fit["encoding"] or "utf-8"
    if found not in (encoding, *_READ):
        raise Refusal(f"{name} seems to be in {found}. {_REMEDY}")
    try:
        return data.decode(found).removeprefix("\ufeff")
    except (ValueError, LookupError):
        raise Refusal(f"{name} is not text in {found}. {_REMEDY}") from None


def tidy(text: str, markdown: bool = False) -> str:
    """Without markup, mojibake, runs of spaces or runs of empty lines."""
    marked_up = markdown or bool(_TAG.search(text))  # then the parser decodes the entities
    if markdown:
        from markdown_it import MarkdownIt

        marks = MarkdownIt("commonmark", {"breaks": True}).disable(["list", "code", "lheading"])
        text = _without_tags(marks.enable("strikethrough").render(_NESTED_BULLET.sub("", text)))
    elif marked_up:
        text = _without_tags(text)
    if not (text.isascii() and text.replace("\n", "").isprintable()) or "&" in text:
        import ftfy

        text = ftfy.fix_text(text, uncurl_quotes=False, unescape_html=not marked_up)
    lines = (" ".join(line.split()) for line in re.sub("_x000D_|\u200b", "", text).splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def without_list_marks(items: list[str]) -> list[str]:
    """A number, bullet, label or date goes if it opens most items. Several in one are its own."""
    for mark in (re.compile(pattern, re.MULTILINE) for pattern in (*LIST_MARKS.values(), _LABEL)):
        marked = sum(bool(mark.match(item)) and len(mark.findall(item)) == 1 for item in items)
        if marked > max(1, len(items) / 2):
            items = [mark.sub("", item, 1) if mark.match(item) else item for item in items]
    return items


class _Text(HTMLParser):
    text = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.text += "\n" * (tag in _BLOCKS)

    def handle_endtag(self, tag: str) -> None:
        self.text += "\n" * (tag in _BLOCKS - {"br"})

    def handle_data(self, data: str) -> None:
        self.text += data


def _without_tags(markup: str) -> str:
    parser = _Text()
    parser.feed(markup.replace("<![", "&lt;!["))  # the parser raises at a malformed section
    parser.close()
    return re.sub(r"\n\s*\n", "\n", parser.text)
