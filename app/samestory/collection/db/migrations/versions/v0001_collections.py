"""Collections, stories, articles and the term index."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None
_KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "samestory_collections",
        sa.Column("key", _KEY, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("method", sa.Text, nullable=False),
        sa.Column("threshold", sa.Double),
        sa.Column("window_hours", sa.Double),
        sa.Column("retention_days", sa.Double),
        sa.Column("model_version", sa.Text, nullable=False),
        sa.Column("index_format", sa.Integer, nullable=False),
        sa.Column("reindexed_to", sa.BigInteger),
        sa.Index("samestory_collections_name", "name", unique=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "samestory_stories",
        sa.Column("key", _KEY, primary_key=True),
        sa.Column("collection", _KEY, _key_of("samestory_collections"), nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("updated", sa.Double, nullable=False),
        sa.Column("merged_into", _KEY, _key_of("samestory_stories")),
        sa.Index("samestory_stories_id", "id", unique=True),
        sa.Index("samestory_stories_order", "collection", "key"),
        sa.Index("samestory_stories_merged", "merged_into"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "samestory_articles",
        sa.Column("key", _KEY, primary_key=True),
        sa.Column("collection", _KEY, _key_of("samestory_collections"), nullable=False),
        sa.Column("story", _KEY, _key_of("samestory_stories"), nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("arrived", sa.Double, nullable=False),
        sa.Column("dated", sa.Boolean, nullable=False),
        sa.Column("starts", sa.Double, nullable=False),
        sa.Column("ends", sa.Double, nullable=False),
        sa.Column("updated", sa.Double),
        sa.Column("manual", sa.Boolean, nullable=False),
        sa.Column("relation", sa.Text, nullable=False),
        sa.Column("match", sa.Text),
        sa.Column("probability", sa.Double),
        sa.Column("url", sa.Text),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Index("samestory_articles_id", "collection", "id", unique=True),
        sa.Index("samestory_articles_order", "collection", "key"),
        sa.Index("samestory_articles_digest", "collection", "digest", "starts"),
        sa.Index("samestory_articles_arrived", "collection", "arrived"),
        sa.Index("samestory_articles_story_order", "story", "key"),
        sa.Index("samestory_articles_story_time", "story", "starts"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "samestory_postings",
        sa.Column("collection", _KEY, primary_key=True),
        sa.Column("term", sa.BigInteger, primary_key=True),
        sa.Column("at", sa.BigInteger, primary_key=True),
        sa.Column("article", _KEY, _key_of("samestory_articles"), primary_key=True),
        sa.Column("weight", sa.SmallInteger, nullable=False),
        sa.Index("samestory_postings_article", "article"),
        sqlite_with_rowid=False,
    )


def _key_of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.key", ondelete="CASCADE")
