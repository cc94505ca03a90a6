"""A collection's own row: its settings, its lock, and the model that indexed it."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import Connection, Table, bindparam, select, update
from sqlalchemy.dialects import postgresql, sqlite

from samestory.collection.db.database import Database
from samestory.collection.db.schema import collections
from samestory.errors import ConflictError, InputError, NotFoundError
from samestory.scoring.bundles.bundle import AutoBundle, Bundle
from samestory.scoring.bundles.classifier import log_odds_of, probability_of
from samestory.scoring.engine import Engine
from samestory.scoring.judge import Judge
from samestory.tasks import AUTO_MODEL, Method

RetentionStart = Literal["arrival", "published"]
# Hours or days: enough for any archive, and far from overflowing a timestamp.
Span = Annotated[float, Field(gt=0, le=10_000_000)]
NAME_PATTERN = "^[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}$"
# Raise it when a release indexes the same text differently with the same bundle.
INDEX_FORMAT = 2
UNREAD = -1  # the generation of an article that waits for `world`
SETTINGS = (
    "model", "method", "threshold", "window_hours", "retention_days", "retention_from", "auto_merge",
    "changes_days", "development_threshold",
)  # fmt: skip
_BY_NAME = select(collections).where(collections.c.name == bindparam("name"))
_LOCKED_BY_NAME = _BY_NAME.with_for_update()  # SQLite ignores it: a write there locks the whole file


@dataclass(frozen=True, kw_only=True)
class State:
    key: int = 0
    name: str
    model: str = AUTO_MODEL
    method: Method = "fast"
    threshold: float | None = None
    development_threshold: float | None = None
    window_hours: float | None = 168
    retention_days: float | None = None
    retention_from: RetentionStart = "arrival"
    auto_merge: bool = True
    changes_days: float = 30
    threshold_anchor: float | None = None
    bundle_version: str = ""
    index_key: str = ""
    index_family: str = ""
    generation: int = 1
    changes_from: float = 0
    last_change: int = 0
    articles: int = 0
    stories: int = 0

    def judge(self, engine: Engine) -> Judge:
        """Raises ConflictError unless this process has a bundle that can search the collection's index."""
        command = f"samestory reindex {self.name}"
        if self.model not in engine.names:
            cause = f"the collection's model {self.model!r} is not loaded; load it with --models, or"
            command += " --model NAME"
        elif not self.index_family:
            cause = "the collection is being re-indexed for another language; wait, or if that has stopped,"
        elif self.index_family != family_of(engine.bundle(self.model)):
            cause = f"the collection was indexed by a {self.model!r} that reads text in another way;"
        else:
            threshold = self.threshold_for(engine.bundle(self.model))
            return Judge.of(engine.scorer(self.model), self.method, threshold, self.development_threshold)
        raise ConflictError("model_mismatch", f"{cause} run `{command}`")

    def threshold_for(self, bundle: Bundle) -> float | None:
        """One that was chosen on another scale keeps its distance from the tuned one, in log-odds."""
        tuned = bundle.task("granular").settings.hybrid.threshold
        if self.threshold_anchor in (None, tuned) or self.threshold in (None, 0, 1):
            return self.threshold
        assert self.threshold and self.threshold_anchor
        shift = log_odds_of(tuned) - log_odds_of(self.threshold_anchor)
        return round(float(probability_of(log_odds_of(self.threshold) + shift)), 6)

    def emptied(self) -> "State":
        """Its settings, as those of a collection that is yet to be made."""
        return replace(self, key=0, articles=0, stories=0, last_change=0)

    def generation_by(self, bundle: Bundle) -> int:
        """Of an article that this bundle indexes. A replica with another bundle leaves work for later."""
        return self.generation if self.index_key == index_key_of(bundle) else 0

    def indexed_by(self, bundle: Bundle) -> "State":
        """With the bundle as the one to index by. Articles that another one indexed are then outdated."""
        key, family = index_key_of(bundle), family_of(bundle)
        return replace(
            self,
            model=AUTO_MODEL if isinstance(bundle, AutoBundle) else bundle.name,
            bundle_version=bundle.version,
            index_key=key,
            index_family=family if family == self.index_family or not self.articles else "",
            generation=self.generation + (key != self.index_key),
        )


def index_key_of(bundle: Bundle) -> str:
    """The same for bundles that differ only in their trees, thresholds or topics."""
    parts = (
        INDEX_FORMAT,
        bundle.task("granular").lexicon.fingerprint,
        bundle.encoder_of("granular").fingerprint,
        bundle.task("granular").settings.hybrid.max_tokens,
        bundle.task("granular").settings.hybrid.long_tokens,
        *([bundle.world_version] if isinstance(bundle, AutoBundle) else []),
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def family_of(bundle: Bundle) -> str:
    return bundle.task("granular").settings.pipeline.partition(".")[0]


def check_name(name: str, of: str = "collection") -> None:
    if not re.fullmatch(NAME_PATTERN, name):
        raise InputError(
            "invalid_name",
            f"a {of}'s name has 1 to 100 ASCII letters, digits, `_`, `.` and `-`, "
            "and starts with neither of the last two",
        )


@contextmanager
def opened(database: Database, name: str, lock: bool = False) -> Iterator[tuple[Connection, State]]:
    """A transaction on a collection that exists: a snapshot, or with `lock` the right to write."""
    check_name(name)
    unknown = NotFoundError("unknown_collection", f"there is no collection named {name!r}")
    if not database.exists:
        raise unknown
    with database.writing(name) if lock else database.reading() as connection:
        collection = find_collection(connection, name, lock)
        if collection is None:
            raise unknown
        yield connection, collection


def find_collection(connection: Connection, name: str, lock: bool = False) -> State | None:
    """With `lock`, no other writer enters the collection until the transaction ends."""
    row = connection.execute(_LOCKED_BY_NAME if lock else _BY_NAME, {"name": name}).first()
    return State(**row._asdict()) if row else None


def all_collections(connection: Connection) -> list[State]:
    return [State(**row._asdict()) for row in connection.execute(select(collections))]


def lock_or_create(connection: Connection, fresh: State) -> State:
    """The collection of that name, locked. It has `fresh`'s settings unless another writer made it first."""
    while (found := find_collection(connection, fresh.name, lock=True)) is None:
        connection.execute(insert_new(connection, collections), _columns(fresh.emptied()))
    return found


def insert_new(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """Leaves alone a row that is there already."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table).on_conflict_do_nothing()
    return postgresql.insert(table).on_conflict_do_nothing()


def save_collection(connection: Connection, collection: State) -> None:
    changes = update(collections).where(collections.c.key == collection.key)
    connection.execute(changes.values(_columns(collection)))


def _columns(collection: State) -> dict[str, object]:
    return {name: value for name, value in asdict(collection).items() if name != "key"}
