"""An arriving article as the columns of its row, and as entries in the two indexes."""

import json
from collections.abc import Sequence
from typing import Any

from app.store.arrivals import Arrival
from app.store.index import Terms, add_postings
from app.store.ledger import Ledger
from app.store.schema import lookup_key, source_key
from app.store.templates import packed
from app.store.words import index_words


def content_columns(ledger: Ledger, arrival: Arrival, arrived: float) -> dict[str, Any]:
    """Those that the indexes depend on."""
    span = arrival.span(arrived)
    return {
        "title": arrival.content.title,
        "text": arrival.content.text,
        "digest": arrival.digest,
        "sent": sent_digest(arrival),
        "templates": packed(arrival.reading.templates),
        "dated": arrival.article.published is not None,
        "starts": span.start,
        "ends": span.end,
        "generation": ledger.collection.generation_by(arrival.scorer.bundle),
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


def sent_digest(arrival: Arrival) -> bytes:
    return arrival.article.digest()[:16]


def index_articles(ledger: Ledger, stored: Sequence[tuple[int, Arrival, Terms, float]]) -> None:
    """Takes each article's key, itself, its terms and its time."""
    postings = (posting for key, _, terms, starts in stored for posting in terms.postings(key, starts))
    add_postings(ledger.connection, ledger.collection.key, postings)
    index_words(ledger.connection, [(key, x.content.title, x.content.text) for key, x, _, _ in stored])
