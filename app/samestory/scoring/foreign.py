"""Which articles the English model cannot read, and the names by which English ones find them."""

import re

import numpy as np
from anyascii import anyascii

from samestory.analysis.lexicon import Lexicon
from samestory.text.content import Content
from samestory.text.language import looks_foreign
from samestory.text.pipeline import Kind

_READ_CHARS = 600
_LETTER = re.compile(r"[^\W\d_]")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\0-\u024f\u1e00-\u1eff]")
_OTHER_SCRIPT_SHARE = 0.3  # of the letters
_NAME_SHARE = 0.6  # English has "la" and "de" only in names
_MOST_NAMES = 8
_LINK = re.compile(r"https?://\S*")


def is_foreign(content: Content, english: Lexicon) -> bool:
    """Collections store what follows from it, so a change needs a new INDEX_FORMAT.

    A miss costs little, since one foreign side takes a pair to `world`. So the detector, which takes
    foreign names for a foreign language, must be borne out by words that are not names.
    """
    text = _opening(content)
    letters = "" if text.isascii() else "".join(_LETTER.findall(text))
    if len(_OTHER_SCRIPT.findall(letters)) > _OTHER_SCRIPT_SHARE * len(letters):
        return True
    if not looks_foreign(text):
        return False
    tokens = english.read(text)
    is_word, is_lower = tokens["kind"] == Kind.WORD, tokens["lower"]
    is_unknown = (tokens["rarity"] >= 1) | (is_lower & (tokens["name_share"] > _NAME_SHARE))
    is_strange = (is_word & is_unknown) | tokens["foreign"]
    strange, known = is_strange.sum(), ((is_word | (tokens["kind"] == Kind.STOP)) & ~is_strange).sum()
    signs = (is_strange & is_lower).sum() + (not letters.isascii())
    if signs >= 2:
        return bool(strange >= max(3, known / 2))
    return bool(strange >= max(5, 3 * known) and not (is_lower & ~is_strange).any())  # such as in Title Case


def english_names(content: Content, english: Lexicon) -> tuple[int, ...]:
    """The keys that its first names have among the terms of an English article."""
    tokens = english.read(anyascii(_opening(content)))
    is_name = (tokens["kind"] == Kind.WORD) & tokens["capital"] & (tokens["name_share"] > _NAME_SHARE)
    return tuple(dict.fromkeys(tokens["key"][is_name].astype(np.int64).tolist()))[:_MOST_NAMES]


def _opening(content: Content) -> str:
    return _LINK.sub("", f"{content.title[:_READ_CHARS]}\n{content.text[:_READ_CHARS]}")
