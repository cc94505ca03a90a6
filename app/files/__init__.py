"""Users' files, read as they are really saved."""

from app.files.articles import Reading, Row, read_articles
from app.files.choice import named_columns
from app.files.decoding import read_text
from app.files.output import write_atomically, write_rows
from app.files.reader import read_records
from app.files.record import Record

__all__ = [
    "Reading", "Record", "Row", "named_columns", "read_articles", "read_records", "read_text",
    "write_atomically", "write_rows",
]  # fmt: skip
