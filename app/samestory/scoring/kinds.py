"""What kind of pair it is, by length and language. Each kind scores on a scale of its own."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.tables import Floats, Table, overlaps
from samestory.scoring.block import Block
from samestory.text.pipeline import Language

HEADLINE_KINDS = ("one_headline", "two_headlines")
LENGTH_KINDS = ("teaser", *HEADLINE_KINDS)
LANGUAGE_KINDS = ("other_language_short", "han_short", "other_language_long", "crosses_languages")
_HEADLINE_TERMS, _TEASER_TERMS = 16, 60  # a side with fewer is about as short as one
_OTHER_HEADLINE_TERMS = 24  # fewer of another language's words are known to be stop words


def kind_features(block: Block) -> dict[str, Floats]:
    """Of pairs that have the shorter side first. A kind of length may go with one of language."""
    lengths = np.array([each.length for each in block.analyses], dtype=np.float32)
    shorter, longer = lengths[block.left], lengths[block.right]
    crosses, may_cross, is_other, is_han, is_hangul = _languages(block).T
    is_han &= is_other
    has_headline, is_short = shorter < _HEADLINE_TERMS, shorter < _TEASER_TERMS
    is_headline_and_article = is_other & (shorter < _OTHER_HEADLINE_TERMS) & (longer >= _TEASER_TERMS)
    kinds = {
        "teaser": is_short & ~has_headline & ~is_han,
        "one_headline": has_headline & (longer >= _HEADLINE_TERMS) & ~is_han,
        "two_headlines": (longer < _HEADLINE_TERMS) & ~is_han,
        "other_language_short": is_other & is_short & ~is_han,
        "han_short": is_short & is_han,
        "other_language_long": is_other & ~is_short,
        "crosses_languages": crosses,
        "may_cross_languages": may_cross,
        # Each of these is within a kind of language, and adds to its line.
        "other_language_headlines": is_other & (longer < _OTHER_HEADLINE_TERMS) & ~is_han,
        "han_headline_and_article": is_headline_and_article & is_han,
        "hangul_headline_and_article": is_headline_and_article & is_hangul,
        "crosses_languages_long": crosses & ~is_short,
        "crosses_languages_short": crosses & (longer < _TEASER_TERMS),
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


def _language_flags(a: Language | None, b: Language | None) -> tuple[bool, ...]:
    """In two languages; not known to be in one; in one other than English; in Han script; in Hangul."""
    if a is None or b is None:
        return (False,) * 5
    are_known = bool(a.code and b.code)
    crosses = a.code != b.code if are_known else a.script != b.script
    is_other = a.script != "LATIN" or (a.code or b.code or "en") != "en"
    script = a.script if a.script == b.script else None
    return crosses, crosses or not are_known, is_other and not crosses, script == "CJK", script == "HANGUL"
