"""The feed of the page's tests. wire.csv is fictional, and was written by a language model."""

import csv
import io
from pathlib import Path

WIRE = Path(__file__).with_name("wire.csv")
LATER_NEWS = {
    "f6": "rescue",
    "f7": "rescue",
    "f9": "rescue",
    "f10": "divers",
    "f11": "afloat",
    "r5": "shares",
}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def wire_articles():
    """Each is in the story that its id starts with, so that no test rests on a model's verdict."""
    return [
        row | {"story": row["id"][0], "development": LATER_NEWS.get(row["id"], f"{row['id'][0]}-first")}
        for row in rows_of(WIRE.read_text())
    ]
