"""Python values as the server reads them."""

import json
from collections.abc import Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any
from urllib.parse import quote
from uuid import UUID


def json_bytes(value: object) -> bytes:
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=_plain)
    except ValueError:  # NaN, which a data frame has for an empty cell
        return json_bytes(json.loads(json.dumps(value, default=_plain), parse_constant=lambda _: None))
    return text.encode(errors="backslashreplace")  # a lone surrogate's escape is also its JSON spelling


def query(parameters: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in parameters.items() if value is not None}
    return {name: value.isoformat() if isinstance(value, date) else value for name, value in given.items()}


def segment(name: str | int) -> str:
    """With its dots escaped, or deleting the article `..` would delete the collection."""
    if name is None or name == "":
        raise ValueError("a name or id must not be empty")
    return quote(str(name), safe="").replace(".", "%2E")


def _plain(value: object) -> object:
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' empty cells; the second is a datetime
        return None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Decimal | UUID | timedelta):
        return str(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    raise TypeError(f"a value of type {type(value).__name__} cannot be sent as JSON")
