"""One row of a user's file."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Record(NamedTuple):
    line: int  # where it starts, from 1; in a workbook or Parquet, its row
    fields: dict[str, Any]  # the user's own columns, as JSON values
    error: str | None = None  # why the row cannot be used
    feed: Mapping[str, Any] | None = None  # for a feed's entry, the feed's own `source` and `language`
