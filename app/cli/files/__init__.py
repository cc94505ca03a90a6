"""Users' files, read as they are really saved."""

from app.cli.files.articles import article_fields, detect_day_first
from app.cli.files.decoding import read_text
from app.cli.files.output import write_atomically
from app.cli.files.reader import read_records
from app.cli.files.record import Record

__all__ = ["Record", "article_fields", "detect_day_first", "read_records", "read_text", "write_atomically"]
