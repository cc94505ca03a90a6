"""Divides into developments the stories that were stored before there were any."""

from collections import defaultdict

from sqlalchemy import exists, select, update

from samestory.collection.db.lists import in_parts
from samestory.collection.db.schema import articles, corrected, developments
from samestory.collection.editing.captioning import caption_some
from samestory.collection.editing.membership import move_with_copies, start_developments
from samestory.collection.index.members import Members
from samestory.collection.store import Store
from samestory.stories.developments import develop
from samestory.stories.live.members import Member

_STORIES_PER_STEP = 20
_WAS_PLACED = exists().where(corrected.c.article == articles.c.key, corrected.c.to_development.is_not(None))


def divide_some(store: Store, name: str) -> bool:
    """Then it stores the captions that are missing. Returns False once nothing is left to do."""
    return _divide_some(store, name) or caption_some(store, name)


def _divide_some(store: Store, name: str) -> bool:
    """Latest first, scoring without the lock."""
    with store.opened(name) as (connection, collection):
        waiting = select(developments.c.key).where(
            developments.c.collection == collection.key, developments.c.undivided
        )
        keys = connection.scalars(waiting.order_by(developments.c.key.desc()).limit(_STORIES_PER_STEP)).all()
        if not keys:
            return False
        judge = collection.judge(store.engine)
        members, parts = Members(connection, collection, judge.scorer), list[list[Member]]()
        for key in keys:
            own = select(articles.c.key).where(
                articles.c.development == key, articles.c.copy_of.is_(None), ~_WAS_PLACED
            )
            originals, found = members.read(sorted(connection.scalars(own))), defaultdict(list)
            for member, number in zip(originals, develop(judge, [x.reading for x in originals]), strict=True):
                found[number].append(member)
            parts += list(found.values())[1:]  # the first keeps the id
    with store.changing(name) as ledger:
        # Another process may have been quicker, and an editor may have moved some.
        done = update(developments).where(developments.c.key.in_(keys), developments.c.undivided)
        ours = set(ledger.connection.scalars(done.values(undivided=False).returning(developments.c.key)))
        for part in (each for each in parts if each[0].development in ours):
            there = select(*articles.c["key", "story"]).where(articles.c.development == part[0].development)
            keyed = (there.where(articles.c.key.in_([x.key for x in some])) for some in in_parts(part))
            if stories := {key: story for query in keyed for key, story in ledger.connection.execute(query)}:
                moved = [each for each in part if each.key in stories]
                move_with_copies(ledger, moved, stories[moved[0].key], *start_developments(ledger, [""]))
    store.database.let_others_write()
    return True
