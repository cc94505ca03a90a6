"""Excel workbooks."""

import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import islice
from typing import IO, Any, BinaryIO

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from samestory.errors import InputError, SamestoryError
from samestory.files.formats.tables import (
    HEADER_SEARCH_ROWS,
    Cells,
    header_score,
    listed_names,
    table_records,
)
from samestory.files.record import Record
from samestory.files.source import MEBIBYTE, Source, seekable
from samestory.records.names import column_keys

_MERGE = re.compile(rb"<(?:\w+:)?mergeCell ref=\"([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})\"")
_LONGEST_MERGE_TAG = 64
_MOST_ROWS = 1 << 20  # as in Excel
# Strict Open XML differs, as far as cells go, only in its namespaces, and openpyxl does not know them.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_TRANSITIONAL = rb"http://schemas.openxmlformats.org/\1/2006/"

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which hold no data

_Merges = dict[int, dict[int, int]]  # by first row, the last row of each column's merged cell


def workbook_records(stream: BinaryIO, expected: frozenset[str], source: Source) -> Iterator[Record]:
    with seekable(stream, source) as file, tempfile.TemporaryFile() as copy, _failures_named(source):
        merges = _copy_parts(zipfile.ZipFile(file), copy, source)
        reader = ExcelReader(copy, read_only=True, data_only=True, keep_links=False)
        reader.read()
        parts = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
        with closing(reader.wb) as workbook:
            if not workbook.worksheets:
                raise ValueError("no sheet")
            for sheet in _sheets_to_read(workbook.worksheets, expected, source):
                for record in table_records(_rows(sheet, merges[parts[sheet.title]]), expected, source):
                    yield record._replace(error=None)  # a cell beyond the header is a remark


def _sheets_to_read(sheets: list[Any], expected: frozenset[str], source: Source) -> list[Any]:
    """The one with the best header, and those that continue it under the same known names."""
    score = partial(header_score, expected=expected)
    headers = {
        sheet: max(top, key=score)
        for sheet in sheets
        if sheet.sheet_state == "visible" and (top := list(islice(_rows(sheet, {}), HEADER_SEARCH_ROWS)))
    }
    if not headers:
        source.notes(f"{source.name} is empty")
        return []
    known = {sheet: expected & column_keys(map(str, header.values)) for sheet, header in headers.items()}
    best = max(headers, key=lambda sheet: score(headers[sheet])[:2])
    chosen = [sheet for sheet in headers if known[sheet] == known[best]]
    if len(headers) > 1:
        read = listed_names(sheet.title for sheet in chosen)
        others = listed_names(sheet.title for sheet in headers if sheet not in chosen)
        source.note(f"reading the sheet{'s' * (len(chosen) > 1)} {read}" + f", not {others}" * bool(others))
    return chosen


@contextmanager
def _failures_named(source: Source) -> Iterator[None]:
    try:
        yield
    except SamestoryError:
        raise
    # openpyxl lets the errors of its zip, XML and schema layers through as they are.
    except Exception as error:
        raise InputError(
            "unknown_format", f"{source.name} is not a readable xlsx workbook; save it as xlsx or CSV"
        ) from error


def _copy_parts(archive: zipfile.ZipFile, copy: IO[bytes], source: Source) -> dict[str, _Merges]:
    """Checks the limits before anything is parsed, and finds the merges, which a streamed sheet hides."""
    limits = source.limits
    if sum(part.file_size for part in archive.infolist()) > limits.unpacked_bytes:
        raise source.too_large("the unpacked workbook", limits.unpacked_bytes, "bytes")
    merges: dict[str, _Merges] = {}
    tags = 0
    with zipfile.ZipFile(copy, "w") as unpacked:
        for name in dict.fromkeys(archive.namelist()):
            found, tail = merges.setdefault(name, {}), b""
            with archive.open(name) as part, unpacked.open(name, "w") as target:
                while chunk := part.read(MEBIBYTE):
                    if (tags := tags + chunk.count(b"<") - chunk.count(b"</")) > limits.values:
                        raise source.too_large("the workbook", limits.values, "tags")
                    for span in _MERGE.findall(tail + chunk):
                        column, first, _, last = range_boundaries(span.decode())
                        found.setdefault(first, {})[column - 1] = last
                    tail = chunk[-_LONGEST_MERGE_TAG:]
                    target.write(_STRICT.sub(_TRANSITIONAL, chunk))
    return merges


def _rows(sheet: Any, merges: _Merges) -> Iterator[Cells]:
    sheet.reset_dimensions()  # or one formatted cell far away would pad every row out to it
    carried: dict[int, tuple[int, object]] = {}
    for number, row in enumerate(islice(sheet.iter_rows(values_only=True), _MOST_ROWS), 1):
        if row.count(None) == len(row):
            continue
        cells = {column: _json_value(cell) for column, cell in enumerate(row) if cell is not None}
        # A label merged down over several rows belongs to each of them.
        carried = {column: each for column, each in carried.items() if each[0] >= number}
        carried |= {column: (last, cells.get(column)) for column, last in merges.get(number, {}).items()}
        cells |= {column: value for column, (_, value) in carried.items()}
        if not (found := Cells(number, list(map(cells.get, range(max(cells) + 1))))).is_empty:
            yield found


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
