"""From a path to text, whatever compressed and encoded it."""

import codecs
import gzip
import re
import zlib
from pathlib import Path

from app.errors import InputError

_GZIP = b"\x1f\x8b"
# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"PK\x03\x04": "a zip archive or an Office file",
    b"%PDF-": "a PDF",
    b"PAR1": "a Parquet file",
    b"SQLite format 3": "a SQLite database",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"BZh91AY": "compressed with bzip2",
}
_SAMPLE_BYTES = 4096
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")
# Western text has a few accents and quotes in a row; other scripts have whole words of high bytes.
_LONGEST_WESTERN_RUN = 4
# Five bytes have no character in Windows-1252; they keep their Latin-1 meaning.
_WINDOWS_1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", errors="ignore") or chr(byte) for byte in range(0x80, 0x100)
}


def read_text(path: Path) -> str:
    """The file's text with `\\n` line ends. Raises InputError."""
    return decode(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError("unreadable_file", f"cannot read {path}: {error.strerror}") from None
    if not data.startswith(_GZIP):
        return data
    try:
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error):
        raise InputError("unreadable_file", f"{path} is a damaged or incomplete gzip file") from None


def decode(data: bytes, path: Path) -> str:
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError("unknown_format", f"{path} is {kind}; save it as UTF-8 text")
    if encoding := _wide_encoding(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            raise InputError("unknown_encoding", f"{path} is damaged or incomplete {encoding}") from None
    else:
        text = _decode_narrow(data, path)
    if text.count("\0", 0, _SAMPLE_BYTES) > _SAMPLE_BYTES // 512:
        raise InputError("unknown_format", f"{path} is not a text file")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Joined files have a mark at the start of each part, and DOS `copy` ends them with Ctrl-Z.
    return text.replace("\n\ufeff", "\n").lstrip("\ufeff").removesuffix("\x1a")


def _wide_encoding(data: bytes) -> str | None:
    for marks, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(marks):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte beside each Latin letter.
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 > 10 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_narrow(data: bytes, path: Path) -> str:
    """UTF-8, with any other byte read as Windows-1252, so that a file mixing the two works too."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        text = data.decode(errors="surrogateescape")
    for run in _STRAY_BYTES.finditer(text):
        if len(set(run[0])) > _LONGEST_WESTERN_RUN:
            line = text.count("\n", 0, run.start()) + 1
            raise InputError(
                "unknown_encoding",
                f"{path}, line {line}: the text is not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8",
            )
    return text.translate(_WINDOWS_1252)
