"""The tokens of many texts as one array, so that a headline does not pay for a hundred array calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.lexicon import TOKEN
from samestory.analysis.tables import Floats, Keys, Places, Table

Flags = NDArray[np.bool_]
_MIX = np.uint64(0x9E3779B97F4A7C15)
BLANKS = 2  # breaks with the key 0, round each text: its first and last tokens have neighbours too


class Distinct(NamedTuple):
    """Keys without repeats within a text: sorted, one text after another."""

    keys: Keys
    owner: Places
    first: Places  # among the keys given
    order: Places  # that sorts the keys given
    is_new: Flags  # in that order


@dataclass(frozen=True, eq=False)
class Texts:
    tokens: NDArray[Any]  # TOKEN records
    owner: Places  # each token's text
    place: Places  # in its text; negative for the blanks before it
    title_tokens: Places  # by text

    @classmethod
    def of(cls, texts: Sequence[NDArray[Any]], title_tokens: Sequence[int]) -> "Texts":
        blanks = bytes(BLANKS * TOKEN.itemsize)
        tokens = np.frombuffer(blanks.join([b"", *(text.tobytes() for text in texts), b""]), TOKEN)
        sizes = np.array([len(text) + BLANKS for text in texts])
        starts = sizes.cumsum() - sizes + BLANKS
        sizes[-1] += BLANKS
        owner = np.arange(len(texts)).repeat(sizes)
        return cls(tokens, owner, np.arange(len(tokens)) - starts[owner], np.array(title_tokens))

    def count(self, chosen: Flags | Places) -> Places:
        """How many of the chosen tokens each text has."""
        return np.bincount(self.owner[chosen], minlength=len(self.title_tokens))

    def distinct(self, keys: Keys, owner: Places) -> Distinct:
        """Without np.unique's stable sort of the keys, which is several times slower."""
        order = keys.argsort()
        if len(self.title_tokens) > 1:
            narrow = owner.astype(np.min_scalar_type(len(self.title_tokens)))  # which sorts by radix
            order = order[narrow[order].argsort(kind="stable")]
        keys, owner, is_new = keys[order], owner[order], np.ones(len(keys), bool)
        is_new[1:] = (keys[1:] != keys[:-1]) | (owner[1:] != owner[:-1])
        (starts,) = is_new.nonzero()
        return Distinct(keys[starts], owner[starts], np.minimum.reduceat(order, starts), order, is_new)

    def tables(self, distinct: Distinct, weights: Floats) -> list[Table]:
        sizes = np.bincount(distinct.owner, minlength=len(self.title_tokens))
        return Table.many(distinct.keys, weights, sizes)


def joined_keys(left: Keys, right: Keys) -> Keys:
    return left * _MIX ^ right
