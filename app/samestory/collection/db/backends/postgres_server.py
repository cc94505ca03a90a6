"""Transactions on PostgreSQL. Nothing outlasts one, so a pooler such as PgBouncer may stand in between."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import Connection, Engine, func, inspect, select

from samestory.collection.db.backends.engines import LOCK_SECONDS
from samestory.collection.db.schema import VERSION_TABLE

_MIGRATION_LOCK = int.from_bytes(b"samestor")
_READ = f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s'"
# The time-out frees a collection whose writer has frozen.
_WRITE = (
    f"{_READ}; SET LOCAL idle_in_transaction_session_timeout = '120s'; "
    "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'"
)
# Only a migration conflicts with this. A SELECT would do, but takes its snapshot before it waits.
_KEEP_SCHEMA = f"LOCK TABLE {VERSION_TABLE} IN ACCESS SHARE MODE"


class PostgresServer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def exists(self) -> bool:
        return True

    def is_short_of_space(self, needed: int) -> bool:
        """Its disk cannot be seen from here."""
        return False

    def connection(self) -> AbstractContextManager[Connection]:
        """For a look at a database that may have no schema yet."""
        return self._begin("READ COMMITTED", _READ)

    def transaction(self, writes: bool) -> AbstractContextManager[Connection]:
        # A writer must see what was committed while it waited for its collection's lock.
        isolation, settings = ("READ COMMITTED", _WRITE) if writes else ("REPEATABLE READ", _READ)
        return self._begin(isolation, f"{settings}; {_KEEP_SCHEMA}")

    @contextmanager
    def migration(self) -> Iterator[Connection]:
        """Waits for every transaction in flight, and holds back new ones."""
        with self._begin("READ COMMITTED", _WRITE) as connection:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            if inspect(connection).has_table(VERSION_TABLE):
                connection.exec_driver_sql(f"LOCK TABLE {VERSION_TABLE}")
            yield connection

    def before_closing(self) -> None:
        pass

    @contextmanager
    def _begin(self, isolation: str, opening: str) -> Iterator[Connection]:
        with (
            self._engine.connect() as connection,
            connection.execution_options(isolation_level=isolation).begin(),
        ):
            connection.exec_driver_sql(opening)
            yield connection
