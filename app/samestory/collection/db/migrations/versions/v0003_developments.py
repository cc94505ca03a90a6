"""Developments, captions, watches, feeds, revisions, taken ids, undoing, and a takedown's traces."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"
_KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column(
        "samestory_stories", sa.Column("revision", sa.BigInteger, nullable=False, server_default="1")
    )
    op.add_column("samestory_stories", sa.Column("caption", sa.Text))
    uncaptioned = sa.text("caption IS NULL AND size > 0")
    op.create_index(
        "samestory_stories_uncaptioned",
        "samestory_stories",
        ["collection", "size"],
        sqlite_where=uncaptioned,
        postgresql_where=uncaptioned,
    )
    op.add_column("samestory_collections", sa.Column("development_threshold", sa.Double))
    _create_developments()
    _widen_articles()
    _create_watches()
    _create_feeds()
    for name in ("development", "repeats"):
        op.add_column("samestory_changes", sa.Column(name, sa.Text))
    for name in ("from_development", "to_development"):
        op.add_column("samestory_corrected", sa.Column(name, sa.Text))
    op.add_column("samestory_corrections", sa.Column("undone_at", sa.Double))
    op.add_column("samestory_corrections", sa.Column("undone_by", sa.Text))
    op.add_column("samestory_suppressed", sa.Column("at", sa.Double))
    for name in ("address", "words", "body"):
        op.add_column("samestory_suppressed", sa.Column(name, sa.BigInteger))
        op.create_index(f"samestory_suppressed_{name}", "samestory_suppressed", ["collection", name])
    op.create_table(
        "samestory_erasures",
        sa.Column("key", _KEY, primary_key=True),
        sa.Column("due", sa.Double, nullable=False),
        sqlite_autoincrement=True,
    )


def _part_of(owner: str, name: str, primary_key: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"samestory_{owner}.key", ondelete="CASCADE")
    return sa.Column(name, _KEY, key, nullable=False, primary_key=primary_key)


def _create_watches() -> None:
    op.create_table(
        "samestory_watches",
        sa.Column("key", _KEY, primary_key=True),
        _part_of("collections", "collection"),
        sa.Column("name", sa.Text, nullable=False),
        *(sa.Column(each, sa.Text) for each in ("q", "source", "language")),
        sa.Column("min_sources", sa.Integer, nullable=False),
        sa.Column("since", sa.Double, nullable=False),
        sa.Column("last_article", sa.BigInteger, nullable=False),
        sa.Index("samestory_watches_name", "collection", "name", unique=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "samestory_watched",
        _part_of("articles", "article", primary_key=True),
        _part_of("watches", "watch", primary_key=True),
        sa.Index("samestory_watched_watch", "watch"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "samestory_alerts",
        sa.Column("key", _KEY, primary_key=True),
        _part_of("watches", "watch"),
        sa.Column("at", sa.Double, nullable=False),
        *(sa.Column(each, sa.Text) for each in ("id", "follows")),
        *(sa.Column(each, sa.BigInteger) for each in ("article", "trace")),
        sa.Index("samestory_alerts_order", "watch", "key"),
        sa.Index("samestory_alerts_article", "article", "trace"),
        sqlite_autoincrement=True,
    )


def _create_feeds() -> None:
    op.create_table(
        "samestory_feeds",
        sa.Column("key", _KEY, primary_key=True),
        _part_of("collections", "collection"),
        sa.Column("address", sa.BigInteger, nullable=False),
        sa.Column("validators", sa.Text, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("due", sa.Double, nullable=False),
        sa.Index("samestory_feeds_address", "collection", "address", unique=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "samestory_feed_marks",
        _part_of("feeds", "feed", primary_key=True),
        sa.Column("mark", sa.BigInteger, primary_key=True),
        sa.Column("article", sa.BigInteger),
        sa.Column("listed", sa.Double, nullable=False),
        sa.Index("samestory_feed_marks_mark", "mark"),
        sqlite_with_rowid=False,
    )


def _create_developments() -> None:
    name = "samestory_developments"
    op.create_table(
        name,
        sa.Column("key", _KEY, primary_key=True),
        _part_of("collections", "collection"),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("undivided", sa.Boolean, nullable=False),
        *(sa.Column(each, sa.Integer, nullable=False) for each in ("size", "sources", "originals")),
        *(sa.Column(each, sa.Double, nullable=False) for each in ("earliest", "latest", "starts", "arrived")),
        *(sa.Column(each, sa.BigInteger, nullable=False) for each in ("grown", "story")),
        *(sa.Column(each, sa.BigInteger) for each in ("founder", "entry")),
        *(sa.Column(each, sa.Text) for each in ("representative", "caption")),
        sa.Index(f"{name}_id", "collection", "id", unique=True),
        sa.Index(f"{name}_order", "collection", "key"),
        sa.Index(f"{name}_story", "story"),
        *(sa.Index(f"{name}_{each}", "collection", each) for each in ("starts", "arrived")),
        *(
            sa.Index(f"{name}_{each}", "collection", each, "key")
            for each in ("size", "sources", "originals", "latest", "grown", "undivided")
        ),
        sqlite_autoincrement=True,
    )


def _widen_articles() -> None:
    name = "samestory_articles"
    # SQLite reaches a column after the text only through the text's overflow pages, so order counts there.
    before = "title" if op.get_bind().dialect.name == "sqlite" else None
    op.drop_index(f"{name}_copies", name)  # a rebuild might lose its condition
    with op.batch_alter_table(
        name, table_kwargs={"sqlite_autoincrement": True}, recreate="always" if before else "never"
    ) as table:
        table.add_column(
            sa.Column("development", sa.BigInteger, nullable=False, server_default="0"), insert_before=before
        )
        table.add_column(sa.Column("claim", sa.BigInteger), insert_before=before)
    op.create_index(f"{name}_development", name, ["development", "key"])
    for index, filled, columns in (
        ("copies", "copy_of", ["copy_of"]),
        ("claim", "claim", ["collection", "claim", "key"]),
    ):
        is_filled = sa.text(f"{filled} IS NOT NULL")
        op.create_index(f"{name}_{index}", name, columns, sqlite_where=is_filled, postgresql_where=is_filled)
