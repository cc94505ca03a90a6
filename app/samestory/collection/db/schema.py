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

REVISION = "0003"
VERSION_TABLE = "samestory_schema"
TRACES = ("address", "words", "body")  # by which a takedown knows its article again
AnyRow = Row[*tuple[Any, ...]]
metadata = MetaData()
_IS_COPY = text("copy_of IS NOT NULL")
UNCAPTIONED = text("caption IS NULL AND size > 0")
_CLAIMS = text("claim IS NOT NULL")
_KEY = BigInteger().with_variant(Integer, "sqlite")  # only INTEGER counts up by itself in SQLite


def lookup_key(text: str | None) -> int | None:
    """Stands for an address or a source's name in an index, whatever its length."""
    if text is None:
        return None
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8]) >> 1


def source_key(source: str | None) -> int | None:
    return lookup_key(source and source.strip().casefold())


def entry_of(development: AnyRow) -> int | None:
    """Names it in a feed. Unlike its id, this goes with its founder when it is split."""
    return development.entry or lookup_key(f"{development.representative} {development.arrived:.6f}")


def _part_of(owner: Table, name: str, **options: Any) -> Column[int]:
    return Column(name, _KEY, ForeignKey(owner.c.key, ondelete="CASCADE"), **{"nullable": False, **options})


def _card() -> list[Column[Any]]:
    """A story's or a development's, which is counted again after each change."""
    return [
        *(Column(name, Integer, nullable=False, default=0) for name in ("size", "sources", "originals")),
        *(Column(name, Double, nullable=False, default=0) for name in ("earliest", "latest")),
        Column("grown", BigInteger, nullable=False, default=0),  # the highest `joined` of its articles
        Column("representative", Text),  # the id of its first article to arrive
        Column("caption", Text),  # JSON (see captions.py); none from a change until it is worked out again
    ]


def _orders(table: str) -> list[Index]:
    sorts = ("size", "sources", "originals", "latest", "grown")
    return [
        Index(f"{table}_id", "collection", "id", unique=True),
        Index(f"{table}_order", "collection", "key"),
        *(Index(f"{table}_{name}", "collection", name, "key") for name in sorts),
    ]


collections = Table(
    "samestory_collections",
    metadata,
    Column("key", _KEY, primary_key=True),
    Column("name", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("method", Text, nullable=False),
    Column("threshold", Double),
    Column("development_threshold", Double),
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
    *_card(),  # a merged story's size is 0
    Column("reviewed", Boolean, nullable=False, default=False),  # its suggestions are up to date
    Column("revision", BigInteger, nullable=False, default=1),  # the last change that was no arrival
    *_orders("samestory_stories"),
    Index("samestory_stories_reviewed", "collection", "reviewed", "size"),
    Index(
        "samestory_stories_uncaptioned",
        "collection",
        "size",
        sqlite_where=UNCAPTIONED,
        postgresql_where=UNCAPTIONED,
    ),
    Index("samestory_stories_merged", "merged_into"),
    sqlite_autoincrement=True,
)

developments = Table(
    "samestory_developments",
    metadata,
    Column("key", _KEY, primary_key=True),
    _part_of(collections, "collection"),
    Column("id", Text, nullable=False),
    Column("undivided", Boolean, nullable=False, default=False),  # a whole story from before developments
    *_card(),
    # Its first article's story, which is that of them all, and that article's two times.
    Column("story", BigInteger, nullable=False, default=0),
    Column("starts", Double, nullable=False, default=0),
    Column("arrived", Double, nullable=False, default=0),
    Column("founder", BigInteger),  # the key of the article that began it, which may have been deleted
    Column("entry", BigInteger),  # see `entry_of`
    *_orders("samestory_developments"),
    Index("samestory_developments_story", "story"),
    *(Index(f"samestory_developments_{name}", "collection", name) for name in ("starts", "arrived")),
    Index("samestory_developments_undivided", "collection", "undivided", "key"),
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
    Column("development", BigInteger, nullable=False),
    Column("claim", BigInteger),  # the id that it came with, where another article had that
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
    Index(
        "samestory_articles_claim",
        "collection",
        "claim",
        "key",
        sqlite_where=_CLAIMS,
        postgresql_where=_CLAIMS,
    ),
    Index("samestory_articles_story_order", "story", "key"),
    Index("samestory_articles_development", "development", "key"),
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
    Column("development", Text),
    Column("repeats", Text),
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
    Column("undone_at", Double),
    Column("undone_by", Text),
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
    Column("from_development", Text),  # none for a merge, which leaves developments as they are
    Column("to_development", Text),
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
    Column("at", Double),
    # Lookup keys, so that nothing of the article can be read from them.
    *(Column(name, BigInteger) for name in TRACES),
    *(Index(f"samestory_suppressed_{name}", "collection", name) for name in TRACES),
)

watches = Table(
    "samestory_watches",
    metadata,
    Column("key", _KEY, primary_key=True),
    _part_of(collections, "collection"),
    Column("name", Text, nullable=False),
    *(Column(name, Text) for name in ("q", "source", "language")),
    Column("min_sources", Integer, nullable=False),
    Column("since", Double, nullable=False),
    Column("last_article", BigInteger, nullable=False),  # the collection's at that time
    Index("samestory_watches_name", "collection", "name", unique=True),
    sqlite_autoincrement=True,
)

watched = Table(  # the articles that each watch finds
    "samestory_watched",
    metadata,
    _part_of(articles, "article", primary_key=True),
    _part_of(watches, "watch", primary_key=True),
    Index("samestory_watched_watch", "watch"),
    sqlite_with_rowid=False,
)

alerts = Table(
    "samestory_alerts",
    metadata,
    Column("key", _KEY, primary_key=True),
    _part_of(watches, "watch"),
    Column("id", Text),  # without one it is not listed, and only keeps the news from being told again
    Column("at", Double, nullable=False),
    Column("follows", Text),
    Column("article", BigInteger),
    Column("trace", BigInteger),  # instead, by which a deleted article is known if it comes back
    Index("samestory_alerts_order", "watch", "key"),
    Index("samestory_alerts_article", "article", "trace"),
    sqlite_autoincrement=True,
)

erasures = Table(
    "samestory_erasures",
    metadata,
    Column("key", _KEY, primary_key=True),
    Column("due", Double, nullable=False),  # when a deletion's words are to leave SQLite's files
    sqlite_autoincrement=True,
)

imports = Table(
    "samestory_imports",
    metadata,
    _part_of(collections, "collection", primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    Column("rows", BigInteger, nullable=False),  # done, while the import is unfinished
)

feeds = Table(
    "samestory_feeds",
    metadata,
    Column("key", _KEY, primary_key=True),
    _part_of(collections, "collection"),
    Column("address", BigInteger, nullable=False),  # a lookup key, because a URL may hold a password
    Column("validators", Text, nullable=False),  # JSON
    Column("failures", Integer, nullable=False),  # in a row
    Column("due", Double, nullable=False),  # it is not to be asked sooner
    Index("samestory_feeds_address", "collection", "address", unique=True),
    sqlite_autoincrement=True,
)

feed_marks = Table(
    "samestory_feed_marks",
    metadata,
    _part_of(feeds, "feed", primary_key=True),
    Column("mark", BigInteger, primary_key=True),  # a lookup key of an item that the feed has listed
    Column("article", BigInteger),  # the key that it was stored under; the mark outlives the article
    Column("listed", Double, nullable=False),
    Index("samestory_feed_marks_mark", "mark"),
    sqlite_with_rowid=False,
)

WORDS_TABLE = "samestory_words"  # for text search; each database has its own kind (see words.py)
