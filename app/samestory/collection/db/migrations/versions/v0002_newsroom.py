"""Sources, present copy marks, story cards, text search, the change log, corrections and suggestions."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"
_KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_COUNTING = {"sqlite_autoincrement": True}


def upgrade() -> None:
    op.alter_column("samestory_collections", "model_version", new_column_name="bundle_version")
    _widen_collections()
    _widen_stories()
    _widen_articles()
    op.create_table(
        "samestory_vectors",
        _part_of("articles", "article", primary_key=True),
        sa.Column("vector", sa.LargeBinary, nullable=False),
    )
    _create_log()
    _create_editors_tables()
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE samestory_words USING fts5(words, tokenize = 'ascii', columnsize = 0)"
        )
    else:
        op.execute(
            "CREATE TABLE samestory_words (article bigint PRIMARY KEY "
            "REFERENCES samestory_articles (key) ON DELETE CASCADE, words tsvector NOT NULL)"
        )
        op.execute("CREATE INDEX samestory_words_index ON samestory_words USING gin (words)")
    # The `news` of schema 0001 gave probabilities that ran low, and thresholds were chosen against those.
    op.execute(
        "UPDATE samestory_collections SET threshold_anchor = 0.365 "
        "WHERE bundle_version = 'e0dc4c81d9931739' AND threshold IS NOT NULL AND method <> 'paper'"
    )


def _widen_collections() -> None:
    with op.batch_alter_table("samestory_collections", table_kwargs=_COUNTING) as table:
        table.drop_column("index_format")
        table.drop_column("reindexed_to")  # every article is indexed again
        table.add_column(_filled("index_key", sa.Text, ""))
        table.add_column(_filled("index_family", sa.Text, "en"))
        table.add_column(_filled("generation", sa.Integer, "1"))
        table.add_column(sa.Column("threshold_anchor", sa.Double))
        table.add_column(_filled("auto_merge", sa.Boolean, sa.false()))
        table.add_column(_filled("retention_from", sa.Text, "arrival"))
        table.add_column(_filled("changes_days", sa.Double, "30"))
        table.add_column(_filled("changes_from", sa.Double))
        for name in ("last_change", "articles", "stories"):
            table.add_column(_filled(name, sa.BigInteger))


def _widen_stories() -> None:
    name = "samestory_stories"
    for column, kind in {"size": sa.Integer, "sources": sa.Integer, "originals": sa.Integer}.items():
        op.add_column(name, _filled(column, kind))
    op.add_column(name, _filled("earliest", sa.Double))
    op.add_column(name, _filled("latest", sa.Double))
    op.add_column(name, _filled("grown", sa.BigInteger))
    op.add_column(name, _filled("reviewed", sa.Boolean, sa.false()))
    op.add_column(name, sa.Column("representative", sa.Text))
    op.drop_index(f"{name}_id", name)
    op.create_index(f"{name}_id", name, ["collection", "id"], unique=True)
    for column in ("size", "sources", "originals", "latest", "grown"):
        op.create_index(f"{name}_{column}", name, ["collection", column, "key"])
    op.create_index(f"{name}_reviewed", name, ["collection", "reviewed", "size"])


def _widen_articles() -> None:
    name = "samestory_articles"
    columns: list[sa.Column[Any]] = [
        sa.Column("copy_of", sa.BigInteger),
        sa.Column("standing", sa.Text),
        _filled("joined", sa.BigInteger, "1"),
        _filled("generation", sa.Integer),
        sa.Column("sent", sa.LargeBinary),
        sa.Column("address", sa.BigInteger),
        sa.Column("source_key", sa.BigInteger),
        sa.Column("source", sa.Text),
        sa.Column("language", sa.Text),
        sa.Column("templates", sa.LargeBinary),
        sa.Column("metadata", sa.Text),
    ]
    # SQLite reaches a column after the text only through the text's overflow pages, so order counts there.
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table(
        name, table_kwargs=_COUNTING, recreate="always" if is_sqlite else "never"
    ) as table:
        for column in columns:
            table.add_column(column, insert_before="title" if is_sqlite else None)
    op.create_index(f"{name}_time", name, ["collection", "starts"])
    op.create_index(f"{name}_address", name, ["collection", "address"])
    op.create_index(f"{name}_source", name, ["collection", "source_key", "key"])
    op.create_index(f"{name}_language", name, ["collection", "language", "key"])
    op.create_index(f"{name}_generation", name, ["collection", "generation", "key"])
    is_copy = sa.text("copy_of IS NOT NULL")
    op.create_index(f"{name}_copies", name, ["copy_of"], sqlite_where=is_copy, postgresql_where=is_copy)


def _create_log() -> None:
    op.create_table(
        "samestory_changes",
        _part_of("collections", "collection", primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("gone", sa.Boolean, nullable=False),
        sa.Column("story", sa.Text),
        sa.Column("relation", sa.Text),
        sa.Column("other", sa.Text),
        sa.Column("stale", sa.Double),
        sa.Index("samestory_changes_id", "collection", "id", "stale"),
        sa.Index("samestory_changes_stale", "collection", "gone", "stale"),
    )
    op.create_table(
        "samestory_imports",
        _part_of("collections", "collection", primary_key=True),
        sa.Column("fingerprint", sa.Text, primary_key=True),
        sa.Column("rows", sa.BigInteger, nullable=False),
    )


def _create_editors_tables() -> None:
    op.create_table(
        "samestory_corrections",
        sa.Column("key", _KEY, primary_key=True),
        _part_of("collections", "collection"),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("by", sa.Text),
        sa.Column("note", sa.Text),
        sa.Column("former_ids", sa.Text, nullable=False),
        sa.Index("samestory_corrections_id", "collection", "id", unique=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "samestory_corrected",
        _part_of("corrections", "correction", primary_key=True),
        _part_of("articles", "article", primary_key=True),
        sa.Column("from_story", sa.Text, nullable=False),
        sa.Column("to_story", sa.Text, nullable=False),
        sa.Column("was_manual", sa.Boolean, nullable=False),
        sa.Column("was_standing", sa.Text),
        sa.Index("samestory_corrected_article", "article"),
        sa.Index("samestory_corrected_from", "from_story"),
    )
    op.create_table(
        "samestory_suggestions",
        _part_of("collections", "collection", primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        _part_of("stories", "story"),
        _part_of("stories", "into", nullable=True),
        sa.Column("probability", sa.Double, nullable=False),
        sa.Column("dismissed", sa.Boolean, nullable=False),
        sa.Column("articles", sa.Text),
        sa.Index("samestory_suggestions_order", "collection", "dismissed", "probability", "id"),
        sa.Index("samestory_suggestions_story", "story"),
        sa.Index("samestory_suggestions_into", "into"),
    )
    op.create_table(
        "samestory_suppressed",
        _part_of("collections", "collection", primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
    )


def _filled(name: str, kind: Any, value: Any = "0") -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=value)


def _part_of(owner: str, name: str, **options: Any) -> sa.Column[Any]:
    key = sa.ForeignKey(f"samestory_{owner}.key", ondelete="CASCADE")
    return sa.Column(name, _KEY, key, **{"nullable": False, **options})
