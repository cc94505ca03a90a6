"""An article as weighted terms, and the overlap of two such tables."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.text.pipeline import Kind

Floats = NDArray[np.float32]
_LEAD_TERMS = 40  # about 70 words
_UNTITLED_HEAD_TERMS = 10
_MIX = np.uint64(0x9E3779B97F4A7C15)
_BREAK, _STOP, _WORD, _NUMBER, _WEEKDAY, _MONTH = map(int, Kind)  # numpy is slow to compare with enums


class Term(IntEnum):
    """The columns of the term table: one weighting of an article's terms each."""

    PRESENT = 0
    TFIDF = 1
    LEAD = 2  # fades with the place of a term's first use
    HEAD = 3  # the title, or without one the first few terms
    NAME = 4
    LEAD_NAME = 5
    HEAD_NAME = 6
    RARE_NAME = 7
    NUMBER = 8
    LEAD_NUMBER = 9
    WEEKDAY = 10
    MONTH = 11
    RARE = 12
    COMMON = 13  # neither names nor numbers


class Phrase(IntEnum):
    """The columns of the phrase table. A slot that two articles share but fill differently is a swap."""

    PAIR = 0  # two terms in a row
    NAME_SLOT = 1  # the two tokens on one side of a name
    FILLED_NAME_SLOT = 2  # the same with the name
    NUMBER_SLOT = 3
    FILLED_NUMBER_SLOT = 4
    RARE_PAIR = 5  # PAIR, weighted by rarity


_PHRASE_ROWS = np.eye(len(Phrase), dtype=np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    keys: NDArray[np.uint64]  # sorted, distinct
    weights: Floats  # a row for each key
    totals: Floats  # each column's sum, then each column's sum of squares

    @classmethod
    def of(cls, keys: NDArray[np.uint64], weights: Floats) -> "Table":
        ones = np.ones(len(keys), dtype=np.float32)
        return cls(keys, weights, np.array((ones @ weights, ones @ (weights * weights))))

    @property
    def nbytes(self) -> int:
        return self.keys.nbytes + self.weights.nbytes + self.totals.nbytes

    def overlap(self, other: "Table") -> Floats:
        """The dot product of each of this table's columns with each of the other's."""
        if not len(other.keys):
            return np.zeros((self.weights.shape[1],) * 2, dtype=np.float32)
        places = other.keys.searchsorted(self.keys)
        (shared,) = (other.keys.take(places, mode="clip") == self.keys).nonzero()
        ours, theirs = self.weights.take(shared, axis=0), other.weights.take(places.take(shared), axis=0)
        return np.asarray(ours.T.dot(theirs))


def tables_of(tokens: NDArray[Any], title_tokens: int) -> tuple[Table, Table]:
    """The term and phrase tables of a text's TOKEN records."""
    kind = tokens["kind"]
    (places,) = (kind >= _WORD).nonzero()
    if not len(places):  # stop words alone are still compared
        (places,) = (kind == _STOP).nonzero()
    content = tokens.take(places)
    keys, first, rows = _distinct(content["key"])
    distinct = content.take(first)
    name = _name_likelihood(informative_case(tokens)[places], content["capital"], rows, distinct)
    head_terms = int(places.searchsorted(title_tokens)) or _UNTITLED_HEAD_TERMS
    terms = Table.of(keys, _term_weights(distinct, first, np.bincount(rows), name, head_terms))
    is_name = np.zeros(len(tokens), dtype=bool)
    is_name[places] = name[rows] > 0.5
    return terms, _phrase_table(tokens, content, is_name)


def informative_case(tokens: NDArray[Any]) -> NDArray[np.bool_]:
    """Tokens whose case shows whether they are names: inside a sentence that is written in sentence case."""
    is_break = tokens["kind"] == _BREAK
    sentence = is_break.cumsum()
    plain_words = np.bincount(sentence, tokens["lower"] & (tokens["kind"] == _WORD))
    informative = (plain_words > 0)[sentence] & tokens["capital"].any()
    informative[1:] &= ~is_break[:-1]
    informative[:1] = False
    return np.asarray(informative)


def _distinct(keys: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], NDArray[np.intp], NDArray[np.intp]]:
    """np.unique with index and inverse, without its stable sort, which is several times slower."""
    order = keys.argsort()
    ordered = keys[order]
    is_new = np.ones(len(keys), dtype=bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    (starts,) = is_new.nonzero()
    rows = np.empty_like(order)
    rows[order] = is_new.cumsum() - 1
    return ordered[starts], np.minimum.reduceat(order, starts), rows


def _name_likelihood(
    informative: NDArray[np.bool_], capital: NDArray[np.bool_], rows: NDArray[np.intp], distinct: NDArray[Any]
) -> Floats:
    """From this article's own capitals where it has telling ones, else from the lexicon."""
    seen, capitals = np.bincount(rows, informative), np.bincount(rows, informative & capital)
    share = np.where(seen > 0, capitals / np.maximum(seen, 1), distinct["name_share"])
    return np.asarray(share * (distinct["kind"] == _WORD), dtype=np.float32)


def _term_weights(
    distinct: NDArray[Any], first: NDArray[np.intp], counts: NDArray[np.intp], name: Floats, head_terms: int
) -> Floats:
    rarity, kind = distinct["rarity"].copy(), distinct["kind"].copy()
    tfidf = (1 + np.log(counts, dtype=np.float32)) * rarity
    early = 1 / (1 + (first.astype(np.float32) / _LEAD_TERMS) ** 2)
    lead, head, cubed = tfidf * early, rarity * (first < head_terms), rarity * rarity * rarity
    is_number = kind == _NUMBER
    columns = {
        Term.PRESENT: 1,
        Term.TFIDF: tfidf,
        Term.LEAD: lead,
        Term.HEAD: head,
        Term.NAME: tfidf * name,
        Term.LEAD_NAME: lead * name,
        Term.HEAD_NAME: head * name,
        Term.RARE_NAME: cubed * rarity * name,
        Term.NUMBER: rarity * is_number,
        Term.LEAD_NUMBER: rarity * early * is_number,
        Term.WEEKDAY: early * (kind == _WEEKDAY),
        Term.MONTH: early * (kind == _MONTH),
        Term.RARE: tfidf * cubed,
        Term.COMMON: tfidf * (1 - name) * ~is_number,
    }
    weights = np.empty((len(rarity), len(Term)), dtype=np.float32)
    for column, values in columns.items():
        weights[:, column] = values
    return weights


def _phrase_table(tokens: NDArray[Any], content: NDArray[Any], is_name: NDArray[np.bool_]) -> Table:
    # Two blanks at each end give the first and last tokens neighbours too.
    key, is_plain = np.zeros(len(tokens) + 4, dtype=np.uint64), np.zeros(len(tokens) + 4, dtype=bool)
    key[2:-2], is_plain[2:-2] = tokens["key"], (tokens["kind"] == _WORD) & ~is_name
    neighbours = joined_keys(key[:-1], key[1:])
    telling = is_plain[:-1] | is_plain[1:]  # "of the" before a name marks no slot
    groups = [joined_keys(content["key"][:-1], content["key"][1:])]  # in the order of Phrase
    for salt, fillers in enumerate((is_name, tokens["kind"] == _NUMBER), 1):
        (before,), (after,) = (fillers & telling[:-3]).nonzero(), (fillers & telling[3:]).nonzero()
        slots = np.concatenate((neighbours[before], ~neighbours[after + 3])) + np.uint64(salt)
        groups += [slots, joined_keys(slots, key[np.concatenate((before, after)) + 2])]
    keys, first, _ = _distinct(np.concatenate(groups))
    weights = _PHRASE_ROWS.take(np.arange(len(groups)).repeat([*map(len, groups)]), axis=0)
    weights[: len(groups[0]), Phrase.RARE_PAIR] = content["rarity"][:-1] + content["rarity"][1:]
    return Table.of(keys, weights.take(first, axis=0))


def joined_keys(left: NDArray[np.uint64], right: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return left * _MIX ^ right
