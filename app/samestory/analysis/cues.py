"""An article's third table: other ways to write its terms, and what places its headline in a series."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.tables import Keys, Places, Table
from samestory.analysis.terms import Term, Terms
from samestory.analysis.texts import Flags, Texts, joined_keys
from samestory.text.pipeline import Kind, Role

_UNTITLED_HEAD_TOKENS = 20
_ABBREVIATED_TERMS = 80  # how far into an article the initials of names are taken
_LONGEST_ABBREVIATION = 4


class CueColumn(IntEnum):
    PRESENT = 0  # every key; the initials of a name have no other weight
    ALIAS = 1  # these five weigh an alias as the term table weighs its term
    HEAD_ALIAS = 2
    NAME_ALIAS = 3
    LEAD_NAME_ALIAS = 4
    RARE_NAME_ALIAS = 5
    SERIAL_SLOT = 6  # what the headline numbers or dates: `issue`, a product, the month, a score
    FILLED_SERIAL_SLOT = 7  # the same with its value
    DIRECTION = 8  # whether the headline has something rise, or fall


_WEIGHTINGS = [int(each) for each in (Term.LEAD, Term.HEAD, Term.NAME, Term.LEAD_NAME, Term.RARE_NAME)]
_ROWS = np.eye(len(CueColumn), dtype=np.float32)
_ROWS[:, CueColumn.PRESENT] = 1
_SLOT_SALT = np.uint64(0xC2B2AE3D27D4EB4F)


def cue_tables(texts: Texts, terms: Terms) -> list[Table]:
    tokens = texts.tokens
    (uses,) = (tokens["kind"][terms.places] >= int(Kind.WORD)).nonzero()
    places, rows = terms.places[uses], terms.rows[uses]
    aliases = np.zeros((len(places), len(CueColumn)), dtype=np.float32)
    aliases[:, int(CueColumn.PRESENT)] = 1
    aliases[:, int(CueColumn.ALIAS) : int(CueColumn.SERIAL_SLOT)] = terms.weights[:, _WEIGHTINGS][rows]
    is_name = np.zeros(len(tokens), dtype=bool)
    is_name[places] = (terms.weights[:, int(Term.NAME)] > terms.weights[:, int(Term.TFIDF)] / 2)[rows]
    head_tokens = np.where(texts.title_tokens, texts.title_tokens, _UNTITLED_HEAD_TOKENS)
    (head,) = (texts.place < head_tokens[texts.owner]).nonzero()  # with the blanks that part the texts
    slots, values, serials = _serials(tokens.take(head), is_name[head])
    directions = head[tokens["role"][head] >= int(Role.RISE)]
    marks = {
        CueColumn.PRESENT: _initials(texts, places[terms.ordinals[uses] < _ABBREVIATED_TERMS]),
        CueColumn.SERIAL_SLOT: (slots, head[serials]),
        CueColumn.FILLED_SERIAL_SLOT: (joined_keys(slots, values), head[serials]),
        CueColumn.DIRECTION: (~tokens["role"][directions].astype(np.uint64), directions),
    }
    keys, marked = zip(*marks.values(), strict=True)
    columns = np.array([*map(int, marks)]).repeat([*map(len, keys)])
    owner = texts.owner[np.concatenate((places, *marked))]
    found = texts.distinct(np.concatenate((tokens["alias"][places], *keys)), owner)
    weights = np.concatenate((aliases, _ROWS.take(columns, axis=0))).take(found.order, axis=0)
    return texts.tables(found, np.maximum.reduceat(weights, found.is_new.nonzero()[0]))


def _initials(texts: Texts, places: Places) -> tuple[Keys, Places]:
    """Of every two to four capitalised terms in a row, as the alias of an abbreviation would have them."""
    letters, is_capital = texts.tokens["initial"][places].astype(np.uint64), texts.tokens["capital"][places]
    owner, keys, in_a_row, found, starts = texts.owner[places], letters, is_capital, [], []
    for last in range(1, _LONGEST_ABBREVIATION):
        keys = keys[:-1] | letters[last:] << np.uint64(8 * last)
        in_a_row = in_a_row[:-1] & is_capital[last:] & (owner[:-last] == owner[last:])
        found.append(keys[in_a_row])
        starts.append(places[:-last][in_a_row])
    return np.concatenate(found), np.concatenate(starts)


def _serials(head: NDArray[Any], is_name: Flags) -> tuple[Keys, Keys, Places]:
    """Slots, their values and their places. A number that counts things fills none, since a toll may rise."""
    key, kind, role = head["key"], head["kind"], head["role"]
    is_number, is_series = kind == int(Kind.NUMBER), role == int(Role.SERIES)
    is_date = kind >= int(Kind.WEEKDAY)
    (alone,) = (is_date | (is_number & (role > 0))).nonzero()  # these speak for themselves
    is_plain_number = is_number & (role == 0)
    (after,) = ((is_series | is_name | is_date)[:-1] & is_plain_number[1:]).nonzero()
    (before,) = (is_plain_number[:-1] & (is_series | is_date)[1:]).nonzero()
    kinds = (kind * len(Role) + role).astype(np.uint64)
    (scores,) = (is_plain_number[:-1] & is_plain_number[1:]).nonzero()  # whichever side is named first
    slots = (kinds[alone], kinds[scores], key[after], key[before + 1])
    values = (key[alone], key[scores] + key[scores + 1], key[after + 1], key[before])
    places = (alone, scores, after, before)
    return np.concatenate(slots) ^ _SLOT_SALT, np.concatenate(values), np.concatenate(places)
