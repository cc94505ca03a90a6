"""The items of whatever a caller passes as many."""

from collections.abc import Mapping
from typing import Any


def rows_of(items: Any) -> Any:
    """Iterating over a frame gives its columns, over one record its keys, and over a text its letters."""
    if isinstance(items, str | bytes | Mapping):
        raise TypeError("this takes many items; put a single one in a list")
    if hasattr(items, "itertuples"):  # pandas
        names = list(map(str, items.columns))
        return (dict(zip(names, row, strict=True)) for row in items.itertuples(index=False, name=None))
    if hasattr(items, "iter_rows"):  # Polars
        return items.iter_rows(named=True)
    if hasattr(items, "to_pylist"):  # Arrow
        return items.to_pylist()
    return items
