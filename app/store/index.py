"""The inverted index in the database, which finds the articles worth scoring."""

import math
from collections import defaultdict
from functools import cache
from heapq import nlargest
from typing import Any

from sqlalchemy import CompoundSelect, Connection, bindparam, delete, insert, select, union_all

from app.records.dates import DAY, Published
from app.scoring.analysis import Analysis
from app.scoring.coverage.words import split_sentences
from app.scoring.lexicon import term_key
from app.store.schema import postings
from app.stories.signature import signature_of

_TERMS = 48  # of one article; changing it, or the weights, needs a new INDEX_FORMAT
_WEIGHT_SCALE = 10_000
# Read on each side of the article's time, so that a common term costs the same in any collection.
_POSTINGS_PER_SIDE = 32
_TERMS_PER_QUERY = 12
_NO_TERM = -1
_SENTENCES, _SHORTEST_SENTENCE, _EARLY_CHARS = 2, 30, 2000
_INSERT = insert(postings)
_LATEST_WITH_TERM = (
    select(postings.c.article)
    .where(postings.c.collection == bindparam("collection"), postings.c.term == bindparam("term"))
    .order_by(postings.c.at.desc(), postings.c.article.desc())
    .limit(2)
)


def posting_rows(collection: int, article: int, analysis: Analysis, starts: float) -> list[dict[str, int]]:
    keys, weights = signature_of(analysis, _TERMS)
    entries = dict(zip(keys.tolist(), weights.tolist(), strict=True)) | dict.fromkeys(
        _sentence_terms(analysis), 0
    )
    return [
        {
            "collection": collection,
            "term": term,
            "at": math.floor(starts),
            "article": article,
            "weight": math.ceil(weight * _WEIGHT_SCALE),
        }
        for term, weight in entries.items()
    ]


def add_postings(connection: Connection, rows: list[dict[str, int]]) -> None:
    if rows:
        connection.execute(_INSERT, rows)


def remove_postings(connection: Connection, articles: list[int]) -> None:
    connection.execute(delete(postings).where(postings.c.article.in_(articles)))


def find_candidates(
    connection: Connection, collection: int, analysis: Analysis, at: float, window: Published, limit: int
) -> list[int]:
    """Keys of the articles that share the most weight in terms, best first. A few may miss the window."""
    keys, weights = signature_of(analysis, _TERMS)
    terms = keys.tolist()
    bounds = {
        "collection": collection,
        "at": math.floor(at),
        "earliest": math.floor(window.start - DAY),  # a bare date is indexed at its midnight
        "latest": math.ceil(window.end),
    }
    found: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for start in range(0, len(terms), _TERMS_PER_QUERY):
        padded = terms[start : start + _TERMS_PER_QUERY] + [_NO_TERM] * _TERMS_PER_QUERY
        asked = {f"term{place}": padded[place] for place in range(_TERMS_PER_QUERY)}
        for term, article, weight in connection.execute(_nearest_postings(), bounds | asked).all():
            found[term].append((article, weight))
    shared: dict[int, float] = defaultdict(float)
    for term, own_weight in zip(terms, weights.tolist(), strict=True):
        # The bundle knows how rare a term is in news, but not that this feed is full of it.
        own_weight *= math.log(2 + 2 * _POSTINGS_PER_SIDE / (len(found[term]) + 1))
        for article, weight in found[term]:
            shared[article] += own_weight * weight
    return nlargest(limit, shared, key=lambda article: (shared[article], article))


def find_reprints(connection: Connection, collection: int, analysis: Analysis) -> list[int]:
    """Keys of the latest articles, of any time, that share one of its longest sentences."""
    found = (
        connection.scalars(_LATEST_WITH_TERM, {"collection": collection, "term": term})
        for term in _sentence_terms(analysis)
    )
    return [article for articles in found for article in articles]


def _sentence_terms(analysis: Analysis) -> list[int]:
    """Its longest early sentences, each as one term: they outlast another site's furniture."""
    sentences = sorted(split_sentences(analysis.content.text[:_EARLY_CHARS]), key=len, reverse=True)
    long_ones = (each for each in sentences[:_SENTENCES] if len(each) >= _SHORTEST_SENTENCE)
    return [] if analysis.is_generic else [term_key(f"\n{each}") for each in long_ones]


@cache
def _nearest_postings() -> CompoundSelect[*tuple[Any, ...]]:
    """A union of short range scans, because SQLite has no lateral join. One shape, so it is planned once."""
    at, article = postings.c.at, postings.c.article
    sides = (
        (at.between(bindparam("earliest"), bindparam("at")), (at.desc(), article.desc())),
        ((at > bindparam("at")) & (at <= bindparam("latest")), (at, article)),
    )
    scans = [
        select(postings.c.term, article, postings.c.weight)
        .where(postings.c.collection == bindparam("collection"), postings.c.term == bindparam(f"term{place}"))
        .where(side)
        .order_by(*order)
        .limit(_POSTINGS_PER_SIDE)
        .subquery()
        for place in range(_TERMS_PER_QUERY)
        for side, order in sides
    ]
    return union_all(*map(select, scans))
