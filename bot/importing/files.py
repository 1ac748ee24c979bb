"""Files as they arrive: in folders, in archives, and sometimes far too large."""

import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Self

from bot.errors import Refusal
from bot.importing.text import decode

MAX_BYTES = 200_000_000  # of a file, and of all that it unpacks to
MAX_TEXT_BYTES = 64_000_000  # twice Jester's longest file
MAX_LINES = 5_000_000  # Jester's longest file has 1.8 million
MAX_LINE = 200_000  # characters
MAX_FILES = 5000  # in a folder or an archive
MAX_NESTING = 3

_ZIP, _GZIP, _TAR, _XLS = b"PK\x03\x04", b"\x1f\x8b", b"ustar", b"\xd0\xcf\x11\xe0"
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError)


@dataclass(frozen=True)
class File:
    name: str  # for a member of an archive, `archive.zip/member.csv`
    data: bytes
    encoding: str | None = None  # as the operator gave it

    @classmethod
    def read(cls, path: Path) -> Self:
        if path.stat().st_size > MAX_BYTES:
            raise _too_large(str(path))
        with path.open("rb") as stream:
            return cls.receive(str(path), stream)

    @classmethod
    def receive(cls, name: str, stream: IO[bytes] | gzip.GzipFile, room: int = MAX_BYTES) -> Self:
        data = io.BytesIO()
        while chunk := stream.read(1 << 20):
            if data.tell() + len(chunk) > room:
                raise _too_large(name)
            data.write(chunk)
        return cls(name, data.getvalue())

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def text(self) -> str:
        if self.is_workbook:
            raise Refusal(f"{self.name} is a spreadsheet. Save it as text.")
        if len(self.data) > MAX_TEXT_BYTES:
            raise Refusal(f"{self.name} is over {MAX_TEXT_BYTES // 10**6} MB of text. Split it.")
        text = decode(self.data, self.name, self.encoding)
        if "\0" in text:
            raise Refusal(f"{self.name} is not text. Save it as UTF-8.")
        return re.sub(r"\r\r?\n|\r", "\n", text).rstrip("\x1a")

    @cached_property
    def lines(self) -> list[str]:
        if self.text.count("\n") > MAX_LINES:
            raise Refusal(f"{self.name} has over {MAX_LINES:,} lines. Split it.")
        if max(map(len, lines := self.text.split("\n"))) > MAX_LINE:
            raise Refusal(f"{self.name} has a line of over {MAX_LINE:,} characters. Split it.")
        return lines

    @cached_property
    def is_workbook(self) -> bool:
        if not self.data.startswith(_ZIP):
            return self.data.startswith(_XLS)
        with self.as_zip() as archive:
            return "xl/workbook.xml" in archive.namelist()

    @contextmanager
    def as_zip(self) -> Iterator[zipfile.ZipFile]:
        """zipfile never reads past a member's declared size, so the sum of those is a true cap."""
        with _intact(self.name), zipfile.ZipFile(io.BytesIO(self.data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise _too_large(self.name)
            yield archive


def walk(folder: Path) -> list[Path]:
    """The files under a folder, but for hidden ones."""
    found: list[Path] = []
    for path in folder.rglob("*"):
        if path.is_file() and not _hidden(path.relative_to(folder).as_posix()):
            found.append(path)
        if len(found) > MAX_FILES:
            raise _too_many(str(folder))
    return sorted(found)


def unpack(file: File) -> list[File]:
    """The file itself or, for a zip, gzip or tar archive, the files in it. All stays in memory."""
    found: list[File] = []
    room = MAX_BYTES

    def descend(outer: File, depth: int) -> None:
        nonlocal room
        packed = outer.data.startswith((_ZIP, _GZIP)) or outer.data[257:262] == _TAR
        if not packed or outer.is_workbook:
            found.append(outer)
            return
        if depth == MAX_NESTING:
            raise Refusal(f"{file.name} has archives in archives, over {MAX_NESTING} deep.")
        with _intact(outer.name):
            for name, stream in _members(outer):
                inner = File(name, File.receive(file.name, stream, room).data)
                room -= len(inner.data)
                descend(inner, depth + 1)
                if len(found) > MAX_FILES:
                    raise _too_many(file.name)

    descend(file, 0)
    return found


def _members(file: File) -> Iterator[tuple[str, IO[bytes] | gzip.GzipFile]]:
    if file.data.startswith(_GZIP):
        yield file.name.removesuffix(".gz"), gzip.GzipFile(fileobj=io.BytesIO(file.data))
    elif file.data[257:262] == _TAR:
        with tarfile.open(fileobj=io.BytesIO(file.data), mode="r:") as tar:
            for entry in tar:
                if entry.isfile() and not _hidden(entry.name) and (it := tar.extractfile(entry)):
                    yield f"{file.name}/{entry.name}", it
    else:
        with file.as_zip() as archive:
            if {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
                raise Refusal(f"{file.name} is a document that I cannot read. Save it as CSV.")
            for member in archive.infolist():
                if member.flag_bits & 1:
                    raise Refusal(f"{file.name} has a password. Unpack it and import the folder.")
                if not member.is_dir() and not _hidden(member.filename):
                    yield f"{file.name}/{member.filename}", archive.open(member)


def _hidden(name: str) -> bool:
    """What an operating system or an open spreadsheet leaves beside the real files."""
    return any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(name).parts)


@contextmanager
def _intact(name: str) -> Iterator[None]:
    try:
        yield
    except NotImplementedError:
        raise Refusal(f"{name} is packed in a way that I cannot read. Unpack it first.") from None
    except (*_DAMAGE, ValueError):
        raise Refusal(f"{name} is damaged or cut short. Get a fresh copy.") from None


def _too_large(name: str) -> Refusal:
    return Refusal(f"{name} comes to over {MAX_BYTES // 10**6} MB unpacked. Split it.")


def _too_many(name: str) -> Refusal:
    return Refusal(f"{name} holds over {MAX_FILES:,} files. Name the ones to import.")
