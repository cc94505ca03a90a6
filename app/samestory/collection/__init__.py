"""Collections. Routes and commands use only what is named here, and `results`."""

from samestory.collection.db.backends.engines import LOCK_SECONDS
from samestory.collection.db.backends.failures import BUSY
from samestory.collection.db.changes import CHANGE_CURSOR_PATTERN, LATEST
from samestory.collection.db.database import Database, DatabaseNotes
from samestory.collection.db.paging import CURSOR_PATTERN, Page, Paging
from samestory.collection.db.state import NAME_PATTERN, RetentionStart, Span, check_name
from samestory.collection.db.words import MAX_QUERY_CHARS
from samestory.collection.editing.corrections import Destination, Editor
from samestory.collection.editing.watching import WatchFilter
from samestory.collection.facade import Collection
from samestory.collection.reading.filters import Clock, Filter
from samestory.collection.reading.ranking import Listing, Sort
from samestory.collection.store import Store
from samestory.collection.transfer.exporting import COLUMNS, exported
from samestory.collection.transfer.subscriptions import FeedState, Poll
from samestory.collection.upkeep import kept_up

__all__ = [
    "BUSY", "CHANGE_CURSOR_PATTERN", "COLUMNS", "CURSOR_PATTERN", "LATEST", "LOCK_SECONDS",
    "MAX_QUERY_CHARS", "NAME_PATTERN", "Clock", "Collection", "Database", "DatabaseNotes", "Destination",
    "Editor", "FeedState", "Filter", "Listing", "Page", "Paging", "Poll", "RetentionStart", "Sort", "Span",
    "Store", "WatchFilter", "check_name", "exported", "kept_up",
]  # fmt: skip
