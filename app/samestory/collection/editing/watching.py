"""Stores and removes watches."""

from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy import delete, func, insert, select, update

from samestory.collection.db.ledger import Ledger
from samestory.collection.db.schema import articles, watched, watches
from samestory.collection.db.words import MAX_QUERY_CHARS, Query
from samestory.collection.reading.alerts import find_watch
from samestory.errors import InputError

MOST_WATCHES = 1000
_Text = Annotated[str, Field(max_length=MAX_QUERY_CHARS, pattern=r"^[^\x00]*$")]


class WatchFilter(BaseModel):
    q: _Text | None = Field(default=None, description='Words, "a phrase", OR, -word and start*.')
    source: _Text | None = Field(default=None, description="In any case. `*part*` finds it in any name.")
    language: _Text | None = Field(default=None, description="ISO 639-1.")
    min_sources: int = Field(default=1, ge=1, le=1000, description="That the development must have.")


def save_watch(ledger: Ledger, name: str, wanted: WatchFilter, since: float) -> None:
    """With another filter it begins anew, but keeps its alerts and cursors."""
    connection, collection = ledger.connection, ledger.collection.key
    if wanted.q and Query.parse(wanted.q) == Query([], []):
        raise InputError("invalid_request", "q: has no word, so it would find nothing")
    values, stored = (
        wanted.model_dump(include=set(WatchFilter.model_fields)),
        find_watch(connection, collection, name),
    )
    if stored and values.items() <= stored._asdict().items():
        return
    last = connection.scalar(select(func.max(articles.c.key)).where(articles.c.collection == collection))
    values |= {"collection": collection, "name": name, "since": since, "last_article": last or 0}
    if stored:
        connection.execute(update(watches).where(watches.c.key == stored.key).values(values))
        connection.execute(delete(watched).where(watched.c.watch == stored.key))
    elif connection.scalar(select(func.count()).where(watches.c.collection == collection)) == MOST_WATCHES:
        raise InputError("too_many_watches", f"a collection can have {MOST_WATCHES:,} watches; delete one")
    else:
        connection.execute(insert(watches), values)
