"""One row of a user's file."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

_SEPARATORS = re.compile(r"[\W_]+")


class Record(NamedTuple):
    line: int  # where it starts, from 1; in a workbook, its row
    fields: dict[str, Any]  # the user's own columns, as JSON values
    error: str | None = None  # why the row cannot be used


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """What ` Text A`, `text_a` and `textA` have in common."""
    return _SEPARATORS.sub("", name).casefold()


def column_keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(column_key, names)) - {""}
