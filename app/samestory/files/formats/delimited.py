"""CSV and TSV. A stray quote costs its own line, never the lines that it would swallow."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from samestory.files.formats.cells import unguarded
from samestory.files.formats.tables import HEADER_SEARCH_ROWS, MAX_COLUMNS, Cells, header_score, table_records
from samestory.files.record import Record
from samestory.files.source import MEBIBYTE, Source
from samestory.records.names import ARTICLE_KEYS, TITLE_KEYS, column_key

_SEPARATORS = (",", "\t", ";", "|")
_LONGEST_CELL = 2**31 - 1
_MOST_LINES_IN_A_ROW = 100_000
_LONGEST_HEADER = 2000
_THOUSANDS = re.compile(r"\d,\d{3}(?!\d)")
_NOT_CLOSED = 'a quote is not closed; write a quote inside a quoted cell as ""'


def delimited_records(lines: Iterator[str], expected: frozenset[str], source: Source) -> Iterator[Record]:
    csv.field_size_limit(_LONGEST_CELL)
    top, size = [], 0
    for line in lines:
        top.append(line)
        if (size := size + len(line)) > MEBIBYTE // 8:
            break
    headers = {each: _best_header(_rows(top, each, (), source), expected) for each in _SEPARATORS}
    separator = max(headers, key=lambda each: header_score(headers[each], expected))
    rows = _rows(chain(top, lines), separator, headers[separator].values, source)
    return table_records((_checked(row, source) for row in rows), expected, source)


def _best_header(rows: Iterable[Cells], expected: frozenset[str]) -> Cells:
    top = islice((row for row in rows if not row.is_empty), HEADER_SEARCH_ROWS)
    narrow = (row for row in top if len(row.values) <= MAX_COLUMNS)
    return max(narrow, key=lambda row: header_score(row, expected), default=Cells(1, []))


def _checked(row: Cells, source: Source) -> Cells:
    if len(row.values) > MAX_COLUMNS:
        raise source.too_large("the row", MAX_COLUMNS, "cells", row.line)
    return row._replace(values=list(map(unguarded, row.values)))


def _rows(lines: Iterable[str], separator: str, header: Sequence[str], source: Source) -> Iterator[Cells]:
    unread, again = iter(lines), deque[str]()
    taken: list[str] = []

    def take() -> Iterator[str]:
        size = 0
        while size <= source.limits.row_chars and len(taken) < _MOST_LINES_IN_A_ROW:
            if (line := again.popleft() if again else next(unread, None)) is None:
                return
            taken.append(line)
            size += len(line)
            yield line

    number = 1
    while True:
        taken.clear()
        try:
            cells = next(csv.reader(take(), delimiter=separator, skipinitialspace=True, strict=True), None)
        except csv.Error:
            cells = None
        if not taken:
            return
        if len(header) > 1 and len(cells or ()) < 2 and (other := _joined_header(taken[0])):
            separator, header = other
            cells = list(header)
        if cells is None or (len(taken) > 1 and _are_rows(taken, separator, header)):
            yield _badly_quoted_row(number, taken[0], separator, len(header))
            again.extendleft(reversed(taken[1:]))
            number += 1
        else:
            yield Cells(number, cells)
            number += len(taken)


def _joined_header(line: str) -> tuple[str, list[str]] | None:
    """A second file that was joined to the first may have another separator."""
    for separator in _SEPARATORS if len(line) < _LONGEST_HEADER else ():
        names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        if header_score(Cells(0, names), ARTICLE_KEYS).known * 2 > max(len(names), 2):
            return separator, names
    return None


def _are_rows(lines: Sequence[str], separator: str, header: Sequence[str]) -> bool:
    """Whether the lines between two quotes are each a row, and not the paragraphs of one cell."""
    if len(header) < 2:
        return len(header) == 1 and column_key(header[0]) in TITLE_KEYS
    if separator == "," and len(header) == 2:
        lines = [_THOUSANDS.sub("", line) for line in lines]
    # In prose, a space follows a comma or a semicolon.
    breaks = re.compile(re.escape(separator) + ("" if separator == "\t" else r"(?![ \xa0\"”’']\s|[ \xa0])"))
    first, *others = (len(breaks.findall(line)) + 1 for line in lines if line.strip())
    return first >= len(header) and all(count == len(header) for count in others)


def _badly_quoted_row(number: int, line: str, separator: str, width: int) -> Cells:
    # Databases and scripts write TSV without quoting, and then a quote is just a character.
    if separator == "\t" and line.count("\t") + 1 == width > 1:
        return Cells(number, line.removesuffix("\n").split("\t"))
    if line.count('"') % 2:
        return Cells(number, [], _NOT_CLOSED)
    # Balanced quotes with text after them, as in `"No," she said`, or padding before the separator.
    return Cells(
        number, next(csv.reader([line.removesuffix("\n")], delimiter=separator, skipinitialspace=True))
    )
