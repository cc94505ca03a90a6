"""Stores the captions that the ledger has taken from the stories that changed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from sqlalchemy import Connection, bindparam, select, update

from samestory.collection.db.ledger import Ledger
from samestory.collection.db.schema import UNCAPTIONED, developments, stories
from samestory.collection.db.state import State
from samestory.collection.reading.captions import Captions
from samestory.collection.store import Store
from samestory.errors import SamestoryError

_STORIES_PER_STEP = 100
_SAVE_STORY = update(stories).where(stories.c.key == bindparam("owner"))
_SAVE_DEVELOPMENT = update(developments).where(developments.c.key == bindparam("owner"))


@contextmanager
def captioned(store: Store, name: str, fresh: State | None = None) -> Iterator[Ledger]:
    """`Store.changing`, with the new captions in the same commit."""
    with store.changing(name, fresh) as ledger:
        yield ledger
        ledger.close()
        with suppress(SamestoryError):  # a deletion must work even if no model can be loaded
            _store(store, ledger.connection, ledger.collection, ledger.uncaptioned)


def caption_some(store: Store, name: str) -> bool:
    """Of the largest stories that an upgrade, retention or a new model left without. False if none is."""
    with store.opened(name) as (connection, collection):
        waiting = select(stories.c.key).where(stories.c.collection == collection.key, UNCAPTIONED)
        waiting = waiting.order_by(stories.c.size.desc()).limit(_STORIES_PER_STEP)
        if connection.scalar(waiting) is None:
            return False
    with store.opened(name, lock=True) as (connection, collection):
        _store(store, connection, collection, connection.scalars(waiting).all())
    store.database.let_others_write()
    return True


def forget_captions(connection: Connection, collection: int) -> None:
    for table in (stories, developments):
        connection.execute(update(table).where(table.c.collection == collection).values(caption=None))


def _store(store: Store, connection: Connection, collection: State, keys: Collection[int]) -> None:
    captions = Captions(connection, partial(store.engine.lexicon, collection.model), keys)
    for statement, made in (
        (_SAVE_DEVELOPMENT, captions.of_developments(captions.outdated(), {})),
        (_SAVE_STORY, captions.of_stories()),
    ):
        if made:
            connection.execute(statement, [{"owner": key, "caption": x.dumps()} for key, x in made.items()])
