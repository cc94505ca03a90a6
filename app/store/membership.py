"""Finding articles and stories by id, and changing which belongs to which."""

import uuid
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, or_, select, update

from app.errors import NotFoundError
from app.records.article import MAX_ID_BYTES
from app.store.collection import insert_new
from app.store.ledger import Ledger, in_parts
from app.store.marks import Marks
from app.store.schema import AnyRow, articles, corrected, corrections, stories, suppressed
from app.store.words import forget_words

_WHOLE_ARTICLE = (
    select(articles, stories.c.id.label("story_id"))
    .join_from(articles, stories, articles.c.story == stories.c.key)
    .where(articles.c.collection == bindparam("collection"), articles.c.id == bindparam("id"))
)
_ARTICLE = _WHOLE_ARTICLE.with_only_columns(
    *articles.c["key", "id", "story", "manual", "standing"], stories.c.id.label("story_id")
)
_STORY = select(func.coalesce(stories.c.merged_into, stories.c.key)).where(
    stories.c.collection == bindparam("collection"), stories.c.id == bindparam("id")
)
_NEW_STORY = insert(stories).returning(stories.c.key)
_SUPPRESSED = select(suppressed).where(
    suppressed.c.collection == bindparam("collection"), suppressed.c.id == bindparam("id")
)


def find_article(
    connection: Connection, collection: int, article_id: str, whole: bool = False
) -> AnyRow | None:
    """With `story_id`. Unless `whole`, only the columns that say where it belongs."""
    if not could_be_stored(article_id):
        return None
    query = _WHOLE_ARTICLE if whole else _ARTICLE
    return connection.execute(query, {"collection": collection, "id": article_id}).first()


def require_article(connection: Connection, collection: int, article_id: str) -> AnyRow:
    if article := find_article(connection, collection, article_id):
        return article
    raise NotFoundError("unknown_article", "the collection has no article with that id")


def find_story(connection: Connection, collection: int, story_id: str) -> int | None:
    """The story's key, or its survivor's if it was merged."""
    if not could_be_stored(story_id):
        return None
    key: int | None = connection.scalar(_STORY, {"collection": collection, "id": story_id})
    return key


def require_story(connection: Connection, collection: int, story_id: str) -> int:
    if key := find_story(connection, collection, story_id):
        return key
    raise NotFoundError("unknown_story", "the collection has no story with that id")


def story_id_of(connection: Connection, story: int) -> str:
    return str(connection.scalar(select(stories.c.id).where(stories.c.key == story)))


def article_id_of(connection: Connection, article: int | None) -> str | None:
    return connection.scalar(select(articles.c.id).where(articles.c.key == article)) if article else None


def former_ids(connection: Connection, story: int) -> list[str]:
    """Of the stories that were merged into it."""
    query = select(stories.c.id).where(stories.c.merged_into == story)
    return sorted(connection.scalars(query))


def start_story(ledger: Ledger, story_id: str | None = None) -> tuple[int, str]:
    """Its key and id. A new id is random, so it does not come back after a deletion or a restored backup."""
    story_id = story_id or uuid.uuid4().hex
    values = {"collection": ledger.collection.key, "id": story_id, "updated": ledger.now}
    return ledger.connection.execute(_NEW_STORY, values).scalar_one(), story_id


def restore_former_ids(ledger: Ledger, story: int, ids: Sequence[str]) -> None:
    """Makes these ids resolve to the story, except any that names a story with articles."""
    connection, collection = ledger.connection, ledger.collection.key
    for story_id in ids:
        values = {"collection": collection, "id": story_id, "updated": ledger.now, "reviewed": True}
        connection.execute(insert_new(connection, stories), values | {"merged_into": story})
        former = update(stories).where(stories.c.collection == collection, stories.c.id == story_id)
        connection.execute(former.where(stories.c.merged_into.is_not(None)).values(merged_into=story))


def move_articles(ledger: Ledger, moved: Sequence[AnyRow], story: int, **columns: object) -> None:
    keys = [article.key for article in moved]
    for part in in_parts(keys):
        chosen = update(articles).where(articles.c.key.in_(part))
        ledger.connection.execute(chosen.where(articles.c.story != story).values(joined=ledger.next_change))
        ledger.connection.execute(chosen.values(story=story, **columns))
    ledger.changed(keys, story, *(article.story for article in moved))
    Marks(ledger).after_change(keys, story)


def merge_stories(ledger: Ledger, story: int, survivor: int, **columns: object) -> None:
    """Copies move with their covers, so every mark stands."""
    members = update(articles).where(articles.c.story == story).returning(articles.c.key)
    keys = ledger.connection.scalars(members.values(story=survivor, joined=ledger.next_change, **columns))
    ledger.changed(sorted(keys), story, survivor)
    # Older ids are pointed at the survivor too, so that resolving one never takes a second step.
    former = or_(stories.c.key == story, stories.c.merged_into == story)
    ledger.connection.execute(update(stories).where(former).values(merged_into=survivor))


def delete_articles(ledger: Ledger, keys: Sequence[int]) -> None:
    connection, marks = ledger.connection, Marks(ledger)
    theirs = set(connection.scalars(select(corrected.c.correction).where(corrected.c.article.in_(keys))))
    forget_words(connection, keys)
    deletion = delete(articles).where(articles.c.key.in_(keys)).returning(*articles.c["key", "id", "story"])
    for _, article_id, story in sorted(connection.execute(deletion).all()):
        ledger.deleted(article_id, story)
    for part in in_parts(list(theirs)):
        is_empty = ~exists().where(corrected.c.correction == corrections.c.key)
        connection.execute(delete(corrections).where(corrections.c.key.in_(part), is_empty))
    marks.reconsider(marks.copies_of(keys))


def is_suppressed(connection: Connection, collection: int, article_id: str) -> bool:
    return connection.execute(_SUPPRESSED, {"collection": collection, "id": article_id}).first() is not None


def could_be_stored(value: str) -> bool:
    """The drivers raise on NUL and lone surrogates, where the right answer is "not found"."""
    try:
        return "\0" not in value and len(value.encode()) <= MAX_ID_BYTES
    except UnicodeEncodeError:
        return False
