"""Excel workbooks."""

import io
import logging
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from app.errors import InputError
from app.files.record import Record
from app.files.tables import HEADER_SEARCH_ROWS, Row, header_score, table_records

log = logging.getLogger(__name__)


def workbook_records(data: bytes, expected: frozenset[str], path: Path) -> Iterator[Record]:
    sheets = _read_sheets(data, path)
    if not sheets:
        return iter(())
    chosen = max(sheets, key=lambda name: _known_columns(sheets[name], expected))
    if others := [f"`{name}`" for name in sheets if name != chosen]:
        log.warning("%s: reading the sheet `%s`, not %s", path, chosen, ", ".join(others))
    return table_records(sheets[chosen], expected, path)


def _known_columns(rows: list[Row], expected: frozenset[str]) -> int:
    return max(header_score(row, expected)[0] for row in rows[:HEADER_SEARCH_ROWS])


def _read_sheets(data: bytes, path: Path) -> dict[str, list[Row]]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
            workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    # openpyxl lets the errors of its zip, XML and schema layers through as they are.
    except Exception as error:
        raise InputError(
            "unknown_format", f"{path} is not a readable xlsx workbook; save it as xlsx or CSV"
        ) from error
    visible = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
    return {sheet.title: rows for sheet in visible if (rows := _rows(sheet))}


def _rows(sheet: Any) -> list[Row]:
    grid = [list(map(_json_value, cells)) for cells in sheet.iter_rows(values_only=True)]
    # A label merged down over several rows belongs to each of them.
    for merged in sheet.merged_cells.ranges:
        column = merged.min_col - 1
        for cells in grid[merged.min_row : merged.max_row]:
            cells[column] = grid[merged.min_row - 1][column]
    rows = (Row(number, cells) for number, cells in enumerate(grid, 1))
    return [row for row in rows if not row.is_empty]


def _json_value(cell: object) -> object:
    if isinstance(cell, str):
        return unescape(cell).replace("\r\n", "\n")
    if isinstance(cell, datetime) and cell.time() == time.min:
        return cell.date().isoformat()
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return str(cell) if isinstance(cell, timedelta) else cell
