"""JSON and JSON Lines. An array at the top is read an item at a time; any other value is read whole."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from samestory.files.formats.cells import DECODER
from samestory.files.formats.json_shapes import Route, items_of, table_of
from samestory.files.record import Record
from samestory.files.source import Source

_SPACE = re.compile(r"\s*")
_PUNCTUATION = re.compile(r"[\s,:]*")
_LEAST_READ_CHARS = 1 << 16
_LONGEST_WORD = 10  # `-Infinity`, cut by the end of what has been read


def is_one_value_a_line(head: str) -> bool:
    """True even if some lines are broken, so that the others can still be read."""
    lines = [line.rstrip() for line in head.split("\n") if line.strip()][:20]
    if len(lines) < 2 or lines[0].lstrip() in ("[", "{") or lines[0].endswith(("[", ",")):
        return False
    return any(line[0] + line[-1] in ("{}", '""') for line in [lines[0].lstrip(), *lines[1:]])


def line_records(lines: Iterable[str], expected: frozenset[str], source: Source) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        _check_values(line, source, number)
        try:
            value = DECODER.decode(line.rstrip().removesuffix(","))
        except (ValueError, RecursionError) as error:
            yield Record(number, {}, _cause(error))
        else:
            yield from (_record(number, item, value) for _, item in items_of(value, expected))


def document_records(pieces: Iterator[str], expected: frozenset[str], source: Source) -> Iterator[Record]:
    window = _Window(pieces, source)
    while first := window.next_character():
        if first != "[":
            yield from _value_records(window, expected, source, ())
            continue
        window.advance(window.position + 1)
        while window.next_character() != "]":
            yield from _value_records(window, expected, source, (0,))
        window.advance(window.position + 1)


def _value_records(
    window: "_Window", expected: frozenset[str], source: Source, root: Route
) -> Iterator[Record]:
    value, end = window.value()
    try:
        table = None if root else table_of(value, expected)
    except ValueError as error:
        raise source.error("invalid_json", str(error), window.line) from None
    if table is not None:
        yield from (Record(window.line, row) for row in table)
    else:
        offsets = _Offsets(window.text, {root: window.position})
        for route, item in items_of(value, expected, root):
            window.advance(offsets.of(route))
            yield _record(window.line, item, value)
    window.advance(end)


class _Window:
    """The part of a document that has been read and not yet used."""

    def __init__(self, pieces: Iterator[str], source: Source) -> None:
        self.text, self.position, self.line = "", 0, 1
        self._pieces, self._source = pieces, source
        self._dropped_columns = 0

    def advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def next_character(self) -> str:
        while True:
            self.advance(_skip(_PUNCTUATION, self.text, self.position))
            if self.position < len(self.text) or not self._read_more():
                return self.text[self.position : self.position + 1]

    def value(self) -> tuple[Any, int]:
        """The value at the position, and where it ends. Raises InputError."""
        while True:
            try:
                return DECODER.raw_decode(self.text, self.position)
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self.text) - _LONGEST_WORD or error.msg.startswith("Unterminated")
                line = self.line + self.text.count("\n", self.position, error.pos)
                error.colno += self._dropped_columns * (error.lineno == 1)
                if not (is_cut and self._read_more()):
                    raise self._source.error("invalid_json", _cause(error), line) from None
            except (ValueError, RecursionError) as error:
                raise self._source.error("invalid_json", _cause(error), self.line) from None

    def _read_more(self) -> bool:
        """Doubles what is unused, so that a long value is parsed only a few times."""
        unused, limit = len(self.text) - self.position, self._source.limits.whole_chars
        if unused > limit:
            raise self._source.too_large("one JSON value", limit, "characters; use JSON Lines", self.line)
        more, size = [], 0
        for piece in self._pieces:
            more.append(piece)
            if (size := size + len(piece)) > min(max(unused, _LEAST_READ_CHARS), limit - unused):
                break
        if more:
            line_start = self.text.rfind("\n", 0, self.position) + 1
            self._dropped_columns = self._dropped_columns * (not line_start) + self.position - line_start
            self.text, self.position = "".join([self.text[self.position :], *more]), 0
            _check_values(self.text, self._source, self.line)
        return bool(more)


class _Offsets:
    """Where values start in a valid document, which the json module does not tell."""

    def __init__(self, text: str, starts: dict[Route, int]) -> None:
        self._text, self._starts = text, starts

    def of(self, route: Route) -> int:
        if route not in self._starts:
            self._index_members(route[:-1])
        return self._starts[route]

    def _index_members(self, route: Route) -> None:
        text, start = self._text, self.of(route)
        position, index = _skip(_SPACE, text, start + 1), 0
        while text[position] not in "]}":
            key: str | int = index
            if text[start] == "{":
                key, end = DECODER.raw_decode(text, position)
                position = _skip(_PUNCTUATION, text, end)
            self._starts[(*route, key)] = position
            position, index = _skip(_PUNCTUATION, text, DECODER.raw_decode(text, position)[1]), index + 1


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    return match.end() if (match := pattern.match(text, position)) else position


def _check_values(text: str, source: Source, line: int) -> None:
    """A parsed `{},` takes twenty times its size."""
    limit = source.limits.values
    if len(text) > limit and sum(map(text.count, "[{,")) > limit:
        raise source.too_large("one JSON value", limit, "brackets and commas", line)


def _record(line: int, value: object, page: object) -> Record:
    if isinstance(value, str):
        return Record(line, {"text": value})
    if not isinstance(value, dict):
        return Record(line, {}, "a record must be a JSON object or a string")
    if isinstance(page, dict) and isinstance(version := page.get("version"), str) and "jsonfeed" in version:
        return Record(line, value, feed={"source": page.get("title"), "language": page.get("language")})
    return Record(line, value)


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})"
    return "the JSON is nested too deeply, or has a number that is too long"
