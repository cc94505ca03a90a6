"""An article's second table: its wording, and the slots in it that names and numbers fill."""

from enum import IntEnum

import numpy as np

from samestory.analysis.tables import Table
from samestory.analysis.terms import Terms
from samestory.analysis.texts import Texts, joined_keys
from samestory.text.pipeline import Kind


class Phrase(IntEnum):
    """The columns of the phrase table. A slot that two articles share but fill differently is a swap."""

    PAIR = 0  # two terms in a row
    NAME_SLOT = 1  # the two tokens on one side of a name
    FILLED_NAME_SLOT = 2  # the same with the name
    NUMBER_SLOT = 3
    FILLED_NUMBER_SLOT = 4
    RARE_PAIR = 5  # PAIR, weighted by rarity


_PHRASE_ROWS = np.eye(len(Phrase), dtype=np.float32)


def phrase_tables(texts: Texts, terms: Terms) -> list[Table]:
    key, kind, rarity = texts.tokens["key"].copy(), texts.tokens["kind"], texts.tokens["rarity"]
    is_plain = (kind == int(Kind.WORD)) & ~terms.is_name
    neighbours = joined_keys(key[:-1], key[1:])
    telling = is_plain[:-1] | is_plain[1:]  # "of the" before a name marks no slot
    (seconds,) = terms.ordinals.nonzero()
    one, other = terms.places[seconds - 1], terms.places[seconds]
    groups, places = [joined_keys(key[one], key[other])], [one]  # in the order of Phrase
    for salt, is_filler in enumerate((terms.is_name, kind == int(Kind.NUMBER)), 1):
        (fillers,) = is_filler.nonzero()
        before, after = fillers[telling[fillers - 2]], fillers[telling[fillers + 1]]
        slots = np.concatenate((neighbours[before - 2], ~neighbours[after + 1])) + np.uint64(salt)
        filled = np.concatenate((before, after))
        groups += [slots, joined_keys(slots, key[filled])]
        places += [filled, filled]
    found = texts.distinct(np.concatenate(groups), texts.owner[np.concatenate(places)])
    weights = _PHRASE_ROWS.take(np.arange(len(groups)).repeat([*map(len, groups)]), axis=0)
    weights[: len(one), int(Phrase.RARE_PAIR)] = rarity[one] + rarity[other]
    return texts.tables(found, weights.take(found.first, axis=0))
