"""Rows of cells, from a CSV file or a sheet, as records under their header."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from app.errors import InputError
from app.files.record import Record, column_key

HEADER_SEARCH_ROWS = 30
_LONGEST_NAME = 100

log = logging.getLogger(__name__)


class Row(NamedTuple):
    line: int
    cells: Sequence[Any]
    error: str | None = None

    @property
    def is_empty(self) -> bool:
        return self.error is None and all(map(is_blank, self.cells))


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def header_score(row: Row, expected: frozenset[str]) -> tuple[int, int]:
    """Higher for a row that is more likely the header than a title above it or data below it."""
    names = [cell for cell in row.cells if isinstance(cell, str) and 0 < len(cell) <= _LONGEST_NAME]
    known = len(expected.intersection(map(column_key, names)))
    return known, len(names) if known else 0


def table_records(rows: Iterable[Row], expected: frozenset[str], path: Path) -> Iterator[Record]:
    filled = (row for row in rows if not row.is_empty)
    top = list(islice(filled, HEADER_SEARCH_ROWS))
    if not top:
        return
    header = max(top, key=lambda row: header_score(row, expected))
    if not header_score(header, expected)[0]:
        raise InputError(
            "no_header",
            f"{path}: no row names a known column; line {top[0].line} should be a header "
            "with names such as `title` and `text`",
        )
    if above := top.index(header):
        log.warning("%s: the header is on line %d; what is above it is not read", path, header.line)
    names = _names(header, expected, path)
    for row in chain(top[above + 1 :], filled):
        if list(row.cells) != list(header.cells):  # joined files repeat their header
            yield _record(row, names)


def _names(header: Row, expected: frozenset[str], path: Path) -> list[str | None]:
    names: list[str | None] = []
    seen: set[str] = set()
    for number, cell in enumerate(header.cells, 1):
        name = "" if cell is None else str(cell).strip()
        key = column_key(name)
        if key in seen and key in expected:
            raise InputError(
                "repeated_column", f"{path}, line {header.line}: two columns are named `{name}`; rename one"
            )
        seen.add(key)
        names.append(f"{name} (column {number})" if name in names else name or None)
    return names


def _record(row: Row, names: Sequence[str | None]) -> Record:
    fields: dict[str, Any] = {}
    for index in range(max(len(names), len(row.cells))):
        name = names[index] if index < len(names) else None
        cell = row.cells[index] if index < len(row.cells) else None
        if name or not is_blank(cell):
            fields[name or f"column {index + 1}"] = cell
    return Record(row.line, fields, row.error or _overflow(row, names))


def _overflow(row: Row, names: Sequence[str | None]) -> str | None:
    if all(map(is_blank, row.cells[len(names) :])):
        return None
    return (
        f"the row has {len(row.cells)} cells and the header has {len(names)}; "
        "put quotes around a cell that holds the separator"
    )
