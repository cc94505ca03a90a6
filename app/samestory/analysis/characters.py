"""Chinese and Japanese shorten a word to some of its characters, so those are compared as well as words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from samestory.analysis.tables import Table

_HAN = re.compile("[\u3400-\u9fff]")
_OPENING = 80  # characters; a whole article holds most of the common ones
_IDF_OF_RAREST = 8.2
_LEAST_RARITY = 0.1


def character_rarity(terms: Iterable[str], rarity: Iterable[float]) -> dict[str, float]:
    """A character is as common as all the words that hold it."""
    shares: defaultdict[str, float] = defaultdict(float)
    for term, own in zip(terms, rarity, strict=True):
        for character in set(_HAN.findall(term)):
            shares[character] += np.exp(-_IDF_OF_RAREST * own)
    return {each: max(-np.log(share) / _IDF_OF_RAREST, _LEAST_RARITY) for each, share in shares.items()}


def character_table(text: str, rarity: Mapping[str, float]) -> Table:
    """Weighted so that the dot product of two tables is their cosine."""
    characters = sorted(set(_HAN.findall(text, 0, _OPENING)))
    weights = np.array([rarity.get(each, 1) for each in characters], np.float32)
    keys = np.array([ord(each) for each in characters], np.uint64)
    return Table.of(keys, np.sqrt(weights / (weights.sum() or 1))[:, None])
