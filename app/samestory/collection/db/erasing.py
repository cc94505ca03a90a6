"""Takes deleted words out of SQLite, whose text index keeps them until merged, and its log until emptied."""

from sqlalchemy import Connection, Select, delete, func, insert, select

from samestory.collection.db.database import Database
from samestory.collection.db.schema import WORDS_TABLE, erasures
from samestory.collection.db.words import FTS5

_PAGES_PER_STEP = 500
_READERS_AWAITED_MS = 250


def forget_words(connection: Connection, keys: list[int] | Select[int], due: float) -> None:
    if connection.dialect.name == "sqlite":  # an FTS5 table takes no foreign key
        connection.execute(delete(FTS5).where(FTS5.c.rowid.in_(keys)))
        connection.execute(insert(erasures), {"due": due})


def erase_deleted(database: Database, now: float) -> None:
    """If a deletion is due. While a reader holds the log, it stays due."""
    if not (database.file and database.exists):
        return
    with database.reading() as connection:
        due, last = connection.execute(select(func.min(erasures.c.due), func.max(erasures.c.key))).one()
    if due is None or due > now:
        return
    pages = -_PAGES_PER_STEP  # a negative number begins a merge of the whole index
    while _merge_some(database, pages):
        pages = _PAGES_PER_STEP
        database.let_others_write()
    if database.empty_log(_READERS_AWAITED_MS):
        with database.writing() as connection:
            connection.execute(delete(erasures).where(erasures.c.key <= last))


def _merge_some(database: Database, pages: int) -> bool:
    with database.writing() as connection:
        before = connection.execute(select(func.total_changes())).scalar_one()
        connection.exec_driver_sql(
            f"INSERT INTO {WORDS_TABLE} ({WORDS_TABLE}, rank) VALUES ('merge', {pages})"
        )
        return bool(connection.scalar(select(func.total_changes())) > before + 1)
