"""Writes articles as rows, and as entries in the two indexes, any number in a few statements."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import insert

from samestory.collection.db.ledger import Ledger
from samestory.collection.db.schema import articles, lookup_key, source_key
from samestory.collection.db.state import UNREAD
from samestory.collection.db.words import index_words
from samestory.collection.index.postings import IndexTerms, add_postings
from samestory.collection.index.templates import packed
from samestory.collection.ingest.arrivals import Arrival

_INSERT = insert(articles).returning(*articles.c["id", "key"])


class New(NamedTuple):
    arrival: Arrival
    terms: IndexTerms
    columns: Mapping[str, object]  # at least `id`, `story` and `relation`


def store_all(ledger: Ledger, new: Sequence[New]) -> list[int]:
    """Returns their keys."""
    common = {"collection": ledger.collection.key, "arrived": ledger.now, "joined": ledger.next_change}
    rows: list[dict[str, Any]] = [
        {
            **content_columns(ledger, each.arrival, ledger.now),
            **field_columns(each.arrival),
            **common,
            "manual": False,
            **each.columns,
        }
        for each in new
    ]
    by_id: dict[str, int] = dict(ledger.connection.execute(_INSERT, rows).all())
    keys = [by_id[row["id"]] for row in rows]
    index_articles(
        ledger,
        [(key, x.arrival, x.terms, row["starts"]) for key, x, row in zip(keys, new, rows, strict=True)],
    )
    ledger.arrived(keys, *(row["story"] for row in rows))
    return keys


def content_columns(ledger: Ledger, arrival: Arrival, arrived: float) -> dict[str, Any]:
    """Those that the indexes depend on."""
    span = arrival.span(arrived)
    return {
        "title": arrival.content.title,
        "text": arrival.content.text,
        "digest": arrival.digest,
        "sent": arrival.sent,
        "templates": packed(arrival.reading.templates),
        "dated": arrival.article.published is not None,
        "starts": span.start,
        "ends": span.end,
        "generation": UNREAD
        if arrival.reading.is_unread
        else ledger.collection.generation_by(arrival.scorer.bundle),
    }


def field_columns(arrival: Arrival) -> dict[str, Any]:
    article = arrival.article
    return {
        "url": article.url,
        "address": lookup_key(arrival.reading.address),
        "updated": article.updated and article.updated.start,
        "source": article.source,
        "source_key": source_key(article.source),
        "language": arrival.language,
        "metadata": None if article.metadata is None else json.dumps(article.metadata, separators=(",", ":")),
    }


def index_articles(ledger: Ledger, stored: Sequence[tuple[int, Arrival, IndexTerms, float]]) -> None:
    """Takes each article's key, itself, its terms and its time."""
    postings = (posting for key, _, terms, starts in stored for posting in terms.postings(key, starts))
    add_postings(ledger.connection, ledger.collection.key, postings)
    index_words(ledger.connection, [(key, x.content.title, x.content.text) for key, x, _, _ in stored])
