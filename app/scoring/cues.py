"""An article's third table: other ways to write its terms, and what places its headline in a series."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.scoring.terms import Floats, Table, Term, joined_keys
from app.text.pipeline import Kind, Role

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


def cue_table(tokens: NDArray[Any], title_tokens: int, terms: Table) -> Table:
    """`terms` is the term table of the same TOKEN records."""
    is_term = tokens["kind"] >= int(Kind.WORD)
    content = tokens[is_term]
    rows = terms.keys.searchsorted(content["key"])
    aliases = np.zeros((len(content), len(CueColumn)), dtype=np.float32)
    aliases[:, int(CueColumn.PRESENT)] = 1
    aliases[:, int(CueColumn.ALIAS) : int(CueColumn.SERIAL_SLOT)] = terms.weights[:, _WEIGHTINGS][rows]
    is_name = np.zeros(len(tokens), dtype=bool)
    is_name[is_term] = (terms.weights[:, int(Term.NAME)] > terms.weights[:, int(Term.TFIDF)] / 2)[rows]
    head = slice(title_tokens or _UNTITLED_HEAD_TOKENS)
    slots, values = _serials(tokens[head], is_name[head])
    roles = tokens["role"][head].astype(np.uint64)
    marks = {
        CueColumn.PRESENT: _initials(content[:_ABBREVIATED_TERMS]),
        CueColumn.SERIAL_SLOT: slots,
        CueColumn.FILLED_SERIAL_SLOT: joined_keys(slots, values),
        CueColumn.DIRECTION: ~roles[roles >= int(Role.RISE)],
    }
    columns = np.array([*map(int, marks)]).repeat([*map(len, marks.values())])
    return _heaviest_by_key(
        np.concatenate((content["alias"], *marks.values())), np.concatenate((aliases, _ROWS[columns]))
    )


def _initials(content: NDArray[Any]) -> NDArray[np.uint64]:
    """Of every two to four capitalised terms in a row, as the alias of an abbreviation would have them."""
    letters, is_capital = content["initial"].astype(np.uint64), content["capital"]
    keys, in_a_row, found = letters, is_capital, []
    for last in range(1, _LONGEST_ABBREVIATION):
        keys = keys[:-1] | letters[last:] << np.uint64(8 * last)
        in_a_row = in_a_row[:-1] & is_capital[last:]
        found.append(keys[in_a_row])
    return np.concatenate(found)


def _serials(head: NDArray[Any], is_name: NDArray[np.bool_]) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """Slots and their values. A number that counts things fills none, since a toll may rise."""
    key, kind, role = head["key"], head["kind"], head["role"]
    is_number, is_series = kind == int(Kind.NUMBER), role == int(Role.SERIES)
    is_date = kind >= int(Kind.WEEKDAY)
    speaks_for_itself = is_date | (is_number & (role > 0))
    is_plain_number = is_number & (role == 0)
    (after,) = ((is_series | is_name | is_date)[:-1] & is_plain_number[1:]).nonzero()
    (before,) = (is_plain_number[:-1] & (is_series | is_date)[1:]).nonzero()
    kinds = (kind * len(Role) + role).astype(np.uint64)
    (scores,) = (is_plain_number[:-1] & is_plain_number[1:]).nonzero()  # whichever side is named first
    slots = (kinds[speaks_for_itself], kinds[scores], key[after], key[before + 1])
    values = (key[speaks_for_itself], key[scores] + key[scores + 1], key[after + 1], key[before])
    return np.concatenate(slots) ^ _SLOT_SALT, np.concatenate(values)


def _heaviest_by_key(keys: NDArray[np.uint64], weights: Floats) -> Table:
    order = keys.argsort()
    keys, is_new = keys[order], np.ones(len(keys), dtype=bool)
    is_new[1:] = keys[1:] != keys[:-1]
    return Table.of(keys[is_new], np.maximum.reduceat(weights[order], is_new.nonzero()[0]))
