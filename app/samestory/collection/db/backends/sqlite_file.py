"""Transactions on a SQLite file, which can be moved or deleted under a running process."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, event

from samestory.errors import UnavailableError

_MOVED = (
    "database_unavailable",
    "the database's file was moved, replaced or deleted while in use; put it back, or restart samestory",
)


class SqliteFile:
    def __init__(self, engine: Engine, path: Path) -> None:
        self._engine = engine
        self._path = path
        self.opened: tuple[int, int] | None = None
        event.listen(engine, "do_connect", self._before_connecting)

    def exists(self) -> bool:
        return self.opened is not None or self._path.exists()

    def is_short_of_space(self, needed: int) -> bool:
        return self._path.exists() and shutil.disk_usage(self._path).free < needed

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """SQLite writes on to a file that has lost its name, so the name is checked before and after."""
        with self._engine.connect() as connection:
            self._require_in_place(connection)
            yield connection
            self._require_in_place(connection)

    @contextmanager
    def transaction(self, writes: bool) -> Iterator[Connection]:
        with self.connection() as connection, connection.begin():
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection

    @contextmanager
    def migration(self) -> Iterator[Connection]:
        """With foreign keys off, because SQLite alters a table by dropping it, and that would cascade."""
        with self.connection() as connection:
            connection.detach()  # so that it never serves anything else
            with connection.begin():
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")  # ignored after BEGIN
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                orphans, last_keys = _count_orphans(connection), _last_keys(connection)
                yield connection
                if _count_orphans(connection) > orphans:
                    raise UnavailableError(
                        "database_unavailable",
                        "the upgrade of the database would have broken a reference, and was undone",
                    )
                _restore_last_keys(connection, last_keys)

    def before_closing(self) -> None:
        if self._has_moved():
            with self.connection():  # empties the log into the file
                pass

    def _before_connecting(self, *_: object) -> None:
        if self._has_moved():  # connecting would start an empty database
            raise UnavailableError(*_MOVED)
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _has_moved(self) -> bool:
        return self.opened is not None and _identity(self._path) != self.opened

    def _require_in_place(self, connection: Connection) -> None:
        self.opened = self.opened or _identity(self._path)
        # The log stays for as long as a connection that has used it is open.
        log = _identity(Path(f"{self._path.resolve()}-wal"))
        connection.info["log"] = connection.info.get("log") or log
        if self._has_moved() or log != connection.info["log"]:
            # The latest commits are only in the log, which a moved file has left behind.
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            raise UnavailableError(*_MOVED)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_dev, status.st_ino


def _count_orphans(connection: Connection) -> int:
    """There may be some from the start: the sqlite3 shell deletes with foreign keys off."""
    return sum(1 for _ in connection.exec_driver_sql("PRAGMA foreign_key_check"))


def _last_keys(connection: Connection) -> dict[str, int]:
    if not connection.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'").first():
        return {}
    return {row.name: row.seq for row in connection.exec_driver_sql("SELECT * FROM sqlite_sequence")}


def _restore_last_keys(connection: Connection, last_keys: dict[str, int]) -> None:
    """A rebuilt table would give out the keys of deleted rows again, and cursors would skip those rows."""
    for name, key in last_keys.items():
        connection.exec_driver_sql("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", (key, name))
