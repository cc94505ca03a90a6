"""Changes which article belongs to which story and development."""

import uuid
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from sqlalchemy import bindparam, delete, exists, insert, or_, select, update

from samestory.collection.db.erasing import forget_words
from samestory.collection.db.finding import PLACES
from samestory.collection.db.ledger import Ledger
from samestory.collection.db.lists import KEYS, in_parts
from samestory.collection.db.schema import AnyRow, articles, corrected, corrections, developments, stories
from samestory.collection.db.state import insert_new
from samestory.collection.editing.copies import copies_of, mark_after_change, mark_again
from samestory.stories.live.members import Member

_NEW_DEVELOPMENTS = insert(developments).returning(*developments.c["id", "key"])
_MOVE = update(articles).where(articles.c.key.in_(KEYS))
_JOIN = _MOVE.where(articles.c.story != bindparam("to_story"))
_FREE_COPIES = PLACES.where(
    articles.c.copy_of.in_(KEYS),
    (articles.c.story == bindparam("to_story")) | (~articles.c.manual & articles.c.standing.is_(None)),
)
_NEW_STORIES = insert(stories).returning(*stories.c["id", "key"])


def start_story(ledger: Ledger, story_id: str = "") -> tuple[int, str]:
    return start_stories(ledger, [story_id])[0]


def start_stories(ledger: Ledger, ids: Sequence[str]) -> list[tuple[int, str]]:
    """Their keys and ids. An empty id becomes a random one, which no deletion or backup brings back."""
    ids = [each or uuid.uuid4().hex for each in ids]
    common = {"collection": ledger.collection.key, "updated": ledger.now, "revision": ledger.next_change}
    rows = [common | {"id": each} for each in ids]
    keys: dict[str, int] = dict(ledger.connection.execute(_NEW_STORIES, rows).all()) if ids else {}
    return [(keys[each], each) for each in ids]


def restore_former_ids(ledger: Ledger, story: int, ids: Sequence[str]) -> None:
    """Makes these ids resolve to the story, except any that names a story with articles."""
    connection, collection = ledger.connection, ledger.collection.key
    for story_id in ids:
        values = {"collection": collection, "id": story_id, "updated": ledger.now, "reviewed": True}
        connection.execute(insert_new(connection, stories), values | {"merged_into": story})
        former = update(stories).where(stories.c.collection == collection, stories.c.id == story_id)
        connection.execute(former.where(stories.c.merged_into.is_not(None)).values(merged_into=story))


def start_developments(ledger: Ledger, ids: Sequence[str], undivided: bool = False) -> list[int]:
    """As for stories."""
    ids = [each or uuid.uuid4().hex for each in ids]
    rows = [{"collection": ledger.collection.key, "id": each, "undivided": undivided} for each in ids]
    keys: dict[str, int] = dict(ledger.connection.execute(_NEW_DEVELOPMENTS, rows).all()) if ids else {}
    ledger.left(keys.values())  # so that one that stays empty ends
    return [keys[each] for each in ids]


def move_articles(
    ledger: Ledger, moved: Sequence[AnyRow | Member], story: int, development: int, **columns: object
) -> None:
    keys = [article.key for article in moved]
    for part in in_parts(keys):
        ledger.connection.execute(_JOIN, {"keys": part, "to_story": story, "joined": ledger.next_change})
        ledger.connection.execute(
            _MOVE, {"keys": part, "story": story, "development": development, **columns}
        )
    ledger.moved(keys, story, *(article.story for article in moved))
    ledger.left(article.development for article in moved)
    mark_after_change(ledger, keys, development)


def move_with_copies(ledger: Ledger, moved: Sequence[Member], story: int, development: int) -> None:
    """But for a copy that somebody put in another story."""
    asked = ({"keys": [each.key for each in part], "to_story": story} for part in in_parts(moved))
    copies = [row for values in asked for row in ledger.connection.execute(_FREE_COPIES, values)]
    move_articles(ledger, [*moved, *copies], story, development)


def carry(
    ledger: Ledger, moved: Sequence[AnyRow], story: int, is_return: bool = False, **columns: object
) -> None:
    """With their developments. Of one that is parted, the id stays, or returns with them."""
    keys = {each.key for each in moved}
    for development, own in groupby(sorted(moved, key=attrgetter("development")), attrgetter("development")):
        members = ledger.connection.execute(PLACES.where(articles.c.development == development)).all()
        staying = [each for each in members if each.key not in keys]
        if staying and staying[0].story != story:
            [other] = start_developments(ledger, [""])
            if is_return:
                move_articles(ledger, staying, staying[0].story, other)
            else:
                development = other
        move_articles(ledger, list(own), story, development, **columns)


def merge_stories(ledger: Ledger, story: int, survivor: int, **columns: object) -> None:
    """Copies move with their covers, so every mark stands."""
    members = update(articles).where(articles.c.story == story).returning(articles.c.key)
    keys = ledger.connection.scalars(members.values(story=survivor, joined=ledger.next_change, **columns))
    ledger.moved(sorted(keys), story, survivor)
    # Older ids are pointed at the survivor too, so that resolving one never takes a second step.
    former = or_(stories.c.key == story, stories.c.merged_into == story)
    ledger.connection.execute(update(stories).where(former).values(merged_into=survivor))


def delete_articles(ledger: Ledger, keys: list[int], erase_in: float = 0) -> None:
    connection = ledger.connection
    theirs = set(connection.scalars(select(corrected.c.correction).where(corrected.c.article.in_(keys))))
    forget_words(connection, keys, ledger.now + erase_in)
    deletion = (
        delete(articles)
        .where(articles.c.key.in_(keys))
        .returning(*articles.c["key", "id", "story", "development", "digest"])
    )
    for article in sorted(connection.execute(deletion).all()):
        ledger.deleted(article)
    for part in in_parts(list(theirs)):
        is_empty = ~exists().where(corrected.c.correction == corrections.c.key)
        connection.execute(delete(corrections).where(corrections.c.key.in_(part), is_empty))
    mark_again(ledger, copies_of(connection, keys))
