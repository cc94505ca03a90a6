"""How much of an article the encoder reads for `hybrid`. Between two long ones, the details decide."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.article import Analysis
from samestory.encoding.encoder import Vectors
from samestory.scoring.analyser import Analyser
from samestory.scoring.block import Block

_LONG_TERMS = 60


class Windows(NamedTuple):
    max_tokens: int
    long_tokens: int | None


def own_vectors(analyser: Analyser, windows: Windows, analyses: Sequence[Analysis]) -> Vectors:
    """Each article's vector against another of its length, which is the one worth keeping."""
    is_long = _are_long(analyses)
    if not windows.long_tokens or not is_long.any():
        return analyser.embeddings(analyses, windows.max_tokens)
    long = iter(analyser.embeddings(list(compress(analyses, is_long)), windows.long_tokens))
    short = iter(analyser.embeddings(list(compress(analyses, ~is_long)), windows.max_tokens))
    return np.array([next(long if each else short) for each in is_long])


def pair_vectors(analyser: Analyser, windows: Windows, block: Block) -> Vectors:
    """Laid out a, b, a, b."""
    ends = block.ends
    is_long = _are_long(block.analyses)[ends].reshape(-1, 2)
    # A short text needs all that the encoder can tell of a long one.
    is_widened = (is_long & ~is_long[:, ::-1] & bool(windows.long_tokens)).ravel()
    if not is_widened.any():
        return own_vectors(analyser, windows, block.analyses).take(ends, axis=0)
    sides = block.sides
    widened = [replace(each, vector=None) for each in compress(sides, is_widened)]
    wide = iter(analyser.embeddings(widened, windows.max_tokens))
    own = iter(own_vectors(analyser, windows, list(compress(sides, ~is_widened))))
    return np.array([next(wide if each else own) for each in is_widened])


def _are_long(analyses: Sequence[Analysis]) -> NDArray[np.bool_]:
    return np.array([each.length >= _LONG_TERMS for each in analyses])
