"""Turns what a feed sent into the text that a reader would see."""

import html
import re
import unicodedata
from collections.abc import Callable

import ftfy

from samestory.text.markup import html_to_text, looks_like_html, reduced

_WORD_CHARACTER = re.compile(r"[^\W_]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")
_ZERO_WIDTH = re.compile("[\u00ad\u200b\u2060\ufeff]")
# The first two bytes of a UTF-8 character, read as Windows-1252 or Latin-1.
_MOJIBAKE = re.compile("[Â-Åâð][\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™]|[ÐÑÎÏ][\x80-\xbf]|Ã ")
_ODD_CHARACTER = re.compile("[^\n -~‘’“”–—…£€]")
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_MOST_REPAIRED_CHARS = 50_000  # ftfy reads about 1 MB a second
_MOST_ESCAPINGS = 2
_PILE_OF_MARKS = re.compile("([^\\w\\s\x00-\x7f]{30})[^\\w\\s\x00-\x7f]+")


def has_words(text: str) -> bool:
    return _WORD_CHARACTER.search(text) is not None


def plain_text(raw: str, reduce: Callable[[str], str] = reduced) -> str:
    """No markup, entities, mojibake or control characters; one paragraph a line."""
    text = _repair_characters(raw) if _ODD_CHARACTER.search(raw) else raw
    # Feeds often escape their HTML once more than they should.
    for _ in range(_MOST_ESCAPINGS):
        if looks_like_html(text):
            text = html_to_text(text, reduce)
        elif "&" in text and _ENTITY.search(text):
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        else:
            break
        text = _repair_characters(text)
    return "\n".join(filter(None, map(_single_spaced, text.splitlines())))


def _single_spaced(line: str) -> str:
    # No white space but the space itself is printable.
    return line.strip() if line.isprintable() and "  " not in line else " ".join(line.split())


def _repair_characters(text: str) -> str:
    if _MOJIBAKE.search(text):
        text = ftfy.fix_encoding(text[:_MOST_REPAIRED_CHARS]) + text[_MOST_REPAIRED_CHARS:]
    text = _UNPRINTABLE.sub(" ", _ZERO_WIDTH.sub("", text))
    # Normalising sorts combining marks in quadratic time.
    return unicodedata.normalize("NFC", _PILE_OF_MARKS.sub(r"\1", text))
