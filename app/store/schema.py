"""The tables as the newest migration leaves them. Times are Unix seconds.

Names have a prefix because a PostgreSQL database is often shared with the pipeline's own `articles`.
"""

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
)

REVISION = "0001"
VERSION_TABLE = "samestory_schema"
AnyRow = Row[*tuple[Any, ...]]
metadata = MetaData()
_KEY = BigInteger().with_variant(Integer, "sqlite")  # only INTEGER counts up by itself in SQLite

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
    Column("model_version", Text, nullable=False),
    Column("index_format", Integer, nullable=False),
    Column("reindexed_to", BigInteger),  # the last article done, while a re-indexing is unfinished
    Index("samestory_collections_name", "name", unique=True),
    sqlite_autoincrement=True,
)

stories = Table(
    "samestory_stories",
    metadata,
    Column("key", _KEY, primary_key=True),
    Column("collection", _KEY, ForeignKey(collections.c.key, ondelete="CASCADE"), nullable=False),
    Column("id", Text, nullable=False),
    Column("updated", Double, nullable=False),
    Column("merged_into", _KEY, ForeignKey("samestory_stories.key", ondelete="CASCADE")),
    Index("samestory_stories_id", "id", unique=True),
    Index("samestory_stories_order", "collection", "key"),
    Index("samestory_stories_merged", "merged_into"),
    sqlite_autoincrement=True,
)

articles = Table(
    "samestory_articles",
    metadata,
    Column("key", _KEY, primary_key=True),
    Column("collection", _KEY, ForeignKey(collections.c.key, ondelete="CASCADE"), nullable=False),
    Column("story", _KEY, ForeignKey(stories.c.key, ondelete="CASCADE"), nullable=False),
    Column("id", Text, nullable=False),
    Column("digest", LargeBinary, nullable=False),
    Column("arrived", Double, nullable=False),
    Column("dated", Boolean, nullable=False),
    # The span of `published` when dated, else the moment of arrival.
    Column("starts", Double, nullable=False),
    Column("ends", Double, nullable=False),
    Column("updated", Double),
    Column("manual", Boolean, nullable=False),
    Column("relation", Text, nullable=False),
    Column("match", Text),
    Column("probability", Double),
    Column("url", Text),
    # Last, so that SQLite reads the other columns without following overflow pages.
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False),
    Index("samestory_articles_id", "collection", "id", unique=True),
    Index("samestory_articles_order", "collection", "key"),
    Index("samestory_articles_digest", "collection", "digest", "starts"),
    Index("samestory_articles_arrived", "collection", "arrived"),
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
    Column("article", _KEY, ForeignKey(articles.c.key, ondelete="CASCADE"), primary_key=True),
    Column("weight", SmallInteger, nullable=False),
    Index("samestory_postings_article", "article"),
    sqlite_with_rowid=False,
)
