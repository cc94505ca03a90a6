"""CSV and TSV."""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from app.files.record import Record
from app.files.tables import HEADER_SEARCH_ROWS, Row, header_score, table_records

_SEPARATORS = (",", "\t", ";", "|")
_LONGEST_CELL = 2**31 - 1


def delimited_records(text: str, expected: frozenset[str], path: Path) -> Iterator[Record]:
    csv.field_size_limit(_LONGEST_CELL)
    # Not splitlines, which also breaks at form feeds and Unicode separators inside a text.
    lines = [f"{line}\n" for line in text.split("\n")]
    separator = max(_SEPARATORS, key=lambda separator: _best_header(lines, separator, expected))
    rows = list(_quoted_rows(lines, separator))
    if separator == "\t" and _has_literal_quotes(lines, rows):
        rows = [Row(number, line[:-1].split("\t")) for number, line in enumerate(lines, 1)]
    return table_records(rows, expected, path)


def _best_header(lines: Sequence[str], separator: str, expected: frozenset[str]) -> tuple[int, int]:
    rows = (row for row in _quoted_rows(lines, separator) if not row.is_empty)
    return max((header_score(row, expected) for row in islice(rows, HEADER_SEARCH_ROWS)), default=(0, 0))


def _quoted_rows(lines: Sequence[str], separator: str) -> Iterator[Row]:
    """A stray quote costs its own line, never the lines that it would swallow."""
    start = 0
    while start < len(lines):
        remaining = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(remaining, delimiter=separator, skipinitialspace=True, strict=True)
        first = start
        try:
            for cells in reader:
                yield Row(start + 1, cells)
                start = first + reader.line_num
        except csv.Error:
            yield _badly_quoted_row(start + 1, lines[start], separator)
            start += 1


def _badly_quoted_row(number: int, line: str, separator: str) -> Row:
    if line.count('"') % 2:
        return Row(number, [], 'a quote is not closed; write a quote inside a quoted cell as ""')
    # Balanced quotes with text after them, as in `"No," she said`, or padding before the separator.
    return Row(number, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))


def _has_literal_quotes(lines: Sequence[str], rows: Sequence[Row]) -> bool:
    """Databases and scripts write TSV without quoting, and then a quote is just a character."""
    filled = [line for line in lines if line.strip()]
    if len({line.count("\t") for line in filled}) != 1:
        return False
    if len(filled) != sum(not row.is_empty for row in rows):
        return True
    cells = (cell for line in filled if '"' in line for cell in line[:-1].split("\t"))
    return any(cell.startswith('"') and not _is_quoted(cell.rstrip()) for cell in cells)


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell.endswith('"') and '"' not in cell[1:-1].replace('""', "")
