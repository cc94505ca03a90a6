"""A collection's own row: its settings, its lock, and the model that indexed it."""

import re
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, bindparam, select, update
from sqlalchemy.dialects import postgresql, sqlite

from app.errors import ConflictError, InputError, NotFoundError
from app.scoring.bundle import DEFAULT_MODEL
from app.scoring.engine import Engine
from app.store.schema import collections
from app.stories.judge import Judge
from app.tasks import Method

NAME_PATTERN = "^[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}$"
# Raise it when a release indexes the same text differently with the same bundle.
INDEX_FORMAT = 1
_BY_NAME = select(collections).where(collections.c.name == bindparam("name"))
_LOCKED_BY_NAME = _BY_NAME.with_for_update()  # SQLite ignores it: a write there locks the whole file


@dataclass(frozen=True, kw_only=True)
class Collection:
    key: int = 0
    name: str
    model: str = DEFAULT_MODEL
    method: Method = "fast"
    threshold: float | None = None
    window_hours: float | None = 168
    retention_days: float | None = None
    model_version: str = ""
    index_format: int = INDEX_FORMAT
    reindexed_to: int | None = None

    def is_indexed_by(self, model: str, version: str) -> bool:
        """True also while that indexing is unfinished."""
        return (self.model, self.model_version, self.index_format) == (model, version, INDEX_FORMAT)

    def judge(self, engine: Engine) -> Judge:
        """Raises ConflictError unless this process has the very bundle that indexed the collection."""
        scorer, command = engine.scorers.get(self.model), f"samestory reindex {self.name}"
        if scorer is None:
            cause = f"the collection's model {self.model!r} is not loaded; load it with --models, or"
            command += " --model NAME"
        elif not self.is_indexed_by(self.model, scorer.bundle.version):
            cause = (
                f"the collection was indexed by version {self.model_version} of {self.model!r} in format "
                f"{self.index_format}, and this server has {scorer.bundle.version} in format {INDEX_FORMAT};"
            )
        elif self.reindexed_to is not None:
            cause = "the collection is being re-indexed; wait, or if that has stopped,"
        else:
            return Judge.of(scorer, self.method, self.threshold)
        raise ConflictError("model_mismatch", f"{cause} run `{command}`")


def check_name(name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name):
        raise InputError(
            "invalid_name",
            "a collection's name has 1 to 100 ASCII letters, digits, `_`, `.` and `-`, "
            "and starts with neither of the last two",
        )


def unknown_collection(name: str) -> NotFoundError:
    return NotFoundError("unknown_collection", f"there is no collection named {name!r}")


def find_collection(connection: Connection, name: str, lock: bool = False) -> Collection | None:
    """With `lock`, no other writer enters the collection until the transaction ends."""
    row = connection.execute(_LOCKED_BY_NAME if lock else _BY_NAME, {"name": name}).first()
    return Collection(**row._asdict()) if row else None


def lock_or_create(connection: Connection, fresh: Collection) -> Collection:
    """The collection of that name, locked. It is `fresh` unless another writer made it first."""
    insert = sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert
    while (found := find_collection(connection, fresh.name, lock=True)) is None:
        connection.execute(insert(collections).values(_columns(fresh)).on_conflict_do_nothing())
    return found


def save_collection(connection: Connection, collection: Collection) -> None:
    changes = update(collections).where(collections.c.key == collection.key)
    connection.execute(changes.values(_columns(collection)))


def _columns(collection: Collection) -> dict[str, object]:
    return {name: value for name, value in asdict(collection).items() if name != "key"}
