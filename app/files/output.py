"""Output files that are either complete or untouched."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from app.errors import InputError


@contextmanager
def write_atomically(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream that replaces `path` only if the block ends well. Raises InputError.

    Bytes go to the stream's `buffer`.
    """
    try:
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
