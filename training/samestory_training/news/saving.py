"""Saves a data set that is made from the public ones."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from samestory.files import write_rows


def save_rows(rows: Iterable[dict[str, Any]], out: Path) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    with write_rows(out) as write:
        for row in rows:
            write(row)
