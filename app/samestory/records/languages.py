"""A language, however a record spells it, as its ISO 639-1 code."""

import unicodedata
from functools import lru_cache

import langcodes
import pycld2

_LONGEST_SPELLING = 40
_BY_NAME = {name.lower(): code for name, code in pycld2.LANGUAGES}
# Records mean the language that has a two-letter code.
_BROADER = {"fil": "tl", "cmn": "zh", "yue": "zh", "arb": "ar"}


def language_code(spelling: str) -> str | None:
    """`en` for `en-GB`, `en_US`, `eng` and `English`. None if it names no language with such a code."""
    if len(spelling) > _LONGEST_SPELLING:
        return None
    return _code(unicodedata.normalize("NFKC", spelling).strip().removesuffix(".").lower())


@lru_cache(maxsize=1024)
def _code(spelling: str) -> str | None:
    tag = _BY_NAME.get(spelling, spelling).replace("_", "-").partition("-")[0]
    if len(tag) > 3 or not langcodes.tag_is_valid(tag):
        return None
    code = langcodes.Language.get(tag).language or ""
    code = _BROADER.get(code, code)
    return code if len(code) == 2 else None
