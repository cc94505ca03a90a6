"""From bytes to text, a line at a time."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import chardet

from samestory.errors import InputError
from samestory.files.source import MEBIBYTE, Source, first_bytes, name_of, other_format, rereadable

_SAMPLE_BYTES = 8 * MEBIBYTE
_PIECE_CHARS = MEBIBYTE
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_text(path: Path) -> str:
    """The file's text with `\\n` line ends. Raises InputError."""
    with rereadable(path) as content, (source := Source(name_of(path), content)).open() as stream:
        return whole_text(pieces_of(stream, source), source)


def pieces_of(stream: BinaryIO, source: Source) -> Iterator[str]:
    """Each line with its `\\n`; a very long line comes in several pieces. Raises InputError."""
    encoding = _encoding_of(first_bytes(stream, _SAMPLE_BYTES), source)
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    line, size, limit = 1, 0, source.limits.file_chars
    advice = f"the text is not {encoding.upper()}; save the file as UTF-8, or name its encoding"
    try:
        while piece := text.readline(_PIECE_CHARS):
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
    if kind := other_format(sample):
        raise InputError("unknown_format", f"{source.name} is {kind}; save it as UTF-8 text")
    if source.encoding:
        return source.encoding
    if _is_damaged_utf_8(sample):
        return "utf-8"
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, compat_names=False)["encoding"]
    encoding = "utf-8" if found in (None, "ascii") else str(found)
    if not encoding.startswith("utf"):
        source.note(
            f"the text is not Unicode, and is read as {encoding}; if that is wrong, name its encoding"
        )
    return encoding


def _is_damaged_utf_8(sample: bytes) -> bool:
    """The detector takes that for a code page, even after a byte order mark."""
    if sample.isascii():
        return False
    text = sample.decode(errors="ignore")
    return 0 < len(sample) - len(text.encode()) <= len(text) - len(text.encode("ascii", "ignore"))
