"""The sheets that labellers fill in."""

import csv
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from samestory.files import write_atomically
from samestory_training.corpus.asking.questions import Question
from samestory_training.data.dataset import Document

SheetFormat = Literal["xlsx", "csv"]

_WIDTHS = {
    "pair": 15, "same_event": 12, "same_topic": 12,
    "date_a": 11, "title_a": 28, "text_a": 70, "date_b": 11, "title_b": 28, "text_b": 70,
}  # fmt: skip
_MOST_CHARS = 5_000  # more than a labeller reads, and far below a cell's limit of 32,767
_ROW_HEIGHT = 240
# Not only at the start: a spreadsheet that expects another separator starts new cells inside a text.
_FORMULA_START = re.compile(r"""((?:^|[\n\r\t;,])[\s"]*)(?=[=+\-@＝＋－＠])""")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_sheets(
    questions: Sequence[Question], folder: Path, labellers: int, sheet_format: SheetFormat, seed: int
) -> list[Path]:
    """Each labeller gets every question, in an order of their own."""
    chance, paths = random.Random(seed), []
    for number in range(1, labellers + 1):
        rows = [
            [question.id, "", "", *_cells(question.a), *_cells(question.b)]
            for question in chance.sample(questions, len(questions))
        ]
        paths.append(folder / f"labeller-{number}.{sheet_format}")
        write = _write_workbook if sheet_format == "xlsx" else _write_csv
        write(paths[-1], [list(_WIDTHS), *rows])
    return paths


def inert(text: str) -> str:
    """Text that no spreadsheet takes for a formula. Workbooks get it too, as they are often saved as CSV."""
    shown = _NOT_XML.sub("", text if len(text) <= _MOST_CHARS else f"{text[:_MOST_CHARS]} […]")
    return _FORMULA_START.sub(r"\1'", shown)


def _cells(document: Document) -> list[str]:
    date = document.published.isoformat()[:10] if document.published else ""
    return [date, inert(document.title), inert(document.text)]


def _write_csv(path: Path, rows: Sequence[Sequence[str]]) -> None:
    with write_atomically(path) as file:
        file.write("\ufeff")  # without it, Excel does not read UTF-8
        csv.writer(file).writerows(rows)


def _write_workbook(path: Path, rows: Sequence[Sequence[str]]) -> None:
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate(rows, start=1):
        for column, text in enumerate(row, start=1):
            cell = sheet.cell(number, column, text)
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
        if number > 1:
            sheet.row_dimensions[number].height = _ROW_HEIGHT
    for column, width in enumerate(_WIDTHS.values(), start=1):
        sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.cell(1, column).font = Font(bold=True)
    choices = DataValidation(type="list", formula1='"yes,no"', allow_blank=True)
    choices.add(f"B2:C{len(rows)}")
    sheet.add_data_validation(choices)
    sheet.freeze_panes = "D2"
    with write_atomically(path) as file:
        workbook.save(file.buffer)
