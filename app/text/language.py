"""Which language a text is in."""

import pycld2

from app.records.languages import language_code

_READ_CHARS = 1000
_FEWEST_BYTES = 25  # it is sure of too much in a word or two


def language_of(text: str) -> str | None:
    """The ISO 639-1 code of plain text, or None when unsure, as with many headlines."""
    text = " ".join(text[:_READ_CHARS].split())
    if not text.isprintable():  # the detector refuses such characters
        text = "".join(filter(str.isprintable, text))
    is_reliable, size, languages = pycld2.detect(text, isPlainText=True)
    return language_code(languages[0][1]) if is_reliable and size >= _FEWEST_BYTES else None
