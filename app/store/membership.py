"""Finding articles and stories by id, and changing which belongs to which. Writers hold the lock."""

import uuid
from collections.abc import Collection as Keys

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, or_, select, update

from app.errors import NotFoundError
from app.records.article import MAX_ID_BYTES
from app.store.schema import AnyRow, articles, stories

_ARTICLE = (
    select(
        *(each for each in articles.c if each.name not in ("title", "text")), stories.c.id.label("story_id")
    )
    .join_from(articles, stories, articles.c.story == stories.c.key)
    .where(articles.c.collection == bindparam("collection"), articles.c.id == bindparam("id"))
)
_NEW_STORY = insert(stories).returning(stories.c.key)
_TOUCH = update(stories).where(stories.c.key == bindparam("story")).values(updated=bindparam("now"))


def find_article(connection: Connection, collection: int, article_id: str) -> AnyRow | None:
    """Every column but the title and text, and `story_id`."""
    if not _could_be_stored(article_id):
        return None
    return connection.execute(_ARTICLE, {"collection": collection, "id": article_id}).first()


def require_article(connection: Connection, collection: int, article_id: str) -> AnyRow:
    if article := find_article(connection, collection, article_id):
        return article
    raise NotFoundError("unknown_article", "the collection has no article with that id")


def require_story(connection: Connection, collection: int, story_id: str) -> int:
    """The story's key, or its survivor's if it was merged."""
    query = select(func.coalesce(stories.c.merged_into, stories.c.key)).where(
        stories.c.collection == collection, stories.c.id == story_id
    )
    if _could_be_stored(story_id) and (key := connection.scalar(query)):
        return int(key)
    raise NotFoundError("unknown_story", "the collection has no story with that id")


def start_story(connection: Connection, collection: int, now: float) -> tuple[int, str]:
    """Its key and id. The id is random, so it does not come back after a deletion or a restored backup."""
    story_id = uuid.uuid4().hex
    values = {"collection": collection, "id": story_id, "updated": now}
    return connection.execute(_NEW_STORY, values).scalar_one(), story_id


def touch_story(connection: Connection, story: int, now: float) -> None:
    connection.execute(_TOUCH, {"story": story, "now": now})


def move_article(connection: Connection, article: AnyRow, story: int | None, now: float) -> None:
    if story is None:
        others = exists().where(articles.c.story == article.story, articles.c.key != article.key)
        if article.manual and not connection.scalar(select(others)):
            return  # a repeated request must not hand out a second story
        story, _ = start_story(connection, article.collection, now)
    connection.execute(update(articles).where(articles.c.key == article.key).values(story=story, manual=True))
    _after_change(connection, {article.story, story}, now)


def merge_stories(connection: Connection, story: int, survivor: int, now: float) -> None:
    if story == survivor:
        return
    connection.execute(update(articles).where(articles.c.story == story).values(story=survivor, manual=True))
    # Older ids are pointed at the survivor too, so that resolving one never takes a second step.
    former = or_(stories.c.key == story, stories.c.merged_into == story)
    connection.execute(update(stories).where(former).values(merged_into=survivor))
    touch_story(connection, survivor, now)


def delete_articles(connection: Connection, keys: Keys[int], now: float) -> None:
    deletion = delete(articles).where(articles.c.key.in_(keys)).returning(articles.c.story)
    _after_change(connection, set(connection.scalars(deletion)), now)


def _after_change(connection: Connection, changed: Keys[int], now: float) -> None:
    is_changed = stories.c.key.in_(changed)
    connection.execute(delete(stories).where(is_changed, ~exists().where(articles.c.story == stories.c.key)))
    connection.execute(update(stories).where(is_changed).values(updated=now))


def _could_be_stored(value: str) -> bool:
    """The drivers raise on NUL and lone surrogates, where the right answer is "not found"."""
    try:
        return "\0" not in value and len(value.encode()) <= MAX_ID_BYTES
    except UnicodeEncodeError:
        return False
