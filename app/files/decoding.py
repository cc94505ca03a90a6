"""From bytes to text, a line at a time."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import chardet
import ftfy.bad_codecs  # noqa: F401

from app.errors import InputError
from app.files.source import MEBIBYTE, Source, first_bytes, name_of, rereadable
from app.work import checkpoint

_SAMPLE_BYTES = 8 * MEBIBYTE
_PIECE_CHARS = MEBIBYTE
# One single-byte code page only: the detector would take the é of a lone "Café" for Greek or Cyrillic.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
    "cp1252", "cp932", "cp949", "gb18030", "big5hkscs",
)  # fmt: skip
# Windows reads every byte as a character, and Python's own cp1252 refuses five.
_CODECS = {"cp1252": "sloppy-windows-1252"}
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"PK\x03\x04": "a zip archive or an Office file",
    b"%PDF-": "a PDF",
    b"PAR1": "a Parquet file",
    b"SQLite format 3": "a SQLite database",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"BZh91AY": "compressed with bzip2",
    b"\x1f\x8b": "gzipped twice",
}
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_text(path: Path) -> str:
    """The file's text with `\\n` line ends. Raises InputError."""
    with rereadable(path) as content, (source := Source(name_of(path), content)).open() as stream:
        return whole_text(pieces_of(stream, source), source)


def pieces_of(stream: BinaryIO, source: Source) -> Iterator[str]:
    """Each line with its `\\n`; a very long line comes in several pieces. Raises InputError."""
    encoding = _encoding_of(first_bytes(stream, _SAMPLE_BYTES), source)
    text = io.TextIOWrapper(stream, _CODECS.get(encoding, encoding), errors="surrogateescape")
    line, size, limit = 1, 0, source.limits.file_chars
    advice = f"the text is not {encoding.upper()}; save the file as UTF-8, or name its encoding"
    try:
        while piece := text.readline(_PIECE_CHARS):
            checkpoint()
            if not piece.isascii() and _UNDECODED.search(piece):
                raise source.error("unknown_encoding", advice, line)
            if limit and (size := size + len(piece)) > limit:
                raise source.too_large("the text", limit, "characters")
            line += piece.endswith("\n")
            # Joined files have a mark at the start of each part, and DOS `copy` ends them with Ctrl-Z.
            yield piece.lstrip("\ufeff").removesuffix("\x1a")
    except UnicodeError:
        raise source.error("unknown_encoding", advice) from None


def lines_of(pieces: Iterable[str], most_chars: int, source: Source) -> Iterator[str]:
    """Whole lines. Raises InputError."""
    parts: list[str] = []
    number = 1
    for piece in pieces:
        parts.append(piece)
        if sum(map(len, parts)) > most_chars:
            raise source.too_large("the line", most_chars, "characters", number)
        if piece.endswith("\n"):
            yield "".join(parts)
            parts, number = [], number + 1
    if parts:
        yield "".join(parts)


def whole_text(pieces: Iterable[str], source: Source) -> str:
    text = io.StringIO()
    for piece in pieces:
        text.write(piece)
        if text.tell() > source.limits.whole_chars:
            raise source.too_large("the text", source.limits.whole_chars, "characters")
    return text.getvalue()


def _encoding_of(sample: bytes, source: Source) -> str:
    for signature, kind in _OTHER_FORMATS.items():
        if sample.startswith(signature):
            raise InputError("unknown_format", f"{source.name} is {kind}; save it as UTF-8 text")
    if source.encoding:
        return source.encoding
    candidates = None if sample.startswith(b"<?xml") else _ENCODINGS  # XML may declare any
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=candidates, compat_names=False)
    encoding = "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])
    if not encoding.startswith("utf"):
        source.note(
            f"the text is not Unicode, and is read as {encoding}; if that is wrong, name its encoding"
        )
    return encoding
