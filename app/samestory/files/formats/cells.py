"""What the value in a cell means, where a file cannot say it as JSON would."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from samestory.records.fields import is_blank
from samestory.records.names import column_key

_MISSING = frozenset(
    {"na", "n/a", "nan", "nat", "null", "none", "\\n", "-", "#n/a", "#ref!", "#value!", "#name?", "#div/0!"}
)
_FORMULA = re.compile(r"'*[=+\-@\t\r\n]")
_EXPORT_COLUMNS = frozenset({"story", "manual", "copy_of", "arrived"})
_NESTED_COLUMNS = ("metadata", "corrections")
_EXPORTS_TYPED_COLUMNS = ("manual", "probability")


def _finite(number: str) -> float | None:
    """Python and pandas write a missing value as NaN, which JSON output cannot hold."""
    return value if math.isfinite(value := float(number)) else None


DECODER = json.JSONDecoder(parse_constant=_finite, parse_float=_finite, strict=False)


def is_missing(value: object) -> bool:
    """Blank, or one of the words that databases, R and spreadsheets write for a blank."""
    return is_blank(value) or (
        isinstance(value, str) and len(value) < 9 and value.strip().lower() in _MISSING
    )


def is_export(fields: Mapping[str, Any]) -> bool:
    """Whether the row is from a collection's export, whose values mean just what they say."""
    return fields.keys() >= _EXPORT_COLUMNS


def filled_cells(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The values that are not missing, by `column_key`. The first wins, but `_id` yields to `id`."""
    best_last = sorted(fields, key=lambda name: name.startswith("_"))[::-1]
    return {column_key(name): fields[name] for name in best_last if not is_missing(fields[name])}


def first_cell(cells: Mapping[str, Any], names: Iterable[str]) -> Any:
    return next((cells[key] for key in map(column_key, names) if key in cells), None)


def cell_text(value: Any) -> Any:
    """Spreadsheets turn a title such as 1984 into a number, and an id such as 7 into 7.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    return value.strip() if isinstance(value, str) else value


def guarded(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def json_in(cell: Any) -> Any:
    """The value that a cell spells in JSON, or else the cell."""
    try:
        return DECODER.decode(cell) if isinstance(cell, str) else cell
    except (ValueError, RecursionError):
        return cell


def with_types(fields: dict[str, Any]) -> dict[str, Any]:
    """A table's row, with the values that our own output had to spell as text."""
    for name in _NESTED_COLUMNS:
        if isinstance(cell := fields.get(name), str) and cell.startswith(("{", "[")):
            fields[name] = json_in(cell)
    if is_export(fields):
        fields |= {name: json_in(fields[name]) for name in _EXPORTS_TYPED_COLUMNS if name in fields}
        fields |= {name: None for name, cell in fields.items() if cell == ""}
    return fields
