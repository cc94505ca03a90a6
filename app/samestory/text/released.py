"""What release 0.1 stored for a record. A resend that gives this again is no edit, however it is read now."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from samestory.records.names import TEXT_FIELDS, TITLE_FIELDS
from samestory.text.cleaning import has_words, plain_text
from samestory.text.content import Content
from samestory.text.tags import BLOCKS, LINE_BREAK

_TAG = re.compile(
    r"""<(/?)([a-zA-Z][\w:-]{0,40}+)"""
    r"""(?:>|[\s/](?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+){0,100}+>|[\s/][^<>]*+>)|<(?=/?[a-zA-Z])"""
)


def released_content(record: object) -> Content | None:
    """For a record that `Article.from_record` accepts. None if that release found no words in it."""
    if isinstance(record, str):
        record = {"text": record}
    if not isinstance(record, dict):
        return None
    content = Content(_first(record, TITLE_FIELDS), _first(record, TEXT_FIELDS))
    return content if content.title or content.text else None


def _first(record: Mapping[str, Any], names: Sequence[str]) -> str:
    texts = (plain_text("\n".join(_strings(record.get(name))), _bare_tags) for name in names)
    return next(filter(has_words, texts), "")


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        inner = value.get("value")
        is_blank = inner is None or (isinstance(inner, str) and not inner.strip())
        yield from _strings(value.get("content") if is_blank else inner)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def _bare_tags(html: str) -> str:
    return _TAG.sub(
        lambda tag: f"{LINE_BREAK * (tag[2].lower() in BLOCKS)}<{tag[1]}{tag[2]}>" if tag[2] else "&lt;", html
    )
