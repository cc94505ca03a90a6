"""An article as weighted terms."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.tables import Floats, Places, Table
from samestory.analysis.texts import Flags, Texts
from samestory.text.pipeline import Kind

__all__ = ["Floats", "Table", "Term", "Terms", "informative_case"]

_LEAD_TERMS = 40  # about 70 words
_UNTITLED_HEAD_TERMS = 10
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


@dataclass(frozen=True, eq=False)
class Terms:
    """The term tables of some texts, and what their other tables need to know of each use of a term."""

    tables: list[Table]
    weights: Floats  # of one table after another
    places: Places  # by use, among the tokens
    ordinals: Places  # by use, counting within its text
    rows: Places  # by use, in `weights`
    is_name: Flags  # by token

    @classmethod
    def of(cls, texts: Texts) -> "Terms":
        tokens, kind = texts.tokens, texts.tokens["kind"]
        is_term = kind >= _WORD
        # Stop words alone are still compared.
        (places,) = (is_term | ((kind == _STOP) & (texts.count(is_term) == 0)[texts.owner])).nonzero()
        owner, sizes = texts.owner[places], texts.count(places)
        ordinals = np.arange(len(places)) - (sizes.cumsum() - sizes)[owner]
        found = texts.distinct(tokens["key"][places], owner)
        rows = np.empty_like(found.order)
        rows[found.order] = found.is_new.cumsum() - 1
        distinct = tokens.take(places[found.first])
        has_capitals = texts.count(tokens["capital"]) > 0
        informative = _in_sentence_case(tokens)[places] & has_capitals[owner]
        name = _name_likelihood(informative, tokens["capital"][places], rows, distinct)
        title_terms = texts.count(places[texts.place[places] < texts.title_tokens[owner]])
        head_terms = np.where(title_terms, title_terms, _UNTITLED_HEAD_TERMS)[found.owner]
        weights = _term_weights(distinct, ordinals[found.first], np.bincount(rows), name, head_terms)
        is_name = np.zeros(len(tokens), dtype=bool)
        is_name[places] = name[rows] > 0.5
        return cls(texts.tables(found, weights), weights, places, ordinals, rows, is_name)


def informative_case(tokens: NDArray[Any]) -> Flags:
    """Tokens whose case shows whether they are names: inside a sentence that is written in sentence case."""
    return np.asarray(_in_sentence_case(tokens) & tokens["capital"].any())


def _in_sentence_case(tokens: NDArray[Any]) -> Flags:
    is_break = tokens["kind"] == _BREAK
    sentence = is_break.cumsum()
    plain_words = np.bincount(sentence, tokens["lower"] & (tokens["kind"] == _WORD))
    inside = (plain_words > 0)[sentence]
    inside[1:] &= ~is_break[:-1]
    inside[:1] = False
    return np.asarray(inside)


def _name_likelihood(informative: Flags, capital: Flags, rows: Places, distinct: NDArray[Any]) -> Floats:
    """From this article's own capitals where it has telling ones, else from the lexicon."""
    seen, capitals = np.bincount(rows, informative), np.bincount(rows, informative & capital)
    share = np.where(seen > 0, capitals / np.maximum(seen, 1), distinct["name_share"])
    return np.asarray(share * (distinct["kind"] == _WORD), dtype=np.float32)


def _term_weights(
    distinct: NDArray[Any], first: Places, counts: Places, name: Floats, head_terms: Places
) -> Floats:
    rarity, kind = distinct["rarity"].copy(), distinct["kind"].copy()
    tfidf = (1 + np.log(counts, dtype=np.float32)) * rarity
    early = 1 / (1 + (first.astype(np.float32) / _LEAD_TERMS) ** 2)
    lead, head, cubed = tfidf * early, rarity * (first < head_terms), rarity * rarity * rarity
    is_number = kind == _NUMBER
    columns = {  # in the order of Term
        Term.PRESENT: np.ones_like(rarity),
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
    return np.array([*columns.values()], dtype=np.float32).T.copy()
