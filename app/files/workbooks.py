"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from app.errors import InputError, SamestoryError
from app.files.record import Record
from app.files.source import MEBIBYTE, Source, seekable
from app.files.tables import HEADER_SEARCH_ROWS, Cells, header_score, table_records
from app.work import checkpoint, waiting

_MERGE = re.compile(rb"<(?:\w+:)?mergeCell ref=\"([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})\"")
_LONGEST_MERGE_TAG = 64
_MOST_ROWS = 1 << 20  # as in Excel

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which hold no data

_Merges = dict[int, dict[int, int]]  # by first row, the last row of each column's merged cell


def workbook_records(stream: BinaryIO, expected: frozenset[str], source: Source) -> Iterator[Record]:
    with seekable(stream, source) as file, _failures_named(source):
        merges = _scan(zipfile.ZipFile(file), source)
        with waiting():  # one long call, which must not hold up other requests
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(workbook):
            tops = {
                sheet: max(header_score(row, expected)[0] for row in top)
                for sheet in workbook.worksheets
                if sheet.sheet_state == "visible"
                and (top := list(islice(_rows(sheet, {}), HEADER_SEARCH_ROWS)))
            }
            if not tops:
                return
            chosen = max(tops, key=tops.__getitem__)
            if others := [f"`{sheet.title}`" for sheet in tops if sheet is not chosen]:
                source.note(f"reading the sheet `{chosen.title}`, not {', '.join(others)}")
            for record in table_records(_rows(chosen, merges[chosen._worksheet_path]), expected, source):
                yield record._replace(error=None)  # a cell beyond the header is a remark, not a shifted row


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


def _scan(archive: zipfile.ZipFile, source: Source) -> dict[str, _Merges]:
    """Checks the limits before anything is parsed, and finds the merges, which a streamed sheet hides."""
    limits = source.limits
    if sum(part.file_size for part in archive.infolist()) > limits.unpacked_bytes:
        raise source.too_large("the unpacked workbook", limits.unpacked_bytes, "bytes")
    merges: dict[str, _Merges] = {}
    tags = 0
    for name in archive.namelist():
        found, tail = merges.setdefault(name, {}), b""
        with archive.open(name) as part:
            while chunk := part.read(MEBIBYTE):
                checkpoint()
                if (tags := tags + chunk.count(b"<") - chunk.count(b"</")) > limits.values:
                    raise source.too_large("the workbook", limits.values, "tags")
                for span in _MERGE.findall(tail + chunk):
                    column, first, _, last = range_boundaries(span.decode())
                    found.setdefault(first, {})[column - 1] = last
                tail = chunk[-_LONGEST_MERGE_TAG:]
    return merges


def _rows(sheet: Any, merges: _Merges) -> Iterator[Cells]:
    sheet.reset_dimensions()  # or one formatted cell far away would pad every row out to it
    carried: dict[int, tuple[int, object]] = {}
    for number, row in enumerate(islice(sheet.iter_rows(values_only=True), _MOST_ROWS), 1):
        checkpoint()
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
