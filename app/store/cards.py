"""A story as callers see it: its counts, and the title and keywords that its articles give it."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, func, select

from app.scoring.lexicon import Lexicon
from app.store.lists import in_parts
from app.store.paging import View, iso
from app.store.schema import AnyRow, articles
from app.stories.summary import summarise
from app.text.content import Content

_MEMBERS_READ = 24
_TITLE_CHARS, _LEAD_CHARS = 1000, 300


def story_views(connection: Connection, rows: Sequence[AnyRow], lexicon: Lexicon) -> list[View]:
    """Of rows of the stories' table."""
    keys = [row.key for row in rows]
    openings, languages = _openings(connection, keys), _languages(connection, keys)
    return [
        {
            "id": row.id,
            "size": row.size,
            "representative": row.representative,
            "updated": iso(row.updated),
            **vars(summarise(openings[row.key], lexicon)),
            "first_published": iso(row.earliest),
            "last_published": iso(row.latest),
            "sources": row.sources,
            "originals": row.originals,
            "languages": languages[row.key],
        }
        for row in rows
    ]


def _openings(connection: Connection, stories: Sequence[int]) -> dict[int, list[Content]]:
    """Of each story's originals; of many, those whose digests come first, which is an even sample."""
    order = (articles.c.standing.is_not_distinct_from("adrift"), articles.c.digest)
    place = func.row_number().over(partition_by=articles.c.story, order_by=order).label("place")
    ranked = (
        select(articles.c.key, place)
        .where(articles.c.story.in_(stories), articles.c.copy_of.is_(None))
        .subquery()
    )
    query = select(
        articles.c.story,
        func.substr(articles.c.title, 1, _TITLE_CHARS),
        func.substr(articles.c.text, 1, _LEAD_CHARS),
    ).order_by(articles.c.key)
    # In two steps, or PostgreSQL would expect too many keys and read the whole table.
    keys = sorted(connection.scalars(select(ranked.c.key).where(ranked.c.place <= _MEMBERS_READ)))
    openings = defaultdict(list)
    for part in in_parts(keys):
        for story, title, lead in connection.execute(query.where(articles.c.key.in_(part))):
            openings[story].append(Content(title, lead))
    return openings


def _languages(connection: Connection, stories: Sequence[int]) -> dict[int, list[str]]:
    """The commonest first."""
    columns = articles.c["story", "language"]
    query = select(*columns).where(articles.c.story.in_(stories), articles.c.language.is_not(None))
    languages = defaultdict(list)
    for story, language in connection.execute(
        query.group_by(*columns).order_by(func.count().desc(), *columns)
    ):
        languages[story].append(language)
    return languages
