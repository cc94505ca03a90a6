"""Which language a text is in."""

import pycld2

from samestory.records.languages import language_code

_READ_CHARS = 1000
_FEWEST_BYTES = 25  # it is sure of too much in a word or two


def language_of(text: str) -> str | None:
    """The ISO 639-1 code of plain text, or None when unsure, as with many headlines."""
    is_reliable, size, languages = pycld2.detect(_printable(text), isPlainText=True)
    return language_code(languages[0][1]) if is_reliable and size >= _FEWEST_BYTES else None


def looks_foreign(text: str) -> bool:
    """Whether the best guess, however unsure, is another language than English or Scots."""
    _, _, languages = pycld2.detect(_printable(text), isPlainText=True, bestEffort=True)
    return languages[0][1] not in ("en", "sco", "un")


def _printable(text: str) -> str:
    """The detector refuses other characters."""
    text = " ".join(text[:_READ_CHARS].split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))
