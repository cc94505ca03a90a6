"""JSON and JSON Lines: records, arrays of them, and the pages that APIs wrap them in."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from app.errors import InputError
from app.files.record import Record, column_key, column_keys

_PAGE_KEYS = column_keys(("items", "articles", "entries", "pairs", "data", "results", "records", "rows"))
# A feed has these itself, so they do not make it an article.
_FEED_KEYS = column_keys(
    ("title", "description", "summary", "id", "url", "link", "date", "published", "updated")
)
_DEEPEST_PAGE = 3
_SPACE = re.compile(r"\s*")
_PUNCTUATION = re.compile(r"[\s,:]*")


def _finite(number: str) -> float | None:
    """Python and pandas write a missing value as NaN, which JSON output cannot hold."""
    return value if math.isfinite(value := float(number)) else None


_DECODER = json.JSONDecoder(parse_constant=_finite, parse_float=_finite, strict=False)


def json_records(text: str, expected: frozenset[str], path: Path) -> Iterator[Record]:
    if _is_one_value_a_line(text):
        return _line_records(text, expected)
    return _document_records(text, expected, path)


def _is_one_value_a_line(text: str) -> bool:
    """True even if some lines are broken, so that the others can still be read."""
    lines = [line.rstrip() for line in text.lstrip().split("\n", 20)[:20] if line.strip()]
    if len(lines) < 2 or lines[0] in ("[", "{") or lines[0].endswith(("[", ",")):
        return False
    return any(line[0] + line[-1] in ("{}", '""') for line in lines)


def _line_records(text: str, expected: frozenset[str]) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            value = _DECODER.decode(line.rstrip().removesuffix(","))
        except (ValueError, RecursionError) as error:
            yield Record(number, {}, _cause(error))
        else:
            yield from (_record(number, item) for _, item in _items(value, expected))


def _document_records(text: str, expected: frozenset[str], path: Path) -> Iterator[Record]:
    line, counted, start = 1, 0, _skip(_SPACE, text, 0)
    while start < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            where = f"{path}, line {error.lineno}" if isinstance(error, json.JSONDecodeError) else path
            raise InputError("invalid_json", f"{where}: {_cause(error)}") from None
        offsets = _Offsets(text, start)
        for route, item in _items(value, expected):
            offset = offsets.of(route)
            line, counted = line + text.count("\n", counted, offset), offset
            yield _record(line, item)
        start = _skip(_PUNCTUATION, text, end)


_Route = tuple[str | int, ...]


def _items(value: Any, expected: frozenset[str], route: _Route = ()) -> Iterator[tuple[_Route, Any]]:
    """Each record in `value`, with the keys and indexes that lead to it."""
    if isinstance(value, list) and len(route) <= _DEEPEST_PAGE and (not route or isinstance(route[-1], str)):
        for index, item in enumerate(value):
            yield from _items(item, expected, (*route, index))
    elif len(route) < _DEEPEST_PAGE and (keys := _page_keys(value, expected)):
        for key in keys:
            yield from _items(value[key], expected, (*route, key))
    else:
        yield route, value


def _page_keys(value: object, expected: frozenset[str]) -> list[str]:
    """The keys under which `value` holds records, if it is not a record itself."""
    if not isinstance(value, dict):
        return []
    lists = [key for key, inner in value.items() if isinstance(inner, list | dict)]
    if not lists or (own := column_keys(value) & expected) - _FEED_KEYS:
        return []
    usual = [key for key in lists if column_key(key) in _PAGE_KEYS]
    if own:
        return [key for key in usual if value[key] == [] or _holds_records(value[key], expected)]
    return usual or [key for key in lists if _holds_records(value[key], expected)]


def _holds_records(value: object, expected: frozenset[str]) -> bool:
    if isinstance(value, dict):
        return any(column_key(key) in _PAGE_KEYS for key in value)
    return isinstance(value, list) and any(
        isinstance(item, dict) and column_keys(item) & expected for item in value
    )


class _Offsets:
    """Where values start in a valid document, which the json module does not tell."""

    def __init__(self, text: str, start: int) -> None:
        self._text = text
        self._starts: dict[_Route, int] = {(): start}

    def of(self, route: _Route) -> int:
        if route not in self._starts:
            self._index_members(route[:-1])
        return self._starts[route]

    def _index_members(self, route: _Route) -> None:
        text, start = self._text, self.of(route)
        position, index = _skip(_SPACE, text, start + 1), 0
        while text[position] not in "]}":
            key: str | int = index
            if text[start] == "{":
                key, end = _DECODER.raw_decode(text, position)
                position = _skip(_PUNCTUATION, text, end)
            self._starts[(*route, key)] = position
            position, index = _skip(_PUNCTUATION, text, _DECODER.raw_decode(text, position)[1]), index + 1


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    return match.end() if (match := pattern.match(text, position)) else position


def _record(line: int, value: object) -> Record:
    if isinstance(value, dict):
        return Record(line, value)
    if isinstance(value, str):
        return Record(line, {"text": value})
    return Record(line, {}, "a record must be a JSON object or a string")


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})"
    return "the JSON is nested too deeply, or has a number that is too long"
