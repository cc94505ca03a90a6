"""The queue of suggested merges and splits. A story is reviewed when the queue is read after it changed."""

import hashlib
import json
import time
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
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

from samestory.collection.db.finding import could_be_stored, story_id_of
from samestory.collection.db.lists import in_parts
from samestory.collection.db.paging import checked_cursor
from samestory.collection.db.schema import AnyRow, articles, stories, suggestions
from samestory.collection.db.state import State, insert_new
from samestory.collection.editing.captioning import captioned
from samestory.collection.editing.review import Review
from samestory.collection.editing.settled import settled_about
from samestory.collection.results import SuggestedMerge, SuggestedSplit, Suggestions
from samestory.collection.store import Store
from samestory.errors import NotFoundError
from samestory.scoring.judge import Judge

_REVIEW_SECONDS = 3
_STORIES_PER_STEP, _MEMBERS_PER_STEP = 50, 400
_CURSOR_PATTERN = r"[01]\.[0-9]{6}_[0-9a-f]{16}"
_into = stories.alias()
_Suggestion = dict[str, Any]


def suggestion_page(store: Store, name: str, limit: int, cursor: str) -> Suggestions:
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
        return Suggestions(
            list(map(_view, rows[:limit])),
            f"{last.probability:.6f}_{last.id}" if last else None,
            connection.execute(select(func.count()).where(_unreviewed(collection))).scalar_one(),
        )


def dismiss(store: Store, name: str, suggestion_id: str) -> None:
    with captioned(store, name) as ledger:
        connection, collection = ledger.connection, ledger.collection.key
        is_it = (suggestions.c.collection == collection) & (suggestions.c.id == suggestion_id)
        row = could_be_stored(suggestion_id) and connection.execute(select(suggestions).where(is_it)).first()
        if not row:
            raise NotFoundError("unknown_suggestion", "the collection has no suggestion with that id")
        # As a change of the story, so that neither a review nor a write that is under way overrules it.
        ledger.moved((), row.story)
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
        rows = rows[: 1 + bisect(list(accumulate(row.size for row in rows)), _MEMBERS_PER_STEP)]
        found = _review(connection, collection, collection.judge(store.engine), rows)
    with store.opened(name, lock=True) as (connection, _):
        for row in rows:
            unchanged = update(stories).where(
                *(stories.c[x] == getattr(row, x) for x in ("key", "revision", "size", "updated"))
            )
            if connection.execute(unchanged.values(reviewed=True)).rowcount:
                connection.execute(delete(suggestions).where(_are_open_for([row.key])))
                for each in found[row.key]:
                    keys = (each["story"], each["into"] or each["story"])
                    if all(connection.scalar(select(exists().where(stories.c.key == key))) for key in keys):
                        connection.execute(insert_new(connection, suggestions), each)
    return True


def _review(
    connection: Connection, collection: State, judge: Judge, rows: Sequence[AnyRow]
) -> dict[int, list[_Suggestion]]:
    """A merge is listed under both its stories, since each story's list replaces its last."""
    review, keys = Review(connection, collection, judge), [row.key for row in rows]
    blank = {"collection": collection.key, "into": None, "articles": None, "dismissed": False}
    splits = review.splits(keys)
    found = {
        row.key: [
            blank
            | {
                "id": id_for(row.id, *ids),
                "story": row.key,
                "articles": json.dumps(ids),
                "probability": chance,
            }
            for members, chance in splits.get(row.key, ())
            for ids in [[each.id for each in members]]
        ]
        for row in rows
    }
    linked = [(story, partner) for story, partners in review.partners(keys).items() for partner in partners]
    earlier = select(*suggestions.c["story", "into"]).where(
        _are_open_for(keys), suggestions.c.into.is_not(None)
    )
    pairs = sorted({(min(pair), max(pair)) for pair in (*linked, *connection.execute(earlier))})
    chances = zip(pairs, review.merge_probabilities(pairs), strict=True)
    merges = {pair: chance for pair, chance in chances if chance >= judge.threshold}
    settled = settled_about(connection, {key for pair in merges for key in pair})
    for pair, chance in merges.items():
        lesser, into = sorted(pair, key=settled.precedence)
        if pair not in settled.apart and pair[::-1] not in settled.apart:
            name = id_for(*(story_id_of(connection, key) for key in pair))
            for key in found.keys() & pair:
                found[key].append(blank | {"id": name, "story": lesser, "into": into, "probability": chance})
    return found


def _unreviewed(collection: State) -> ColumnElement[bool]:
    return (stories.c.collection == collection.key) & (stories.c.reviewed == false())


def _are_open_for(keys: Sequence[int]) -> ColumnElement[bool]:
    return (suggestions.c.story.in_(keys) | suggestions.c.into.in_(keys)) & ~suggestions.c.dismissed


def _view(row: AnyRow) -> SuggestedMerge | SuggestedSplit:
    if row.into:
        return SuggestedMerge(row.id, "merge", row.story_id, row.into_id, row.probability)
    return SuggestedSplit(row.id, "split", row.story_id, json.loads(row.articles), row.probability)
