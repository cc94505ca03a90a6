"""Tells when a record's `content` is a caption or a site's notice, and the news is in its summary."""

import re
from collections.abc import Mapping
from typing import Any

_LONGEST_ASIDE = 400  # characters
_READ_CHARS = 4000
_MEDIA = ("media_content", "media_thumbnail")
_TAG = re.compile(r"<[^<>]*>")
# The start of a longer word, or two characters of a script without spaces.
_STEM = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{2}|\b[^\W\d_]{4,5}")
_CUT_SHORT = re.compile(r"\[\+?\d+ chars\]\s*$")


def is_aside(content: str, summary: str, title: str, record: Mapping[str, Any]) -> bool:
    if len(content) > _READ_CHARS:
        return False
    content, summary, title = (_TAG.sub("", text[:_READ_CHARS]).strip() for text in (content, summary, title))
    if len(content) > _LONGEST_ASIDE:
        return False
    if _is_media_caption(record):
        return True
    in_content, in_summary, in_title = (
        set(_STEM.findall(text.lower())) for text in (content, summary, title)
    )
    if len(in_summary & in_title) <= len(in_content & in_title):
        return False
    # A whole text is never shorter than its summary.
    is_shorter = len(content) < len(summary) and not _CUT_SHORT.search(content)
    is_unrelated = len(in_content & (in_title | in_summary)) * 8 <= len(in_content)
    # A summary that only repeats the title is not worth the risk of losing a text.
    return is_shorter or (is_unrelated and len(in_summary - in_title) >= 2)


def _is_media_caption(record: Mapping[str, Any]) -> bool:
    """feedparser files the second of two descriptions under `content`, as plain text.

    Its keys are in the feed's order, so the second is the picture's if the picture came after the first.
    """
    parts, names = record.get("content"), [name for name in record if name == "summary" or name in _MEDIA]
    return (
        len(names) > 1
        and names[0] == "summary"
        and isinstance(parts, list)
        and all(isinstance(part, dict) and part.get("type") == "text/plain" for part in parts)
    )
