"""Statements that work through a list, so that thousands of look-ups are one round trip."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import BindParameter, Connection, CursorResult, bindparam, text

Item = TypeVar("Item")
Integers = NDArray[np.int64]
Listed = Sequence[Sequence[int]]
KEYS: BindParameter[Sequence[int]] = bindparam("keys", expanding=True)
_KEYS_AT_ONCE = 1000
_VALUE = {"sqlite": "json_extract(value, '$[{}]')", "postgresql": "CAST(value ->> {} AS bigint)"}
_ITEMS = {
    "sqlite": "json_each(:listed)",
    "postgresql": "jsonb_array_elements(CAST(:listed AS jsonb)) WITH ORDINALITY AS item (value, key)",
}


def in_parts(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """A statement takes only so many values."""
    return (items[start : start + _KEYS_AT_ONCE] for start in range(0, len(items), _KEYS_AT_ONCE))


def with_list(
    connection: Connection, statement: str, names: Sequence[str], listed: Listed, **values: int
) -> CursorResult[Any]:
    """`{listed}` in the statement is a table with those names, and `place` for its order."""
    kind = connection.dialect.name
    columns = ", ".join(f"{_VALUE[kind].format(place)} AS {name}" for place, name in enumerate(names))
    table = f"(SELECT key AS place, {columns} FROM {_ITEMS[kind]}) AS listed"
    return connection.execute(
        text(statement.format(listed=table)), {"listed": orjson.dumps(listed).decode(), **values}
    )


def scan_each(
    connection: Connection, scans: Sequence[str], names: Sequence[str], listed: Listed, **values: int
) -> list[str]:
    """For each tuple, what the scans select as `found`: integers, each after a space, in no order.

    Joined into text, because SQLite has no lateral join, and because rows are slow to fetch.
    """
    if not listed:
        return []
    join = "group_concat" if connection.dialect.name == "sqlite" else "string_agg"
    parts = (f"coalesce((SELECT {join}(' ' || found, '') FROM ({scan}) AS scan), '')" for scan in scans)
    statement = f"SELECT {' || '.join(parts)} FROM {{listed}} ORDER BY place"
    return list(with_list(connection, statement, names, listed, **values).scalars())


def keys_for_each(
    connection: Connection, scan: str, asked: Sequence[int], **values: int
) -> dict[int, list[int]]:
    """For a scan that refers to `listed.asked`. Ascending."""
    found = scan_each(connection, [scan], ["asked"], [(each,) for each in asked], **values)
    return {each: sorted(map(int, keys.split())) for each, keys in zip(asked, found, strict=True)}
