"""What kind of pair it is, by length and language. Each kind scores on a scale of its own."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from app.scoring.block import Block
from app.scoring.tables import Floats, Table, overlaps
from app.text.pipeline import Language

HEADLINE_KINDS = ("one_headline", "two_headlines")
LENGTH_KINDS = ("teaser", *HEADLINE_KINDS)
LANGUAGE_KINDS = ("other_language_short", "han_short", "other_language_long", "crosses_languages")
_HEADLINE_TERMS, _TEASER_TERMS = 16, 60  # a side with fewer is about as short as one


def kind_features(block: Block) -> dict[str, Floats]:
    """Of pairs that have the shorter side first. A kind of length may go with one of language."""
    lengths = np.array([each.length for each in block.analyses], dtype=np.float32)
    shorter, longer = lengths[block.left], lengths[block.right]
    crosses, may_cross, is_other, is_han = _languages(block).T
    is_han &= is_other
    has_headline, is_short = shorter < _HEADLINE_TERMS, shorter < _TEASER_TERMS
    kinds = {
        "teaser": is_short & ~has_headline & ~is_han,
        "one_headline": has_headline & (longer >= _HEADLINE_TERMS) & ~is_han,
        "two_headlines": (longer < _HEADLINE_TERMS) & ~is_han,
        "other_language_short": is_other & is_short & ~is_han,
        "han_short": is_short & is_han,
        "other_language_long": is_other & ~is_short,
        "crosses_languages": crosses,
        "may_cross_languages": may_cross,
    }
    flags = {name: rows.astype(np.float32) for name, rows in kinds.items()}
    characters = _character_cosines(block, kinds["han_short"])
    return {"shorter_length": shorter, "longer_length": longer, "character_cosine": characters} | flags


def _character_cosines(block: Block, is_measured: NDArray[np.bool_]) -> Floats:
    cosines = np.zeros(len(block), dtype=np.float32)
    if is_measured.any():
        some = block.select(np.flatnonzero(is_measured))
        tables = cast(list[Table], [each.characters for each in some.analyses])
        cosines[is_measured] = overlaps(tables, some.left, some.right)[:, 0, 0]
    return cosines


def _languages(block: Block) -> NDArray[np.bool_]:
    numbers: dict[Language | None, int] = {}
    number = np.array([numbers.setdefault(each.language, len(numbers)) for each in block.analyses])
    flags = np.array([[_language_flags(a, b) for b in numbers] for a in numbers])
    return np.asarray(flags[number[block.left], number[block.right]])


def _language_flags(a: Language | None, b: Language | None) -> tuple[bool, bool, bool, bool]:
    """In two languages; not known to be in one; in one that is not English; in Chinese characters."""
    if a is None or b is None:
        return False, False, False, False
    are_known = bool(a.code and b.code)
    crosses = a.code != b.code if are_known else a.script != b.script
    is_other = a.script != "LATIN" or (a.code or b.code or "en") != "en"
    return crosses, crosses or not are_known, is_other and not crosses, a.script == b.script == "CJK"
