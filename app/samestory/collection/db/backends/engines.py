"""Turns the `database` setting into a SQLAlchemy engine. Connects to nothing and creates no file."""

import sqlite3
import time
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from samestory.errors import SetupError

LOCK_SECONDS = 30
CONNECTIONS = 15
_OLDEST_SQLITE = (3, 35)  # for RETURNING
_POOL: dict[str, Any] = {"pool_size": 5, "max_overflow": CONNECTIONS - 5, "pool_timeout": LOCK_SECONDS}
# Without these, a server that vanishes holds a thread for a quarter of an hour. The URL may override them.
_POSTGRES_DEFAULTS = {
    "application_name": "samestory",
    "client_encoding": "utf8",
    "connect_timeout": "3",
    "keepalives_idle": "10",
    "keepalives_interval": "3",
    "keepalives_count": "3",
    "tcp_user_timeout": "20000",
}
_USAGE = "database (SAMESTORY_DATABASE) must be a file's path, sqlite:///PATH or postgresql://USER@HOST/NAME"


def open_engine(location: str | None) -> Engine:
    """Raises SetupError, whose message never repeats the URL, because it may hold a password."""
    if not location:
        return _sqlite(user_data_path("samestory", appauthor=False) / "collections.sqlite")
    if "://" not in location and "=" not in location and location != ":memory:":
        return _sqlite(Path(location))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise SetupError("bad_setting", _USAGE) from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return _postgres(url)
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:" and not url.host:
        return _sqlite(Path(url.database))
    raise SetupError("bad_setting", _USAGE)


def _postgres(url: URL) -> Engine:
    url = url.set(drivername="postgresql+psycopg", query={**_POSTGRES_DEFAULTS, **url.query})
    try:
        return create_engine(
            url,
            hide_parameters=True,
            pool_pre_ping=True,
            # A prepared statement lives in a session, which a pooler hands to someone else.
            connect_args={"prepare_threshold": None},
            **_POOL,
        )
    except ImportError:
        raise SetupError(
            "postgres_missing",
            'PostgreSQL needs a driver: install samestory with `pip install ".[postgres]"`',
        ) from None
    except ArgumentError:
        raise SetupError("bad_setting", _USAGE) from None


def _sqlite(path: Path) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise SetupError(
            "sqlite_too_old",
            f"this Python has SQLite {sqlite3.sqlite_version}, and collections need 3.35 or later; "
            "use a newer Python, or PostgreSQL",
        )
    engine = create_engine(
        URL.create("sqlite", database=str(path.expanduser().absolute())),
        hide_parameters=True,
        # The driver's own BEGIN comes too late and cannot be IMMEDIATE, so SqliteFile sends its own.
        connect_args={"timeout": LOCK_SECONDS, "isolation_level": None},
        **_POOL,
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")  # a commit survives a power cut, not just a crash
    connection.execute("PRAGMA secure_delete = ON")  # what is deleted is overwritten
    connection.execute("PRAGMA journal_size_limit = 67108864")
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # When two processes create one file, SQLite fails this statement at once and does not wait.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
