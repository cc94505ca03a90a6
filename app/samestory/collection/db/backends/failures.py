"""Says why the database failed, in words of our own: a driver's message can quote the row."""

import errno
import logging

from sqlalchemy.exc import OperationalError, SQLAlchemyError, TimeoutError

from samestory.errors import UnavailableError

_log = logging.getLogger(__name__)
_FULL = ("database_full", "the database's disk is full; free some space and send the request again")
BUSY = ("database_busy", "the database is busy with other writes; try again")
_DAMAGED = ("database_damaged", "the database is damaged, or is not a database; restore it from a backup")
_FORBIDDEN = ("database_unavailable", "the database cannot be opened or written; check its path and rights")
_UNREACHABLE = (
    "database_unavailable",
    "the database cannot be reached or refused the login; check that it runs, and its URL",
)
# By the start of SQLite's error name or PostgreSQL's SQLSTATE.
_CAUSES = {
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": ("database_unavailable", "the database's disk failed a read or write; it may be full"),
    "SQLITE_BUSY": BUSY,
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": _DAMAGED,
    "SQLITE_CANTOPEN": _FORBIDDEN,
    "SQLITE_READONLY": _FORBIDDEN,
    "53100": _FULL,
    "55P03": BUSY,
    "40": BUSY,
    "XX00": _DAMAGED,
    "25006": _FORBIDDEN,
    "42501": _FORBIDDEN,
    "08": _UNREACHABLE,
    "57P": _UNREACHABLE,
}


def unavailable(error: SQLAlchemyError | OSError) -> UnavailableError:
    if isinstance(error, TimeoutError):
        return UnavailableError(*BUSY)
    if isinstance(error, OSError):
        return UnavailableError(*(_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else _FORBIDDEN))
    cause = getattr(error, "orig", None) or error
    state = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
    if state is None and isinstance(error, OperationalError):
        # A failed connection has seen no article, and its message is what an operator needs.
        _log.warning("database: %s", str(cause).partition("\n")[0])
        return UnavailableError(*_UNREACHABLE)
    state = state or type(cause).__name__
    other = ("database_unavailable", f"the database failed ({state})")
    return UnavailableError(*next((why for start, why in _CAUSES.items() if state.startswith(start)), other))
