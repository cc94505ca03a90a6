"""Finding articles and stories by id, and changing which belongs to which."""

import uuid
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, or_, select, update

from app.errors import NotFoundError
from app.records.article import MAX_ID_BYTES
from app.store.collection import insert_new
from app.store.ledger import Ledger
from app.store.lists import in_parts
from app.store.marks import Marks
from app.store.schema import AnyRow, articles, corrected, corrections, stories, suppressed
from app.store.stored import Member
from app.store.words import forget_words

PLACES = select(
    *articles.c["key", "id", "story", "manual", "standing"], stories.c.id.label("story_id")
).join_from(articles, stories, articles.c.story == stories.c.key)
_ARTICLE = PLACES.where(articles.c.collection == bindparam("collection"), articles.c.id == bindparam("id"))
_survivor = stories.alias()
_STORIES = (
    select(stories.c.id, _survivor.c.key, _survivor.c.id)
    .join_from(stories, _survivor, _survivor.c.key == func.coalesce(stories.c.merged_into, stories.c.key))
    .where(
        stories.c.collection == bindparam("collection"), stories.c.id.in_(bindparam("ids", expanding=True))
    )
)
_NEW_STORIES = insert(stories).returning(*stories.c["id", "key"])
_SUPPRESSED = select(suppressed.c.id).where(
    suppressed.c.collection == bindparam("collection"), suppressed.c.id.in_(bindparam("ids", expanding=True))
)


def find_article(connection: Connection, collection: int, article_id: str) -> AnyRow | None:
    """Only the columns that say where it belongs."""
    if not could_be_stored(article_id):
        return None
    return connection.execute(_ARTICLE, {"collection": collection, "id": article_id}).first()


def require_article(connection: Connection, collection: int, article_id: str) -> AnyRow:
    if article := find_article(connection, collection, article_id):
        return article
    raise NotFoundError("unknown_article", "the collection has no article with that id")


def find_story(connection: Connection, collection: int, story_id: str) -> int | None:
    """The story's key, or its survivor's if it was merged."""
    found = find_stories(connection, collection, {story_id}) if could_be_stored(story_id) else {}
    return found[story_id][0] if found else None


def find_stories(connection: Connection, collection: int, ids: set[str]) -> dict[str, tuple[int, str]]:
    """The key and the id of the story that each of these names now."""
    rows = connection.execute(_STORIES, {"collection": collection, "ids": list(ids)}) if ids else ()
    return {asked: (key, story_id) for asked, key, story_id in rows}


def require_story(connection: Connection, collection: int, story_id: str) -> int:
    if key := find_story(connection, collection, story_id):
        return key
    raise NotFoundError("unknown_story", "the collection has no story with that id")


def story_id_of(connection: Connection, story: int) -> str:
    return str(connection.scalar(select(stories.c.id).where(stories.c.key == story)))


def former_ids(connection: Connection, story: int) -> list[str]:
    """Of the stories that were merged into it."""
    query = select(stories.c.id).where(stories.c.merged_into == story)
    return sorted(connection.scalars(query))


def start_story(ledger: Ledger, story_id: str = "") -> tuple[int, str]:
    return start_stories(ledger, [story_id])[0]


def start_stories(ledger: Ledger, ids: Sequence[str]) -> list[tuple[int, str]]:
    """Their keys and ids. An empty id becomes a random one, which no deletion or backup brings back."""
    ids = [each or uuid.uuid4().hex for each in ids]
    rows = [{"collection": ledger.collection.key, "id": each, "updated": ledger.now} for each in ids]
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


def move_articles(ledger: Ledger, moved: Sequence[AnyRow | Member], story: int, **columns: object) -> None:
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


def suppressed_among(connection: Connection, collection: int, ids: set[str]) -> set[str]:
    return set(connection.scalars(_SUPPRESSED, {"collection": collection, "ids": list(ids)}) if ids else ())


def could_be_stored(value: str) -> bool:
    """The drivers raise on NUL and lone surrogates, where the right answer is "not found"."""
    try:
        return "\0" not in value and len(value.encode()) <= MAX_ID_BYTES
    except UnicodeEncodeError:
        return False
