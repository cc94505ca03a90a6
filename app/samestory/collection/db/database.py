"""Transactions on either database. The schema is brought up to date on first use."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, cast

from sqlalchemy import Column, Connection, LargeBinary, MetaData, Table, Text, column, inspect, select, table
from sqlalchemy.exc import SQLAlchemyError

from samestory.collection.db.backends.engines import CONNECTIONS, open_engine
from samestory.collection.db.backends.failures import BUSY, unavailable
from samestory.collection.db.backends.postgres_server import PostgresServer
from samestory.collection.db.backends.sqlite_file import SqliteFile
from samestory.collection.db.backends.write_queue import WriteQueue
from samestory.collection.db.schema import REVISION, VERSION_TABLE
from samestory.errors import UnavailableError
from samestory.work import stopped_by

_REVISION = select(column("version_num", Text)).select_from(table(VERSION_TABLE))
_CONNECTIONS_KEPT_FOR_READERS = 5
_SQLITE_PAUSE_SECONDS = 0.01
_TRIAL = Table("samestory_trial_write", MetaData(), Column("filling", LargeBinary))
_TRIAL_BYTES = 4 << 20  # more than SQLite's cache holds, so that it reaches the disk without a commit
_alembic_lock = Lock()  # Alembic keeps its context in a global


class DatabaseNotes(NamedTuple):
    """What one of a server's processes has found out, and the others must know."""

    file_identity: tuple[int, int] | None
    last_write_failed: bool


class Database:
    """Safe between threads and processes. Every failure is an UnavailableError."""

    def __init__(
        self, location: str | None, turn: Callable[[str], AbstractContextManager[object]] = nullcontext
    ) -> None:
        """`turn` gives a lock by name, which this process shares with its siblings."""
        self._turn = turn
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
    def notes(self) -> DatabaseNotes:
        file = self._backend
        return DatabaseNotes(file.opened if isinstance(file, SqliteFile) else None, self._last_write_failed)

    @notes.setter
    def notes(self, notes: DatabaseNotes) -> None:
        self._last_write_failed = notes.last_write_failed
        if isinstance(self._backend, SqliteFile):
            self._backend.opened = self._backend.opened or notes.file_identity

    def learn(self, notes: DatabaseNotes) -> None:
        """Also opens a new file, so that the log has a keeper when the process that wrote it has gone."""
        is_new, self.notes = notes.file_identity != self.notes.file_identity, notes
        if is_new:
            with suppress(UnavailableError), self.reading():
                pass

    @property
    def exists(self) -> bool:
        """False for a SQLite file before the first write. A transaction would create it."""
        with _in_our_words():
            return self._backend.exists()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot, which waits for no writer. Its statement stops if its request is abandoned."""
        self._migrate()
        with _in_our_words(), self._backend.transaction(writes=False) as connection:
            _require_our_schema(connection)
            driver = cast(Any, connection.connection.driver_connection)
            with stopped_by(driver.interrupt if self.file else driver.cancel_safe):
                yield connection

    @contextmanager
    def writing(self, key: str | None = None) -> Iterator[Connection]:
        """Durable once the block has ended, and undone if it raises.

        Give the name of the collection that will be locked as `key`. Its writers then wait in this
        process, where waiting takes no connection.
        """
        try:
            self._migrate()
            with (
                self._writers.turn(key),
                self._turn("") if self.file else nullcontext(),
                self._backend.transaction(writes=True) as connection,
            ):
                _require_our_schema(connection)
                yield connection
        except (SQLAlchemyError, OSError) as error:
            failure = unavailable(error)
            self._last_write_failed |= failure.args != BUSY
            raise failure from None
        self._last_write_failed = False

    @contextmanager
    def drafting(self, key: str) -> Iterator[None]:
        """Around a write and the reading that prepares it, or this server would outdate its own drafts."""
        with self._drafters.turn(key), self._turn(key):
            yield

    def let_others_write(self) -> None:
        """Call between the transactions of long work. PostgreSQL queues writers by itself."""
        if self.file:
            time.sleep(_SQLITE_PAUSE_SECONDS)

    def empty_log(self, patience_ms: int) -> bool:
        """SQLite's. False if a reader still needs it; writers wait for as long as this does."""
        with _in_our_words(), self._writers.turn(None), self._backend.connection() as connection:
            connection.detach()  # so that nothing else gets its short patience
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience_ms}")
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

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
        from samestory.collection.db import migrations  # Alembic is slow to import, and seldom needed
        from samestory.collection.db.backfill import backfill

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
                former = _revision(connection)
                migrations.upgrade(connection)
                if former:
                    backfill(connection, former)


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
