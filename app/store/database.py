"""Transactions on either database. The schema is brought up to date on first use."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import Lock

from sqlalchemy import Connection, column, func, inspect, select, table
from sqlalchemy.exc import SQLAlchemyError

from app.errors import UnavailableError
from app.store.engines import LOCK_SECONDS, open_engine
from app.store.failures import BUSY, unavailable
from app.store.schema import REVISION, VERSION_TABLE

_MIGRATION_LOCK = int.from_bytes(b"samestor")
# The second frees a collection whose writer has frozen. All are local, so poolers such as PgBouncer work.
_POSTGRES_WRITE = (
    f"SELECT set_config('lock_timeout', '{LOCK_SECONDS}s', true), "
    "set_config('idle_in_transaction_session_timeout', '120s', true), "
    "set_config('synchronous_commit', CASE current_setting('synchronous_commit') "
    "WHEN 'off' THEN 'on' ELSE current_setting('synchronous_commit') END, true)"
)
_SQLITE_PAUSE_SECONDS = 0.01
_alembic_lock = Lock()  # Alembic keeps its context in a global


class Database:
    """Safe between threads and processes. Every failure is an UnavailableError."""

    def __init__(self, location: str | None) -> None:
        self.engine = open_engine(location)
        self.kind = self.engine.dialect.name
        self.file = Path(str(self.engine.url.database)) if self.kind == "sqlite" else None
        self._is_migrated = False
        # SQLite's own waiting polls, so that a thread could be passed over again and again.
        self._sqlite_writer = Lock()

    @property
    def exists(self) -> bool:
        """False for a SQLite file before the first write. A transaction would create it."""
        try:
            return self.file is None or self.file.exists()
        except OSError as error:
            raise unavailable(error) from None

    def reading(self) -> AbstractContextManager[Connection]:
        """One snapshot, which waits for no writer."""
        self._migrate()
        return self._transaction(writes=False)

    def writing(self) -> AbstractContextManager[Connection]:
        """Durable once the block has ended, and undone if it raises."""
        self._migrate()
        return self._transaction(writes=True)

    def let_others_write(self) -> None:
        """Call between the transactions of long work. PostgreSQL queues writers by itself."""
        if self.file:
            time.sleep(_SQLITE_PAUSE_SECONDS)

    def check(self) -> None:
        if self.exists:
            with self.reading() as connection:
                connection.execute(select(1))

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, writes: bool) -> Iterator[Connection]:
        begin = self._sqlite_transaction if self.file else self._postgres_transaction
        try:
            with begin(writes) as connection:
                yield connection
        except (SQLAlchemyError, OSError) as error:
            raise unavailable(error) from None

    @contextmanager
    def _sqlite_transaction(self, writes: bool) -> Iterator[Connection]:
        if writes and not self._sqlite_writer.acquire(timeout=LOCK_SECONDS):
            raise UnavailableError(*BUSY)
        try:
            if self.file and not self._is_migrated:
                self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield connection
        finally:
            if writes:
                self._sqlite_writer.release()

    @contextmanager
    def _postgres_transaction(self, writes: bool) -> Iterator[Connection]:
        # A writer must see what was committed while it waited for its collection's lock.
        isolation = "READ COMMITTED" if writes else "REPEATABLE READ"
        with (
            self.engine.connect() as connection,
            connection.execution_options(isolation_level=isolation).begin(),
        ):
            if writes:
                connection.exec_driver_sql(_POSTGRES_WRITE)
            yield connection

    def _migrate(self) -> None:
        if self._is_migrated:
            return
        with self._transaction(writes=False) as connection:
            is_current = _revision(connection) == REVISION
        if not is_current:
            with _alembic_lock, self._transaction(writes=True) as connection:
                if not self.file:
                    connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
                _upgrade(connection)
        self._is_migrated = True


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    revision: str | None = connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))
    return revision


def _upgrade(connection: Connection) -> None:
    from app.store import migrations  # Alembic is slow to import, and seldom needed

    revision = _revision(connection)
    if revision is not None and revision not in migrations.known_revisions():
        raise UnavailableError(
            "database_too_new",
            f"the database has schema {revision}, but this samestory knows up to {REVISION}; "
            "upgrade samestory",
        )
    migrations.upgrade(connection)
