"""Editors' moves and merges: making, listing and undoing them."""

import json
import re
import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, delete, func, insert, select, update

from app.errors import ConflictError, NotFoundError
from app.store import membership
from app.store.collection import Collection
from app.store.ledger import Ledger
from app.store.paging import Page, View, checked_cursor, iso
from app.store.schema import AnyRow, articles, corrected, corrections, stories

CorrectionKind = Literal["move", "merge"]
CORRECTION_ID = re.compile("[0-9a-f]{20}")
_LATEST = select(func.max(corrections.c.id)).join_from(corrected, corrections)


@dataclass(frozen=True)
class Editor:
    by: str | None = None
    note: str | None = None


def move(ledger: Ledger, article_ids: Sequence[str], story_id: str | None, editor: Editor) -> str | None:
    """The correction's id. A repeat changes nothing, and gives the id that it gave before."""
    connection, collection = ledger.connection, ledger.collection.key
    moved = [membership.require_article(connection, collection, each) for each in dict.fromkeys(article_ids)]
    story = None if story_id is None else membership.require_story(connection, collection, story_id)
    present = moved[0].story
    if all(article.manual and article.story == present for article in moved):
        size = connection.scalar(select(stories.c.size).where(stories.c.key == present))
        is_settled = not any(article.standing == "adrift" for article in moved)
        if is_settled and (story == present or (story is None and size == len(moved))):
            latest: str | None = connection.scalar(_LATEST.where(corrected.c.article == moved[0].key))
            return latest
    story = story or membership.start_story(ledger)[0]
    correction = _record(ledger, "move", moved, story, editor)
    membership.move_articles(ledger, moved, story, manual=True, standing=None)
    return correction


def merge(ledger: Ledger, story_id: str, survivor_id: str, editor: Editor) -> str | None:
    """As for a move."""
    connection, collection = ledger.connection, ledger.collection.key
    story, survivor = (
        membership.require_story(connection, collection, each) for each in (story_id, survivor_id)
    )
    if story == survivor:
        earlier = _LATEST.join(articles).where(articles.c.story == story, corrected.c.from_story == story_id)
        latest: str | None = connection.scalar(earlier.where(corrections.c.kind == "merge"))
        return latest
    members = connection.execute(membership.PLACES.where(articles.c.story == story)).all()
    correction = _record(ledger, "merge", members, survivor, editor)
    membership.merge_stories(ledger, story, survivor, manual=True)
    return correction


def undo(ledger: Ledger, correction_id: str) -> None:
    connection, collection = ledger.connection, ledger.collection.key
    own = select(corrections).where(corrections.c.collection == collection)
    if not CORRECTION_ID.fullmatch(correction_id) or not (
        correction := connection.execute(own.where(corrections.c.id == correction_id)).first()
    ):
        raise NotFoundError("unknown_correction", "the collection has no correction with that id")
    touched = select(corrected.c.article).where(corrected.c.correction == correction.key)
    if (latest := connection.scalar(_LATEST.where(corrected.c.article.in_(touched)))) != correction_id:
        raise ConflictError(
            "correction_superseded",
            f"the later correction {latest} moved some of its articles; undo that first",
        )
    groups: dict[tuple[str, bool, str | None], list[AnyRow]] = defaultdict(list)
    before = corrected.c["from_story", "was_manual", "was_standing"]
    rows = (
        membership.PLACES.join(corrected).add_columns(*before).where(corrected.c.correction == correction.key)
    )
    for row in connection.execute(rows.order_by(articles.c.key)).all():
        groups[row.from_story, row.was_manual, row.was_standing].append(row)
    for (story_id, manual, standing), moved in groups.items():
        if correction.kind == "merge":
            merged = update(stories).where(stories.c.collection == collection, stories.c.id == story_id)
            connection.execute(merged.values(merged_into=None))
        story = membership.find_story(connection, collection, story_id)
        story = story or membership.start_story(ledger, story_id)[0]
        membership.restore_former_ids(ledger, story, json.loads(correction.former_ids).get(story_id, ()))
        membership.move_articles(ledger, moved, story, manual=manual, standing=standing)
    connection.execute(delete(corrections).where(corrections.c.key == correction.key))


def correction_page(connection: Connection, collection: Collection, limit: int, cursor: str) -> Page:
    """Newest first."""
    query = select(corrections).where(corrections.c.collection == collection.key)
    if cursor:
        query = query.where(corrections.c.id < checked_cursor(cursor, CORRECTION_ID.pattern))
    rows = connection.execute(query.order_by(corrections.c.id.desc()).limit(limit + 1)).all()
    items: dict[int, View] = {
        row.key: correction_view(row) | {"articles": [], "from": [], "to": None} for row in rows[:limit]
    }
    members = select(corrected, articles.c.id).join(articles).where(corrected.c.correction.in_(items))
    for row in connection.execute(members.order_by(articles.c.key)):
        item = items[row.correction]
        item["articles"].append(row.id)
        item["to"] = row.to_story
        if row.from_story not in item["from"]:
            item["from"].append(row.from_story)
    return Page(list(items.values()), rows[limit - 1].id if len(rows) > limit else None)


def correction_view(row: AnyRow) -> View:
    return {"id": row.id, "kind": row.kind, "at": iso(row.at), "by": row.by, "note": row.note}


def _record(ledger: Ledger, kind: CorrectionKind, moved: Sequence[AnyRow], story: int, editor: Editor) -> str:
    connection, collection = ledger.connection, ledger.collection.key
    latest = connection.scalar(
        select(func.max(corrections.c.id)).where(corrections.c.collection == collection)
    )
    # The order is in the id, so that it survives an export. The rest keeps an undone id from coming back.
    correction_id = f"{int((latest or '0')[:10], 16) + 1:010x}{secrets.token_hex(5)}"
    left = {article.story: article.story_id for article in moved}
    former = {each: ids for key, each in left.items() if (ids := membership.former_ids(connection, key))}
    values = {"collection": collection, "id": correction_id, "kind": kind, "at": ledger.now, **vars(editor)}
    key = connection.scalar(
        insert(corrections).returning(corrections.c.key), values | {"former_ids": json.dumps(former)}
    )
    common = {"correction": key, "to_story": membership.story_id_of(connection, story)}
    rows = [
        common
        | {
            "article": each.key,
            "from_story": each.story_id,
            "was_manual": each.manual,
            "was_standing": each.standing,
        }
        for each in moved
    ]
    connection.execute(insert(corrected), rows)
    return correction_id
