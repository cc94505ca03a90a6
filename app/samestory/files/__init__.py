"""Users' files, read as they are really saved."""

from samestory.files.articles import Row, Rows, read_articles
from samestory.files.choice import named_columns
from samestory.files.decoding import read_text
from samestory.files.output import write_atomically, write_rows
from samestory.files.reader import read_records
from samestory.files.record import Record

__all__ = [
    "Record",
    "Row",
    "Rows",
    "named_columns",
    "read_articles",
    "read_records",
    "read_text",
    "write_atomically",
    "write_rows",
]  # fmt: skip
