"""Rows of cells, from a CSV file or a sheet, as records under their header."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import mode
from typing import Any, NamedTuple

from samestory.files.formats.cells import with_types
from samestory.files.record import Record
from samestory.files.source import Source
from samestory.records.fields import is_blank
from samestory.records.names import DETAIL_KEYS, NAMES, OTHER_KEYS, column_key, column_keys

HEADER_SEARCH_ROWS = 100
MAX_COLUMNS = 16_384  # as in Excel
_LONGEST_NAME = 100
_LISTED_NAMES = 20
_MAY_REPEAT = OTHER_KEYS | column_keys(
    (*NAMES["source"], *NAMES["language"], *NAMES["metadata"], "time", "links")
)


class Cells(NamedTuple):
    line: int
    values: Sequence[Any]
    error: str | None = None

    @property
    def is_empty(self) -> bool:
        return self.error is None and all(map(is_blank, self.values))


class HeaderScore(NamedTuple):
    """Higher for a row that is more likely the header than a label above it or data below it."""

    names_content: bool
    known: int
    names: int


def header_score(row: Cells, expected: frozenset[str]) -> HeaderScore:
    names = [cell.strip() for cell in row.values if isinstance(cell, str) and 0 < len(cell) <= _LONGEST_NAME]
    known = expected.intersection(map(column_key, names))
    is_label = 0 < sum(name.endswith((":", "：")) for name in names) < len(names)  # as in `Title:,Ferries`
    return HeaderScore(not is_label and bool(known - DETAIL_KEYS), len(known), len(names))


def listed_names(names: Iterable[object]) -> str:
    shown = (" ".join(str(name)[:40].split()) for name in names if not is_blank(name))
    return ", ".join(f"`{name}`" for name in islice(shown, _LISTED_NAMES))


def table_records(rows: Iterable[Cells], expected: frozenset[str], source: Source) -> Iterator[Record]:
    filled = (row for row in rows if not row.is_empty)
    top = list(islice(filled, HEADER_SEARCH_ROWS))
    if not top:
        return
    header = max(top, key=lambda row: header_score(row, expected))
    is_known = header_score(header, expected).known > 0
    if not is_known and source.takes_any_header:
        header = _first_full(top)
    elif not is_known:
        widest = max(top, key=lambda row: len(row.values))
        raise source.error(
            "no_header",
            f"no row names a known column; line {widest.line} should be a header with names such as `title` "
            f"and `text`, and has {listed_names(widest.values)}. Name a column by hand, "
            "as in --column title=NAME (to a server, title=NAME)",
        )
    # The best header may be that of a second file, joined to a short first one.
    header = next(row for row in top if row is header or _is_header(row, _keys(header), expected))
    if above := top.index(header):
        source.note(f"the header is on line {header.line}; what is above it is not read")
    names, keys = _names(header, expected, source), _keys(header)
    for row in chain(top[above + 1 :], filled):
        if not _is_header(row, keys, expected):
            yield _record(row, names)
        elif (others := _names(row, expected, source)) != names:
            source.note("another header starts here, and names the columns below it", row.line)
            names, keys = others, _keys(row)


def _first_full(rows: Sequence[Cells]) -> Cells:
    """Neither a caption above the table, nor a later row with a stray separator."""
    widths = [sum(not is_blank(cell) for cell in row.values) for row in rows]
    usual = mode(reversed(widths))
    return next(row for row, width in zip(rows, widths, strict=True) if width >= usual)


def _keys(row: Cells) -> frozenset[str]:
    return column_keys(str(cell) for cell in row.values if cell is not None)


def _is_header(row: Cells, header: frozenset[str], expected: frozenset[str]) -> bool:
    """Joined files each bring a header, maybe with other columns or in another order."""
    if any(isinstance(cell, str) and len(cell) > _LONGEST_NAME for cell in row.values):
        return False
    keys = _keys(row)
    if keys == header:
        return True
    named = keys & (header | expected)
    is_mostly_names = len(named) * 2 > len(keys) and not any(key.isdigit() for key in keys - header)
    return is_mostly_names and sum(len(key) > 1 for key in named & expected) > 1


def _names(header: Cells, expected: frozenset[str], source: Source) -> list[str | None]:
    names: list[str | None] = []
    seen: set[str] = set()
    keys: set[str] = set()
    for number, cell in enumerate(header.values, 1):
        name = "" if cell is None else str(cell).strip()
        key = "" if name.startswith("_") else column_key(name)  # `_id` may stand beside `id`
        if key in keys and key in expected and key not in _MAY_REPEAT:
            raise source.error("repeated_column", f"two columns are named `{name}`; rename one", header.line)
        names.append(f"{name} (column {number})" if name and name in seen else name or None)
        seen.add(name)
        keys.add(key)
    return names


def _record(row: Cells, names: Sequence[str | None]) -> Record:
    fields: dict[str, Any] = {}
    for index in range(max(len(names), len(row.values))):
        name = names[index] if index < len(names) else None
        cell = row.values[index] if index < len(row.values) else None
        if name or not is_blank(cell):
            fields[name or f"column {index + 1}"] = cell
    return Record(row.line, with_types(fields), row.error or _overflow(row, names))


def _overflow(row: Cells, names: Sequence[str | None]) -> str | None:
    if all(map(is_blank, row.values[len(names) :])):
        return None
    return (
        f"the row has {len(row.values)} cells and the header has {len(names)}; "
        "put quotes around a cell that holds the separator"
    )
