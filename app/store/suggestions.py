"""The queue of suggested merges and splits. A story is reviewed when the queue is read after it changed."""

import hashlib
import json
import time
from collections.abc import Sequence
from itertools import chain
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    delete,
    exists,
    false,
    func,
    literal,
    or_,
    select,
    tuple_,
    update,
)

from app.errors import NotFoundError
from app.records.article import Article
from app.store import healing
from app.store.arrivals import Arrival
from app.store.collection import Collection, insert_new
from app.store.guards import Guards
from app.store.lists import in_parts
from app.store.matching import Match, Matcher
from app.store.membership import could_be_stored, story_id_of
from app.store.paging import View, checked_cursor
from app.store.readings import published_of
from app.store.schema import AnyRow, articles, stories, suggestions
from app.store.store import Store
from app.stories.judge import Judge
from app.text.content import Content

_REVIEW_SECONDS = 20
_STORIES_PER_STEP = 20
_MEMBERS_LOOKED_UP = 3
_CURSOR_PATTERN = r"[01]\.[0-9]{6}_[0-9a-f]{16}"
_into = stories.alias()
_Suggestion = dict[str, Any]


def suggestion_page(store: Store, name: str, limit: int, cursor: str) -> View:
    """Likeliest first. A first page reviews changed stories for a while, the largest first."""
    after = checked_cursor(cursor, _CURSOR_PATTERN).split("_") if cursor else None
    deadline = time.monotonic() + _REVIEW_SECONDS
    while not after and time.monotonic() < deadline and _review_some(store, name):
        pass
    with store.opened(name) as (connection, collection):
        query = (
            select(suggestions, stories.c.id.label("story_id"), _into.c.id.label("into_id"))
            .join(stories, stories.c.key == suggestions.c.story)
            .outerjoin(_into, _into.c.key == suggestions.c.into)
            .where(suggestions.c.collection == collection.key, suggestions.c.dismissed == false())
            .where(stories.c.reviewed, stories.c.size > 0)
            .where(or_(suggestions.c.into.is_(None), _into.c.reviewed & (_into.c.size > 0)))
        )
        order = suggestions.c["probability", "id"]
        if after:
            query = query.where(tuple_(*order) < tuple_(literal(float(after[0])), literal(after[1])))
        rows = connection.execute(query.order_by(*(each.desc() for each in order)).limit(limit + 1)).all()
        last = rows[limit - 1] if len(rows) > limit else None
        return {
            "items": list(map(_view, rows[:limit])),
            "next_cursor": last and f"{last.probability:.6f}_{last.id}",
            "unreviewed": connection.scalar(select(func.count()).where(_unreviewed(collection))),
        }


def dismiss(store: Store, name: str, suggestion_id: str) -> None:
    with store.changing(name) as ledger:
        connection, collection = ledger.connection, ledger.collection.key
        is_it = (suggestions.c.collection == collection) & (suggestions.c.id == suggestion_id)
        row = could_be_stored(suggestion_id) and connection.execute(select(suggestions).where(is_it)).first()
        if not row:
            raise NotFoundError("unknown_suggestion", "the collection has no suggestion with that id")
        ledger.outdate_drafts()
        if row.into:
            connection.execute(update(suggestions).where(is_it).values(dismissed=True))
            return
        # The articles remember a split's dismissal, since an edit of one may bring the question back.
        connection.execute(delete(suggestions).where(is_it))
        for ids in in_parts(json.loads(row.articles)):
            members = update(articles).where(articles.c.collection == collection, articles.c.id.in_(ids))
            connection.execute(members.values(standing="kept"))


def id_for(*parts: str) -> str:
    """The same for the same suggestion, however often it is made."""
    return hashlib.sha256(json.dumps(sorted(parts)).encode()).hexdigest()[:16]


def _review_some(store: Store, name: str) -> bool:
    """Scores without the lock, and keeps what it found for the stories that have not changed meanwhile."""
    with store.opened(name) as (connection, collection):
        waiting = select(stories).where(_unreviewed(collection)).order_by(stories.c.size.desc())
        rows = connection.execute(waiting.limit(_STORIES_PER_STEP)).all()
        if not rows:
            return False
        judge = collection.judge(store.engine)
        found = [_review(connection, collection, judge, row) for row in rows]
    with store.opened(name, lock=True) as (connection, _):
        for row, made in zip(rows, found, strict=True):
            unchanged = update(stories).where(
                *(stories.c[x] == getattr(row, x) for x in ("key", "updated", "size"))
            )
            if connection.execute(unchanged.values(reviewed=True)).rowcount:
                connection.execute(delete(suggestions).where(_are_open_for(row.key)))
                for each in made:
                    keys = (each["story"], each["into"] or each["story"])
                    if all(connection.scalar(select(exists().where(stories.c.key == key))) for key in keys):
                        connection.execute(insert_new(connection, suggestions), each)
    return True


def _review(connection: Connection, collection: Collection, judge: Judge, story: AnyRow) -> list[_Suggestion]:
    blank = {
        "collection": collection.key,
        "story": story.key,
        "into": None,
        "articles": None,
        "dismissed": False,
    }
    made = []
    for members, probability in healing.splits_of(connection, judge, story.key):
        ids = [row.id for row in members]
        made.append(
            blank | {"id": id_for(story.id, *ids), "articles": json.dumps(ids), "probability": probability}
        )
    earlier = connection.execute(select(*suggestions.c["story", "into"]).where(_are_open_for(story.key)))
    partners = {key for pair in earlier for key in pair} - {story.key, None}
    links = _links(
        connection, collection, judge, healing.sample_of(connection, story.key, _MEMBERS_LOOKED_UP)
    )
    partners.update(healing.partners_among(links, story.key, judge))
    guards = Guards(connection, {story.key, *partners})
    for partner in sorted(each for each in partners if not guards.keep_apart(story.key, each)):
        if (together := healing.merge_probability(connection, judge, story.key, partner)) >= judge.threshold:
            lesser, into = sorted((story.key, partner), key=guards.precedence)
            name = id_for(story.id, story_id_of(connection, partner))
            made.append(blank | {"id": name, "story": lesser, "into": into, "probability": together})
    return made


def _links(
    connection: Connection, collection: Collection, judge: Judge, rows: Sequence[AnyRow]
) -> list[Match]:
    arrivals = [
        (row.id, Arrival(judge.scorer, article, Content(row.title, row.text)), row.arrived)
        for row in rows
        for article in [Article(url=row.url, published=published_of(row), source=row.source)]
    ]
    matcher = Matcher(connection, collection, judge, arrivals, candidates=32)
    return sorted(chain(*matcher.links(matcher.probes)), key=lambda link: -link.probability)


def _unreviewed(collection: Collection) -> ColumnElement[bool]:
    return (stories.c.collection == collection.key) & (stories.c.reviewed == false())


def _are_open_for(story: int) -> ColumnElement[bool]:
    return ((suggestions.c.story == story) | (suggestions.c.into == story)) & ~suggestions.c.dismissed


def _view(row: AnyRow) -> View:
    subject = {"into": row.into_id} if row.into else {"articles": json.loads(row.articles)}
    kind = "merge" if row.into else "split"
    return {"id": row.id, "kind": kind, "story": row.story_id, **subject, "probability": row.probability}
