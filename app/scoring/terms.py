"""An article as weighted terms, and the overlap of two such tables."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.text.words import Kind

Floats = NDArray[np.float32]
_LEAD_TERMS = 40  # about 70 words
_UNTITLED_HEAD_TERMS = 10
_MIX = np.uint64(0x9E3779B97F4A7C15)
_BREAK, _STOP, _WORD, _NUMBER, _WEEKDAY, _MONTH = map(int, Kind)  # numpy is slow to compare with enums


class Term(IntEnum):
    """The columns of the term table: one weighting of an article's terms each."""

    PRESENT = 0
    TFIDF = 1
    LEAD = 2
    HEAD = 3
    NAME = 4
    LEAD_NAME = 5
    HEAD_NAME = 6
    COMMON = 7
    NUMBER = 8
    LEAD_NUMBER = 9
    WEEKDAY = 10
    MONTH = 11
    RARE = 12


class Phrase(IntEnum):
    """The columns of the phrase table."""

    PAIR = 0  # two terms in a row
    RARE_PAIR = 1
    DETAIL_PAIR = 2  # a pair with a name or a number
    NAME_SLOT = 3  # the two tokens on one side of a name
    FILLED_NAME_SLOT = 4  # the same with the name
    NUMBER_SLOT = 5
    FILLED_NUMBER_SLOT = 6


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
        return self.weights.take(shared, axis=0).T.dot(other.weights.take(places.take(shared), axis=0))


def tables_of(tokens: NDArray[Any], title_tokens: int) -> tuple[Table, Table]:
    """The term and phrase tables of a text's TOKEN records."""
    kind = tokens["kind"]
    is_content = kind >= _WORD
    if not is_content.any():  # stop words alone are still compared
        is_content = kind == _STOP
    content = tokens[is_content]
    keys, first, rows, counts = np.unique(
        content["key"], return_index=True, return_inverse=True, return_counts=True
    )
    distinct = content[first]
    name = _name_likelihood(tokens, is_content, rows, distinct)
    head_terms = int(is_content[:title_tokens].sum()) or _UNTITLED_HEAD_TERMS
    terms = Table.of(keys, _term_weights(distinct, first, counts, name, head_terms))
    token_name = np.zeros(len(tokens), dtype=np.float32)
    token_name[is_content] = name[rows]
    return terms, _phrase_table(tokens, is_content, token_name)


def informative_case(tokens: NDArray[Any]) -> NDArray[np.bool_]:
    """Tokens whose case shows whether they are names: inside a sentence that is written in sentence case."""
    is_break = tokens["kind"] == _BREAK
    sentence = is_break.cumsum()
    plain_words = np.bincount(sentence, tokens["lower"] & (tokens["kind"] == _WORD))
    informative = (plain_words > 0)[sentence] & tokens["capital"].any()
    informative[1:] &= ~is_break[:-1]
    informative[:1] = False
    return np.asarray(informative)


def _name_likelihood(
    tokens: NDArray[Any], is_content: NDArray[np.bool_], rows: NDArray[np.intp], distinct: NDArray[Any]
) -> Floats:
    informative = informative_case(tokens)[is_content]
    seen = np.bincount(rows, informative)
    capitals = np.bincount(rows, informative & tokens["capital"][is_content])
    share = np.where(seen > 0, capitals / np.maximum(seen, 1), distinct["name_share"])
    return np.asarray(share * (distinct["kind"] == _WORD), dtype=np.float32)


def _term_weights(
    distinct: NDArray[Any], first: NDArray[np.intp], counts: NDArray[np.intp], name: Floats, head_terms: int
) -> Floats:
    rarity, kind = distinct["rarity"], distinct["kind"]
    tfidf = (1 + np.log(counts)) * rarity
    early = 1 / (1 + (first / _LEAD_TERMS) ** 2)
    lead, head = tfidf * early, rarity * (first < head_terms)
    is_number = kind == _NUMBER
    columns = {
        Term.PRESENT: np.ones(len(rarity)),
        Term.TFIDF: tfidf,
        Term.LEAD: lead,
        Term.HEAD: head,
        Term.NAME: tfidf * name,
        Term.LEAD_NAME: lead * name,
        Term.HEAD_NAME: head * name,
        Term.COMMON: tfidf * (1 - name) * ~is_number,
        Term.NUMBER: rarity * is_number,
        Term.LEAD_NUMBER: rarity * early * is_number,
        Term.WEEKDAY: early * (kind == _WEEKDAY),
        Term.MONTH: early * (kind == _MONTH),
        Term.RARE: tfidf * rarity**3,
    }
    return np.array([columns[column] for column in Term], dtype=np.float32).T.copy()


def _phrase_table(tokens: NDArray[Any], is_content: NDArray[np.bool_], name: Floats) -> Table:
    key, is_number, is_name = tokens["key"], tokens["kind"] == _NUMBER, name > 0.5
    terms, rarity = key[is_content], tokens["rarity"][is_content]
    is_detail = (is_name | is_number)[is_content]
    pair_rarity = rarity[:-1] + rarity[1:]
    groups = [
        (
            _join(terms[:-1], terms[1:]),
            {
                Phrase.PAIR: 1,
                Phrase.RARE_PAIR: pair_rarity,
                Phrase.DETAIL_PAIR: pair_rarity * (is_detail[:-1] & is_detail[1:]),
            },
        )
    ]
    padded = np.concatenate((np.zeros(2, np.uint64), key, np.zeros(2, np.uint64)))
    neighbours = _join(padded[:-1], padded[1:])
    has_plain = np.concatenate(([False] * 2, (tokens["kind"] == _WORD) & ~is_name, [False] * 2))
    telling = has_plain[:-1] | has_plain[1:]
    for fillers, slot, filled in (
        (is_name, Phrase.NAME_SLOT, Phrase.FILLED_NAME_SLOT),
        (is_number, Phrase.NUMBER_SLOT, Phrase.FILLED_NUMBER_SLOT),
    ):
        (before,), (after,) = (fillers & telling[:-3]).nonzero(), (fillers & telling[3:]).nonzero()
        slots = np.concatenate(
            (neighbours[before] + np.uint64(slot), ~neighbours[after + 3] + np.uint64(slot))
        )
        groups += [(slots, {slot: 1}), (_join(slots, key[np.concatenate((before, after))]), {filled: 1})]
    all_keys = np.concatenate([keys for keys, _ in groups])
    weights = np.zeros((len(all_keys), len(Phrase)), dtype=np.float32)
    start = 0
    for keys, columns in groups:
        for column, weight in columns.items():
            weights[start : start + len(keys), column] = weight
        start += len(keys)
    distinct, first = np.unique(all_keys, return_index=True)
    return Table.of(distinct, weights[first])


def _join(left: NDArray[np.uint64], right: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return left * _MIX ^ right
