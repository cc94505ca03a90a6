"""Finds articles, stories and developments by id."""

from sqlalchemy import Connection, bindparam, func, select

from samestory.collection.db.schema import AnyRow, articles, developments, stories
from samestory.errors import NotFoundError
from samestory.records.article import MAX_ID_BYTES

PLACES = (
    select(*articles.c["key", "id", "story", "development", "manual", "standing"])
    .add_columns(stories.c.id.label("story_id"), developments.c.id.label("development_id"))
    .join_from(articles, stories, articles.c.story == stories.c.key)
    .join(developments, developments.c.key == articles.c.development)
)
_ARTICLE = PLACES.where(articles.c.collection == bindparam("collection"), articles.c.id == bindparam("id"))
_survivor = stories.alias()
_STORIES = (
    select(stories.c.id, _survivor.c.key, _survivor.c.id)
    .join_from(stories, _survivor, _survivor.c.key == func.coalesce(stories.c.merged_into, stories.c.key))
    .where(
        stories.c.collection == bindparam("collection"), stories.c.id.in_(bindparam("ids", expanding=True))
    )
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


def find_development(connection: Connection, collection: int, development_id: str) -> AnyRow | None:
    """Its `key` and its `story`, which is none while this transaction has left it empty."""
    story = select(articles.c.story).where(articles.c.development == developments.c.key).limit(1)
    query = select(developments.c.key, story.scalar_subquery().label("story"))
    is_it = (developments.c.collection == collection) & (developments.c.id == development_id)
    return connection.execute(query.where(is_it)).first() if could_be_stored(development_id) else None


def require_development(connection: Connection, collection: int, development_id: str) -> AnyRow:
    if development := find_development(connection, collection, development_id):
        return development
    raise NotFoundError("unknown_development", "the collection has no development with that id")


def story_id_of(connection: Connection, story: int) -> str:
    return str(connection.scalar(select(stories.c.id).where(stories.c.key == story)))


def former_ids(connection: Connection, story: int) -> list[str]:
    """Of the stories that were merged into it."""
    query = select(stories.c.id).where(stories.c.merged_into == story)
    return sorted(connection.scalars(query))


def could_be_stored(value: str) -> bool:
    """The drivers raise on NUL and lone surrogates, where the right answer is "not found"."""
    try:
        return "\0" not in value and len(value.encode()) <= MAX_ID_BYTES
    except UnicodeEncodeError:
        return False
