"""The tables as the newest migration leaves them. Times are Unix seconds.

Names have a prefix because a PostgreSQL database is often shared with the pipeline's own `articles`.
"""

import hashlib
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Row,
    SmallInteger,
    Table,
    Text,
    text,
)

REVISION = "0002"
VERSION_TABLE = "samestory_schema"
AnyRow = Row[*tuple[Any, ...]]
metadata = MetaData()
_IS_COPY = text("copy_of IS NOT NULL")
_KEY = BigInteger().with_variant(Integer, "sqlite")  # only INTEGER counts up by itself in SQLite


def lookup_key(text: str | None) -> int | None:
    """Stands for an address or a source's name in an index, whatever its length."""
    if text is None:
        return None
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8]) >> 1


def source_key(source: str | None) -> int | None:
    return lookup_key(source and source.strip().casefold())


def _part_of(owner: Table, name: str, **options: Any) -> Column[int]:
    return Column(name, _KEY, ForeignKey(owner.c.key, ondelete="CASCADE"), **{"nullable": False, **options})


collections = Table(
    "samestory_collections",
    metadata,
    Column("key", _KEY, primary_key=True),
    Column("name", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("method", Text, nullable=False),
    Column("threshold", Double),
    Column("window_hours", Double),
    Column("retention_days", Double),
    Column("bundle_version", Text, nullable=False),
    Column("index_key", Text, nullable=False),  # empty where only `bundle_version` is known
    Column("index_family", Text, nullable=False),  # of text pipelines; empty while it holds two
    Column("generation", Integer, nullable=False),  # articles of an older one await re-indexing
    Column("threshold_anchor", Double),  # the tuned threshold on the scale that `threshold` was chosen on
    Column("auto_merge", Boolean, nullable=False),
    Column("retention_from", Text, nullable=False),
    Column("changes_days", Double, nullable=False),
    Column("changes_from", Double, nullable=False),  # earlier deletions may have left the log
    Column("last_change", BigInteger, nullable=False),
    Column("articles", BigInteger, nullable=False),
    Column("stories", BigInteger, nullable=False),
    Index("samestory_collections_name", "name", unique=True),
    sqlite_autoincrement=True,
)

stories = Table(
    "samestory_stories",
    metadata,
    Column("key", _KEY, primary_key=True),
    _part_of(collections, "collection"),
    Column("id", Text, nullable=False),
    Column("updated", Double, nullable=False),
    Column("merged_into", _KEY, ForeignKey("samestory_stories.key", ondelete="CASCADE")),
    # The card, which is counted again after each change. A merged story's size is 0.
    Column("size", Integer, nullable=False, default=0),
    Column("sources", Integer, nullable=False, default=0),
    Column("originals", Integer, nullable=False, default=0),
    Column("earliest", Double, nullable=False, default=0),
    Column("latest", Double, nullable=False, default=0),
    Column("grown", BigInteger, nullable=False, default=0),  # the highest `joined` of its articles
    Column("reviewed", Boolean, nullable=False, default=False),  # its suggestions are up to date
    Column("representative", Text),
    Index("samestory_stories_id", "collection", "id", unique=True),
    *(
        Index(f"samestory_stories_{name}", "collection", name, "key")
        for name in ("size", "sources", "originals", "latest", "grown")
    ),
    Index("samestory_stories_reviewed", "collection", "reviewed", "size"),
    Index("samestory_stories_order", "collection", "key"),
    Index("samestory_stories_merged", "merged_into"),
    sqlite_autoincrement=True,
)

articles = Table(
    "samestory_articles",
    metadata,
    Column("key", _KEY, primary_key=True),
    _part_of(collections, "collection"),
    _part_of(stories, "story"),
    Column("id", Text, nullable=False),
    Column("digest", LargeBinary, nullable=False),
    Column("arrived", Double, nullable=False),
    Column("dated", Boolean, nullable=False),
    # The span of `published` when dated, else the moment of arrival.
    Column("starts", Double, nullable=False),
    Column("ends", Double, nullable=False),
    Column("updated", Double),
    Column("manual", Boolean, nullable=False),
    Column("relation", Text, nullable=False),  # the first answer
    Column("match", Text),
    Column("probability", Double),
    Column("url", Text),
    Column("copy_of", BigInteger),  # the present mark: the key of the article that covers this one
    # `adrift` after an edit that no longer links to the story; `kept` once an editor has refused a split;
    # `given` where the caller named its story.
    Column("standing", Text),
    Column("joined", BigInteger, nullable=False),  # the collection's next change when it joined its story
    Column("generation", Integer, nullable=False),
    Column("sent", LargeBinary),  # a digest of the text before cleaning; none if release 0.1 cleaned it
    Column("address", BigInteger),
    Column("source_key", BigInteger),
    Column("source", Text),
    Column("language", Text),
    Column("templates", LargeBinary),
    Column("metadata", Text),
    # Last, so that SQLite reads the other columns without following overflow pages.
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False),
    Index("samestory_articles_id", "collection", "id", unique=True),
    Index("samestory_articles_order", "collection", "key"),
    Index("samestory_articles_digest", "collection", "digest", "starts"),
    Index("samestory_articles_arrived", "collection", "arrived"),
    Index("samestory_articles_time", "collection", "starts"),
    Index("samestory_articles_address", "collection", "address"),
    Index("samestory_articles_source", "collection", "source_key", "key"),
    Index("samestory_articles_language", "collection", "language", "key"),
    Index("samestory_articles_generation", "collection", "generation", "key"),
    # Partial, or SQLite would look for one story's originals among all articles without a cover.
    Index("samestory_articles_copies", "copy_of", sqlite_where=_IS_COPY, postgresql_where=_IS_COPY),
    Index("samestory_articles_story_order", "story", "key"),
    Index("samestory_articles_story_time", "story", "starts"),
    sqlite_autoincrement=True,
)

postings = Table(
    "samestory_postings",
    metadata,
    Column("collection", _KEY, primary_key=True),
    Column("term", BigInteger, primary_key=True),
    Column("at", BigInteger, primary_key=True),
    _part_of(articles, "article", primary_key=True),
    Column("weight", SmallInteger, nullable=False),
    Index("samestory_postings_article", "article"),
    sqlite_with_rowid=False,
)

vectors = Table(
    "samestory_vectors",
    metadata,
    _part_of(articles, "article", primary_key=True),
    Column("vector", LargeBinary, nullable=False),  # by the encoder of the article's `generation`
)

changes = Table(
    "samestory_changes",
    metadata,
    _part_of(collections, "collection", primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("gone", Boolean, nullable=False),
    Column("story", Text),
    Column("relation", Text),
    Column("other", Text),  # an article's cover, a story's representative, or an ended story's survivor
    Column("stale", Double),  # since when it says nothing of what is stored now
    Index("samestory_changes_id", "collection", "id", "stale"),
    Index("samestory_changes_stale", "collection", "gone", "stale"),
)

corrections = Table(
    "samestory_corrections",
    metadata,
    Column("key", _KEY, primary_key=True),
    _part_of(collections, "collection"),
    Column("id", Text, nullable=False),  # sorts in the order in which they were made
    Column("kind", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("by", Text),
    Column("note", Text),
    Column("former_ids", Text, nullable=False),  # JSON: the ids that resolved to each story that was left
    Index("samestory_corrections_id", "collection", "id", unique=True),
    sqlite_autoincrement=True,
)

corrected = Table(
    "samestory_corrected",
    metadata,
    _part_of(corrections, "correction", primary_key=True),
    _part_of(articles, "article", primary_key=True),
    Column("from_story", Text, nullable=False),  # ids, because the stories may end
    Column("to_story", Text, nullable=False),
    Column("was_manual", Boolean, nullable=False),
    Column("was_standing", Text),
    Index("samestory_corrected_article", "article"),
    Index("samestory_corrected_from", "from_story"),
)

suggestions = Table(
    "samestory_suggestions",
    metadata,
    _part_of(collections, "collection", primary_key=True),
    Column("id", Text, primary_key=True),
    _part_of(stories, "story"),
    _part_of(stories, "into", nullable=True),  # none for a split
    Column("probability", Double, nullable=False),
    Column("dismissed", Boolean, nullable=False),
    Column("articles", Text),  # JSON: the ids to split off
    Index("samestory_suggestions_order", "collection", "dismissed", "probability", "id"),
    Index("samestory_suggestions_story", "story"),
    Index("samestory_suggestions_into", "into"),
)

suppressed = Table(
    "samestory_suppressed",
    metadata,
    _part_of(collections, "collection", primary_key=True),
    Column("id", Text, primary_key=True),
)

imports = Table(
    "samestory_imports",
    metadata,
    _part_of(collections, "collection", primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    Column("rows", BigInteger, nullable=False),  # done, while the import is unfinished
)

WORDS_TABLE = "samestory_words"  # for text search; each database has its own kind (see words.py)
