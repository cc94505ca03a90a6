"""Where a file's bytes come from, and how many of them may be held at once."""

import gzip
import io
import logging
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from samestory.errors import InputError

STANDARD_INPUT = Path("-")
MEBIBYTE = 1 << 20
_GZIP = b"\x1f\x8b"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"PK\x03\x04": "a zip archive or an Office file",
    b"%PDF-": "a PDF",
    b"SQLite format 3": "a SQLite database",
    b"\xfd7zXZ": "a file compressed with xz",
    b"\x28\xb5\x2f\xfd": "a file compressed with zstd",
    b"BZh91AY": "a file compressed with bzip2",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Limits:
    row_chars: int = 8 * MEBIBYTE  # one row of a CSV or Parquet file
    whole_chars: int = 64 * MEBIBYTE  # what is parsed in one piece: a feed, or a JSON value
    unpacked_bytes: int = 512 * MEBIBYTE  # a workbook, or a small Parquet file
    values: int = 8_000_000  # JSON values or XML tags in one piece
    file_chars: int | None = None  # all of a file's text; also holds `values` to the whole file

    @classmethod
    def of_upload(cls, size: int, values: int) -> "Limits":
        """However it is packed, a file may hold no more than a request's body."""
        return cls(min(cls.row_chars, size), size, size, values, size)


@dataclass(frozen=True)
class Source:
    """A file that can be read more than once."""

    name: str
    content: Path | bytes
    limits: Limits = Limits()
    encoding: str | None = None
    notes: Callable[[str], object] = log.warning
    takes_any_header: bool = False  # also one without a known name

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The bytes, without their gzip. Raises InputError."""
        try:
            with ExitStack() as stack:
                stream: BinaryIO
                if isinstance(self.content, Path):
                    stream = stack.enter_context(self.content.open("rb"))
                else:
                    stream = io.BytesIO(self.content)
                if first_bytes(stream, len(_GZIP)) == _GZIP:
                    stream = cast(BinaryIO, stack.enter_context(gzip.open(stream)))
                yield stream
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise InputError("unreadable_file", f"{self.name} is a damaged or incomplete gzip file") from None
        except OSError as error:
            raise InputError("unreadable_file", f"cannot read {self.name}: {error.strerror}") from None

    def note(self, what: str, line: int | None = None) -> None:
        """Tells the user of something that was left unread, or read by a guess."""
        self.notes(self._placed(what, line))

    def error(self, code: str, cause: str, line: int | None = None) -> InputError:
        return InputError(code, self._placed(cause, line))

    def too_large(self, what: str, limit: int, unit: str, line: int | None = None) -> InputError:
        return self.error("file_too_large", f"{what} is over the limit of {limit:,} {unit}", line)

    def _placed(self, what: str, line: int | None) -> str:
        return f"{self.name}, line {line}: {what}" if line else f"{self.name}: {what}"


def first_bytes(stream: BinaryIO, count: int) -> bytes:
    head = stream.read(count)
    stream.seek(0)
    return head


def other_format(head: bytes) -> str | None:
    """What a file that starts so is, if it is neither text nor anything that we write."""
    return next((kind for signature, kind in _OTHER_FORMATS.items() if head.startswith(signature)), None)


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """The path itself, or a temporary copy of what comes from standard input or a pipe."""
    if path != STANDARD_INPUT and not (path.is_fifo() or path.is_char_device() or path.is_socket()):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        try:
            with ExitStack() as stack:
                pipe = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
                shutil.copyfileobj(pipe, stack.enter_context(copy.open("wb")))
        except OSError as error:
            raise InputError("unreadable_file", f"cannot read {name_of(path)}: {error.strerror}") from None
        yield copy


@contextmanager
def seekable(stream: BinaryIO, source: Source) -> Iterator[BinaryIO]:
    """For formats that are read out of order: gzip would unpack from the start at every step back."""
    if not isinstance(stream, gzip.GzipFile):
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        while chunk := stream.read(MEBIBYTE):
            copy.write(chunk)
            if (limit := source.limits.file_chars) and copy.tell() > limit:
                raise source.too_large("the unpacked file", limit, "bytes")
        yield copy
