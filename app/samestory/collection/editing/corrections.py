"""Editors' moves and merges: making, listing and undoing them."""

import json
import re
import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, func, insert, select, update

from samestory.collection.db import finding
from samestory.collection.db.ledger import Ledger
from samestory.collection.db.lists import in_parts
from samestory.collection.db.paging import Page, checked_cursor, iso
from samestory.collection.db.schema import AnyRow, articles, corrected, corrections, developments, stories
from samestory.collection.db.state import State
from samestory.collection.editing import membership
from samestory.collection.editing.developing import Developing
from samestory.collection.index.members import Members
from samestory.collection.results import Correction, CorrectionKind, Undone
from samestory.errors import ConflictError, InputError, NotFoundError, UnavailableError
from samestory.scoring.engine import Engine

CORRECTION_ID = re.compile("[0-9a-f]{20}")
_LATEST = (
    select(func.max(corrections.c.id))
    .join_from(corrected, corrections)
    .where(corrections.c.undone_at.is_(None))
)


@dataclass(frozen=True)
class Editor:
    by: str | None = None
    note: str | None = None
    seen: Mapping[str, int] | None = None  # the revisions of the stories that the editor was looking at


@dataclass(frozen=True)
class Destination:
    """Neither a story nor a development is a new story. With only a story, the model chooses developments."""

    story: str | None = None
    development: str | None = None
    starts_development: bool = False


def move(
    ledger: Ledger, engine: Engine, article_ids: Sequence[str], to: Destination, editor: Editor
) -> str | None:
    """The correction's id. A repeat changes nothing, and gives the id that it gave before."""
    connection, collection = ledger.connection, ledger.collection.key
    _require_as_seen(ledger, editor)
    moved = [finding.require_article(connection, collection, each) for each in dict.fromkeys(article_ids)]
    story = None if to.story is None else finding.require_story(connection, collection, to.story)
    development = None
    if to.development is not None:
        development, its_story = finding.require_development(connection, collection, to.development)
        if story not in (None, its_story):
            raise InputError("invalid_request", "development: is not in that story")
        story = its_story
    if _are_there(connection, moved, story, development, to.starts_development):
        latest: str | None = connection.scalar(_LATEST.where(corrected.c.article == moved[0].key))
        return latest
    kind: CorrectionKind = "move" if story else "split"
    story = story or membership.start_story(ledger)[0]
    correction = _record(ledger, kind, moved, story, editor)
    if development or to.starts_development:
        development = development or membership.start_developments(ledger, [""])[0]
        membership.move_articles(ledger, moved, story, development, manual=True, standing=None)
    elif kind == "split" or not _develop(ledger, engine, moved, story):
        membership.carry(ledger, moved, story, manual=True, standing=None)
    _record_developments(ledger, correction, moved)
    return correction


def merge(ledger: Ledger, story_id: str, survivor_id: str, editor: Editor) -> str | None:
    """As for a move."""
    connection, collection = ledger.connection, ledger.collection.key
    _require_as_seen(ledger, editor)
    story, survivor = (
        finding.require_story(connection, collection, each) for each in (story_id, survivor_id)
    )
    if story == survivor:
        earlier = _LATEST.join(articles).where(articles.c.story == story, corrected.c.from_story == story_id)
        latest: str | None = connection.scalar(earlier.where(corrections.c.kind == "merge"))
        return latest
    members = connection.execute(finding.PLACES.where(articles.c.story == story)).all()
    correction = _record(ledger, "merge", members, survivor, editor)
    membership.merge_stories(ledger, story, survivor, manual=True)
    return correction


def undo(ledger: Ledger, correction_id: str, by: str | None) -> None:
    """Puts every article back in the story that it left, or changes nothing. A repeat is no error."""
    connection, collection = ledger.connection, ledger.collection.key
    own = select(corrections).where(corrections.c.collection == collection)
    if not CORRECTION_ID.fullmatch(correction_id) or not (
        correction := connection.execute(own.where(corrections.c.id == correction_id)).first()
    ):
        raise NotFoundError("unknown_correction", "the collection has no correction with that id")
    if correction.undone_at is not None:
        return
    touched = select(corrected.c.article).where(corrected.c.correction == correction.key)
    if (latest := connection.scalar(_LATEST.where(corrected.c.article.in_(touched)))) != correction_id:
        raise ConflictError(
            "correction_superseded",
            f"the later correction {latest} moved some of its articles; undo that first",
        )
    groups: dict[tuple[str, str | None, bool, str | None], list[AnyRow]] = defaultdict(list)
    before = corrected.c["from_story", "from_development", "was_manual", "was_standing"]
    rows = (
        finding.PLACES.join(corrected, corrected.c.article == articles.c.key)
        .add_columns(*before)
        .where(corrected.c.correction == correction.key)
    )
    for row in connection.execute(rows.order_by(articles.c.key)).all():
        groups[row.from_story, row.from_development, row.was_manual, row.was_standing].append(row)
    for (story_id, development_id, manual, standing), moved in groups.items():
        if correction.kind == "merge":
            merged = update(stories).where(stories.c.collection == collection, stories.c.id == story_id)
            connection.execute(merged.values(merged_into=None))
        story, present_id = finding.find_stories(connection, collection, {story_id}).get(
            story_id
        ) or membership.start_story(ledger, story_id)
        if present_id != story_id:  # raising undoes the groups before this one
            raise ConflictError(
                "correction_superseded",
                "a story that its articles left has since been merged into another; undo that merge first",
            )
        membership.restore_former_ids(ledger, story, json.loads(correction.former_ids).get(story_id, ()))
        _put_back(ledger, moved, story, development_id, manual=manual, standing=standing)
    homes = select(func.count(articles.c.story.distinct())).group_by(articles.c.development)
    theirs = select(articles.c.development).where(articles.c.key.in_(touched)).correlate(None)
    if max(connection.scalars(homes.where(articles.c.development.in_(theirs))), default=1) > 1:
        raise ConflictError(
            "correction_superseded", "a development that its articles left has since moved; undo that first"
        )
    undone = update(corrections).where(corrections.c.key == correction.key)
    connection.execute(undone.values(undone_at=ledger.now, undone_by=by))


def correction_page(connection: Connection, collection: State, limit: int, cursor: str) -> Page[Correction]:
    """Newest first."""
    query = select(corrections).where(corrections.c.collection == collection.key)
    if cursor:
        query = query.where(corrections.c.id < checked_cursor(cursor, CORRECTION_ID.pattern))
    rows = connection.execute(query.order_by(corrections.c.id.desc()).limit(limit + 1)).all()
    members = select(corrected, articles.c.id).join(articles).order_by(articles.c.key)
    moved: dict[int, list[AnyRow]] = defaultdict(list)
    for row in connection.execute(members.where(corrected.c.correction.in_([x.key for x in rows[:limit]]))):
        moved[row.correction].append(row)
    items = [correction_view(row, moved[row.key]) for row in rows[:limit]]
    return Page(items, rows[limit - 1].id if len(rows) > limit else None)


def correction_view(row: AnyRow, moved: Sequence[AnyRow]) -> Correction:
    undone = None if row.undone_at is None else Undone(iso(row.undone_at), row.undone_by)
    sides = (
        list(dict.fromkeys(filter(None, each)))
        for each in zip(*((x.from_development, x.to_development) for x in moved), strict=True)
    )
    ids, left = [each.id for each in moved], list(dict.fromkeys(each.from_story for each in moved))
    return Correction(
        row.id, row.kind, iso(row.at), row.by, row.note, undone, ids, left, moved[0].to_story, *sides
    )


def _are_there(
    connection: Connection,
    moved: Sequence[AnyRow],
    story: int | None,
    development: int | None,
    are_alone: bool,
) -> bool:
    """By an earlier correction."""
    first = moved[0]
    if not all(x.manual and x.story == (story or first.story) and x.standing != "adrift" for x in moved):
        return False
    if (development or are_alone) and any(x.development != (development or first.development) for x in moved):
        return False
    table, key = (developments, first.development) if story else (stories, first.story)
    return bool(story and not are_alone) or connection.scalar(
        select(table.c.size).where(table.c.key == key)
    ) == len(moved)


def _develop(ledger: Ledger, engine: Engine, moved: Sequence[AnyRow], story: int) -> bool:
    """Moves them into the developments that they repeat. False without a model, since a move must work."""
    try:
        judge = ledger.collection.judge(engine)
    except (ConflictError, UnavailableError):
        return False
    members = Members(ledger.connection, ledger.collection, judge.scorer)
    developing, keys = (
        Developing(ledger.connection, members, judge, copies_follow=False),
        {each.key for each in moved},
    )
    strangers = members.read(sorted(each.key for each in moved if each.story != story))
    developing.choose([story], [each for each in strangers if each.copy_of not in keys], away=keys)
    chosen, groups = developing.start(ledger), defaultdict(list)
    for each in members.read(keys):
        groups[chosen.get(each.key) or chosen.get(each.copy_of or 0, each.development)].append(each)
    for development, own in groups.items():
        membership.move_articles(ledger, own, story, development, manual=True, standing=None)
    return True


def _record_developments(ledger: Ledger, correction_id: str, moved: Sequence[AnyRow]) -> None:
    key = select(corrections.c.key).where(
        corrections.c.collection == ledger.collection.key, corrections.c.id == correction_id
    )
    present = select(developments.c.id).join(articles, articles.c.development == developments.c.key)
    statement = (
        update(corrected)
        .where(corrected.c.correction == key.scalar_subquery(), corrected.c.article == bindparam("moved"))
        .values(to_development=present.where(articles.c.key == bindparam("moved")).scalar_subquery())
    )
    ledger.connection.execute(
        statement, [{"moved": x.key, "from_development": x.development_id} for x in moved]
    )


def _put_back(
    ledger: Ledger, moved: Sequence[AnyRow], story: int, development_id: str | None, **columns: object
) -> None:
    if development_id is None:
        membership.carry(ledger, moved, story, is_return=True, **columns)
        return
    found = finding.find_development(ledger.connection, ledger.collection.key, development_id)
    development = found.key if found else membership.start_developments(ledger, [development_id])[0]
    membership.move_articles(ledger, moved, story, development, **columns)


def _require_as_seen(ledger: Ledger, editor: Editor) -> None:
    living = select(*stories.c["id", "revision"]).where(
        stories.c.collection == ledger.collection.key, stories.c.merged_into.is_(None)
    )
    for seen in in_parts(list((editor.seen or {}).items())):
        ids = [story_id for story_id, _ in seen if finding.could_be_stored(story_id)]
        if set(seen) != set(map(tuple, ledger.connection.execute(living.where(stories.c.id.in_(ids))))):
            raise ConflictError(
                "story_changed", "a story in `seen` has changed or ended since; read it again, then decide"
            )


def _record(ledger: Ledger, kind: CorrectionKind, moved: Sequence[AnyRow], story: int, editor: Editor) -> str:
    connection, collection = ledger.connection, ledger.collection.key
    latest = connection.scalar(
        select(func.max(corrections.c.id)).where(corrections.c.collection == collection)
    )
    # The order is in the id, so that it survives an export. The rest keeps a deleted id from coming back.
    correction_id = f"{int((latest or '0')[:10], 16) + 1:010x}{secrets.token_hex(5)}"
    left = {article.story: article.story_id for article in moved}
    former = {each: ids for key, each in left.items() if (ids := finding.former_ids(connection, key))}
    values = {"collection": collection, "id": correction_id, "kind": kind, "at": ledger.now}
    values |= {"by": editor.by, "note": editor.note}
    key = connection.scalar(
        insert(corrections).returning(corrections.c.key), values | {"former_ids": json.dumps(former)}
    )
    common = {"correction": key, "to_story": finding.story_id_of(connection, story)}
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
