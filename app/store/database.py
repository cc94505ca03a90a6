"""Transactions on either database. The schema is brought up to date on first use."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from threading import Lock

from sqlalchemy import Column, Connection, LargeBinary, MetaData, Table, Text, column, inspect, select, table
from sqlalchemy.exc import SQLAlchemyError

from app.errors import UnavailableError
from app.store.engines import CONNECTIONS, open_engine
from app.store.failures import BUSY, unavailable
from app.store.postgres_server import PostgresServer
from app.store.schema import REVISION, VERSION_TABLE
from app.store.sqlite_file import SqliteFile
from app.store.write_queue import WriteQueue

_REVISION = select(column("version_num", Text)).select_from(table(VERSION_TABLE))
_CONNECTIONS_KEPT_FOR_READERS = 5
_SQLITE_PAUSE_SECONDS = 0.01
_TRIAL = Table("samestory_trial_write", MetaData(), Column("filling", LargeBinary))
_TRIAL_BYTES = 4 << 20  # more than SQLite's cache holds, so that it reaches the disk without a commit
_alembic_lock = Lock()  # Alembic keeps its context in a global


class Database:
    """Safe between threads and processes. Every failure is an UnavailableError."""

    def __init__(self, location: str | None) -> None:
        self.engine = open_engine(location)
        self.kind = self.engine.dialect.name
        self.file = Path(str(self.engine.url.database)) if self.kind == "sqlite" else None
        self._backend = SqliteFile(self.engine, self.file) if self.file else PostgresServer(self.engine)
        # SQLite's own waiting polls, so that a thread could be passed over again and again.
        self._writers = WriteQueue(1 if self.file else CONNECTIONS - _CONNECTIONS_KEPT_FOR_READERS)
        self._drafters = WriteQueue(CONNECTIONS - _CONNECTIONS_KEPT_FOR_READERS)
        self._is_migrated = False
        self._last_write_failed = False

    @property
    def exists(self) -> bool:
        """False for a SQLite file before the first write. A transaction would create it."""
        with _in_our_words():
            return self._backend.exists()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot, which waits for no writer."""
        self._migrate()
        with _in_our_words(), self._backend.transaction(writes=False) as connection:
            _require_our_schema(connection)
            yield connection

    @contextmanager
    def writing(self, key: str | None = None) -> Iterator[Connection]:
        """Durable once the block has ended, and undone if it raises.

        Give the name of the collection that will be locked as `key`. Its writers then wait in this
        process, where waiting takes no connection.
        """
        try:
            self._migrate()
            with self._writers.turn(key), self._backend.transaction(writes=True) as connection:
                _require_our_schema(connection)
                yield connection
        except (SQLAlchemyError, OSError) as error:
            failure = unavailable(error)
            self._last_write_failed |= failure.args != BUSY
            raise failure from None
        self._last_write_failed = False

    def drafting(self, key: str) -> AbstractContextManager[None]:
        """Around a write and the reading that prepares it, or this process would outdate its own drafts."""
        return self._drafters.turn(key)

    def let_others_write(self) -> None:
        """Call between the transactions of long work. PostgreSQL queues writers by itself."""
        if self.file:
            time.sleep(_SQLITE_PAUSE_SECONDS)

    def check(self) -> None:
        """Raises unless the database can be read and, where there is reason to doubt it, written."""
        with _in_our_words():
            is_in_doubt = self._last_write_failed or self._backend.is_short_of_space(_TRIAL_BYTES)
        if is_in_doubt:
            with self.writing() as connection:
                _TRIAL.create(connection)
                connection.execute(_TRIAL.insert(), {"filling": os.urandom(_TRIAL_BYTES)})
                connection.rollback()
        elif self.exists:
            with self.reading():
                pass

    def close(self) -> None:
        with suppress(UnavailableError), _in_our_words():
            self._backend.before_closing()
        self.engine.dispose()

    def _migrate(self) -> None:
        if self._is_migrated:
            return
        with _in_our_words():
            with self._backend.connection() as connection:
                is_current = _revision(connection) == REVISION
            if not is_current:
                with _alembic_lock:
                    self._upgrade()
        self._is_migrated = True

    def _upgrade(self) -> None:
        from app.store import migrations  # Alembic is slow to import, and seldom needed

        def is_needed(connection: Connection) -> bool:
            revision = _revision(connection)
            if revision is not None and revision not in migrations.known_revisions():
                raise _too_new(revision)
            return revision != REVISION

        # Asked first without the locks, so that an outdated server never holds up a newer one's work.
        with self._backend.connection() as connection:
            if not is_needed(connection):
                return
        with self._backend.migration() as connection:
            if is_needed(connection):
                migrations.upgrade(connection)


@contextmanager
def _in_our_words() -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, OSError) as error:
        raise unavailable(error) from None


def _revision(connection: Connection) -> str | None:
    return connection.scalar(_REVISION) if inspect(connection).has_table(VERSION_TABLE) else None


def _require_our_schema(connection: Connection) -> None:
    """No migration can commit between this and the end of a write, so the answer holds throughout."""
    revision = connection.scalar(_REVISION)
    if revision is None or revision < REVISION:
        raise UnavailableError(
            "database_unavailable", "the database was replaced by an older one; restart samestory"
        )
    if revision != REVISION:
        raise _too_new(revision)


def _too_new(revision: str) -> UnavailableError:
    return UnavailableError(
        "database_too_new",
        f"the database has schema {revision}, but this samestory knows up to {REVISION}; upgrade samestory",
    )
