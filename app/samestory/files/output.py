"""Output files that are either complete or untouched."""

import csv
import gzip
import json
import os
import re
import secrets
import shutil
import sys
import tempfile
from codecs import getwriter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from samestory.errors import InputError
from samestory.files.folders import walk
from samestory.files.formats.cells import guarded
from samestory.files.source import STANDARD_INPUT, other_format

_Kinds = dict[str, set[type]]  # the types of each column's values
_LARGEST_EXACT_NUMBER = 2**53
_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet")
_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1
_SQLITE_COMPANION = re.compile("-(wal|shm|journal)$")


@contextmanager
def write_rows(
    path: Path | None, columns: Iterable[str] = (), *, inputs: Iterable[Path] = ()
) -> Iterator[Callable[[Mapping[str, Any]], None]]:
    """Gives a function that writes one row of JSON values, in constant memory. Raises InputError.

    The suffix picks the format, and `.gz` after it compresses. No path, or `-`, is standard output.
    A table starts with `columns`, even if it has no rows. `inputs` are the files and folders that the run
    reads, none of which may be replaced.
    """
    name = path.name.lower() if path else ""
    suffix = Path(name.removesuffix(".gz")).suffix
    if path and (str(path) == "-" or _is_same(path, _STANDARD_OUTPUT)):
        path = None
    if path:
        _check_output(path, suffix, inputs)
    write_table = _table_writer(suffix)
    kinds: _Kinds = {column: set() for column in columns}
    has_rows = False

    def write(row: Mapping[str, Any]) -> None:
        nonlocal has_rows
        has_rows = True
        if write_table:
            for column, value in row.items():
                kinds.setdefault(column, set()).update(_kind(value))
        lines.write(_json(row) + b"\n")

    with ExitStack() as stack:
        stream = stack.enter_context(write_atomically(path)).buffer if path else sys.stdout.buffer
        stack.callback(stream.flush)
        if name.endswith(".gz"):
            stream = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0)))
        # A table names its columns first, and the last row may still bring a new one.
        folder = path.resolve().parent if path and (path.is_file() or not path.exists()) else None
        lines = stack.enter_context(tempfile.TemporaryFile(dir=folder)) if write_table else stream
        yield write
        if not has_rows and path and path.is_file() and path.stat().st_size:
            raise InputError("no_articles", f"there are no rows to write, so {path} is left as it was")
        if write_table:
            lines.seek(0)
            write_table(stream, map(json.loads, lines), kinds)


def _check_output(path: Path, suffix: str, inputs: Iterable[Path]) -> None:
    if path.is_file():
        for given in inputs:
            files = walk(given) if given.is_dir() else [_STANDARD_INPUT if given == STANDARD_INPUT else given]
            if any(_is_same(path, file) for file in files):
                place = f"in the folder {given}, which" if given.is_dir() else "a file that"
                raise _unwritable(path, f"it is {place} this run reads; write somewhere else")
    # SQLite's log has no meaning without its database, and the database loses data without it.
    for file in (path, Path(_SQLITE_COMPANION.sub("", os.path.realpath(path)))):
        if file.is_file() and os.access(file, os.R_OK):
            with file.open("rb") as stream:
                if kind := other_format(stream.read(16)):
                    raise _unwritable(path, f"that would destroy {kind}; write somewhere else")
    if suffix and suffix not in _SUFFIXES and (path.is_file() or not path.exists()):
        raise _unwritable(path, f"end its name in one of {', '.join(_SUFFIXES)}, with or without .gz")


def _is_same(path: Path, other: Path | int) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), other.stat() if isinstance(other, Path) else os.fstat(other))
    return False


def _unwritable(path: Path, cause: object) -> InputError:
    return InputError("unwritable_file", f"cannot write {path}: {cause}")


def _table_writer(suffix: str) -> Callable[[BinaryIO, Iterable[dict[str, Any]], _Kinds], None] | None:
    if suffix == ".parquet":
        from samestory.files.formats.parquet import write_parquet

        return write_parquet
    if suffix == ".json":
        return _write_array
    separator = {".csv": ",", ".tsv": "\t"}.get(suffix)
    return partial(_write_delimited, separator) if separator else None


def _json(row: Mapping[str, Any]) -> bytes:
    return json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace")


def _write_array(stream: BinaryIO, rows: Iterable[dict[str, Any]], kinds: _Kinds) -> None:
    stream.write(b"[")
    stream.writelines((b",\n" if number else b"\n") + _json(row) for number, row in enumerate(rows))
    stream.write(b"\n]\n")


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
            raise _unwritable(path, "it is a folder")
        if path.exists() and not os.access(path, os.W_OK):  # a rename would not ask
            raise _unwritable(path, "it is read-only")
        if path.exists() and not path.is_file():
            # A pipe or a device such as /dev/stdout must be written to, not replaced.
            with _open(path) as stream:
                yield stream
        else:
            with _replacing(path.resolve()) as stream:
                yield stream
    except OSError as error:
        raise _unwritable(path, error.strerror or error) from error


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
