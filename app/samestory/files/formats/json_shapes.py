"""Where the records are in a JSON value: in an array, in an API's page, or by columns."""

from collections.abc import Iterator
from typing import Any

from samestory.records.fields import WRAPPED, without_envelope
from samestory.records.names import DETAIL_KEYS, OTHER_KEYS, TITLE_KEYS, column_key, column_keys

Route = tuple[str | int, ...]

_PAGE_KEYS = column_keys(("items", "articles", "entries", "pairs", "data", "results", "records", "rows"))
_OUTER_KEYS = _PAGE_KEYS | column_keys(("hits", "docs", "children", "response"))
_FEED_KEYS = column_keys(("title", "description", "summary"))
_DEEPEST_PAGE = 3


def items_of(value: Any, expected: frozenset[str], route: Route = ()) -> Iterator[tuple[Route, Any]]:
    """Each record in `value`, with the keys and indexes that lead to it."""
    if isinstance(value, list) and len(route) <= _DEEPEST_PAGE and (not route or isinstance(route[-1], str)):
        for index, item in enumerate(value):
            yield from items_of(item, expected, (*route, index))
    elif len(route) < _DEEPEST_PAGE and (keys := _page_keys(value, expected)):
        for key in keys:
            yield from items_of(value[key], expected, (*route, key))
    else:
        yield route, value


def table_of(value: object, expected: frozenset[str]) -> Iterator[dict[str, Any]] | None:
    """The rows of a table as pandas writes it, or None. Raises ValueError if its columns are uneven."""
    if not isinstance(value, dict) or not value:
        return None
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        if any(len(row) != len(names) for row in rows):
            raise ValueError("a row of `data` has more or fewer values than there are `columns`")
        return (dict(zip(map(str, names), row, strict=True)) for row in rows)
    content = {name: cells for name, cells in value.items() if column_key(name) in expected - DETAIL_KEYS}
    if content:
        return _by_columns(value, content)
    if len(value) > 1 and all(_is_record(row, expected) for row in value.values()):
        return (row if key.isdigit() or "id" in row else {"id": key} | row for key, row in value.items())
    return None


def _by_columns(table: dict[str, Any], content: dict[str, Any]) -> Iterator[dict[str, Any]] | None:
    """One article's text may be a list too, of paragraphs; but then its id or title is single."""
    columns = {name: cells for name, column in table.items() if (cells := _column(column)) is not None}
    if not content.keys() <= columns.keys():
        return None
    rows = max((columns[name] for name in content), key=len)
    titles = [columns[name] for name in content if column_key(name) in TITLE_KEYS]
    is_even = all(len(cells) == len(rows) for cells in columns.values())
    if not (is_even and len(columns) == len(table)) and all(len(cells) < 2 for cells in titles):
        return None
    if any(isinstance(table[name], list) and len(columns[name]) != len(rows) for name in columns):
        raise ValueError("the JSON is by columns, and they differ in length")
    return (
        {name: columns[name].get(row) if name in columns else table[name] for name in table} for row in rows
    )


def _column(value: object) -> dict[str, Any] | None:
    """Its cells, by row."""
    if isinstance(value, list):
        is_parts = any(isinstance(part, dict) and "value" in part for part in value[:1])
        return None if is_parts else {str(row): cell for row, cell in enumerate(value)}
    return value if isinstance(value, dict) and value.keys().isdisjoint(WRAPPED) else None


def _page_keys(value: object, expected: frozenset[str]) -> list[str]:
    """The keys under which `value` holds records, if it is not a record itself."""
    if not isinstance(value, dict):
        return []
    lists = [key for key, inner in value.items() if isinstance(inner, list | dict)]
    if not lists or (own := (column_keys(value) & expected) - DETAIL_KEYS - OTHER_KEYS) - _FEED_KEYS:
        return []
    usual = [key for key in lists if column_key(key) in _PAGE_KEYS]
    if own:
        return [key for key in usual if value[key] == [] or _holds_records(value[key], expected)]
    return usual or [key for key in lists if _holds_records(value[key], expected)]


def _holds_records(value: object, expected: frozenset[str]) -> bool:
    if isinstance(value, dict):
        return any(column_key(key) in _OUTER_KEYS and isinstance(value[key], list | dict) for key in value)
    return isinstance(value, list) and any(_is_record(item, expected) for item in value)


def _is_record(value: object, expected: frozenset[str]) -> bool:
    return isinstance(value, dict) and bool((column_keys(without_envelope(value)) & expected) - DETAIL_KEYS)
