"""The files of articles in a folder."""

import logging
from collections.abc import Iterator
from pathlib import Path

from samestory.errors import InputError

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".parquet", ".xml", ".rss", ".atom")
_NAMED_FILES = 5

log = logging.getLogger(__name__)


def files_in(folder: Path) -> list[Path]:
    """At any depth, by name, without hidden ones. Raises InputError."""
    found: list[Path] = []
    others: list[str] = []
    for path in walk(folder):
        if not path.name.lower().removesuffix(".gz").endswith(_SUFFIXES):
            others.append(str(path.relative_to(folder)))
        else:
            found.append(path)
    if not found:
        raise InputError("no_articles", f"{folder} has no file that ends in {', '.join(_SUFFIXES)}")
    if others:
        more = f" and {len(others) - _NAMED_FILES:,} more" * (len(others) > _NAMED_FILES)
        log.warning("%s: not reading %s%s", folder, ", ".join(others[:_NAMED_FILES]), more)
    return found


def walk(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError("unreadable_file", f"cannot read {folder}: {error.strerror}") from None
    for path in paths:
        if path.name.startswith((".", "~$")):  # the second is Excel's lock on an open workbook
            continue
        if path.is_dir() and not path.is_symlink():
            yield from walk(path)
        else:
            yield path
