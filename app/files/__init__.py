"""Users' files, read as they are really saved."""

from app.files.articles import article_fields, detect_day_first
from app.files.decoding import read_text
from app.files.output import write_atomically
from app.files.reader import read_records
from app.files.record import Record

__all__ = ["Record", "article_fields", "detect_day_first", "read_records", "read_text", "write_atomically"]
