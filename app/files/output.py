"""Output files that are either complete or untouched."""

import csv
import gzip
import json
import os
import secrets
import shutil
import sys
import tempfile
from codecs import getwriter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from app.errors import InputError
from app.files.cells import guarded

_Kinds = dict[str, set[type]]  # the types of each column's values
_LARGEST_EXACT_NUMBER = 2**53


@contextmanager
def write_rows(
    path: Path | None, columns: Iterable[str] = ()
) -> Iterator[Callable[[Mapping[str, Any]], None]]:
    """Gives a function that writes one row of JSON values, in constant memory. Raises InputError.

    The suffix picks CSV, TSV, Parquet or else JSON Lines, and `.gz` after it compresses. No path, or `-`,
    is standard output. A table starts with `columns`, even if it has no rows.
    """
    name = path.name.lower() if path else ""
    write_table = _table_writer(Path(name.removesuffix(".gz")).suffix)
    with ExitStack() as stack:
        if path and str(path) != "-":
            stream = stack.enter_context(write_atomically(path)).buffer
        else:
            stream = sys.stdout.buffer
            stack.callback(stream.flush)
        if name.endswith(".gz"):
            stream = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0)))
        if write_table is None:
            yield lambda row: _write_line(stream, row)
            return
        # A table names its columns first, and the last row may still bring a new one.
        folder = path.resolve().parent if path and (path.is_file() or not path.exists()) else None
        spool = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        kinds: _Kinds = {column: set() for column in columns}

        def write(row: Mapping[str, Any]) -> None:
            for column, value in row.items():
                kinds.setdefault(column, set()).update(_kind(value))
            _write_line(spool, row)

        yield write
        spool.seek(0)
        write_table(stream, map(json.loads, spool), kinds)


def _table_writer(suffix: str) -> Callable[[BinaryIO, Iterable[dict[str, Any]], _Kinds], None] | None:
    if suffix == ".parquet":
        from app.files.parquet import write_parquet

        return write_parquet
    separator = {".csv": ",", ".tsv": "\t"}.get(suffix)
    return partial(_write_delimited, separator) if separator else None


def _write_line(stream: BinaryIO, row: Mapping[str, Any]) -> None:
    stream.write(json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")


def _kind(value: object) -> tuple[type, ...]:
    if isinstance(value, int) and abs(value) > _LARGEST_EXACT_NUMBER:
        return (int, object)  # which no column of numbers holds safely
    return () if value is None else (type(value),)


def _write_delimited(separator: str, stream: BinaryIO, rows: Iterable[dict[str, Any]], kinds: _Kinds) -> None:
    text = getwriter("utf-8")(stream, "backslashreplace")
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(guarded, kinds))
    writer.writerows([_cell(row.get(column)) for column in kinds] for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, bool | dict | list):
        return json.dumps(value, ensure_ascii=False)
    return guarded(value) if isinstance(value, str) else value


@contextmanager
def write_atomically(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream that replaces `path` only if the block ends well. Raises InputError.

    Bytes go to the stream's `buffer`.
    """
    try:
        if path.is_dir():
            raise InputError("unwritable_file", f"cannot write {path}: it is a folder")
        if path.exists() and not path.is_file():
            # A pipe or a device such as /dev/stdout must be written to, not replaced.
            with _open(path) as stream:
                yield stream
        else:
            with _replacing(path.resolve()) as stream:
                yield stream
    except OSError as error:
        raise InputError("unwritable_file", f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    draft = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        with _open(draft) as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _open(path: Path) -> TextIO:
    # A lone surrogate comes out as `\udXXX`, which is also its JSON spelling.
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n")
