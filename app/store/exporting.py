"""A collection as rows, one an article, from which `import --keep-stories` builds it again."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field
from sqlalchemy import Connection, func, select

from app.scoring.manifest import Share
from app.store import views
from app.store.collection import SETTINGS, Collection, RetentionStart, Span
from app.store.corrections import CORRECTION_ID, CorrectionKind, correction_view
from app.store.paging import Paging, View
from app.store.schema import AnyRow, articles, corrected, corrections, stories, suggestions, suppressed
from app.stories.judge import Relation
from app.tasks import Method

COLUMNS = (
    "id", "title", "text", "published", "url", "source", "language", "metadata", "story", "manual",
    "relation", "copy_of", "match", "probability", "arrived", "updated", "corrections", "stored",
)  # fmt: skip
Storable = Annotated[str, Field(max_length=2048, pattern=r"^[^\x00]*$")]
Standing = Literal["adrift", "kept", "given"] | None
Hex = Annotated[str, Field(pattern="^([0-9a-f]{2})*$")]
_ROWS_AT_ONCE = 500


class ExportedSettings(BaseModel):
    model: Storable
    method: Method
    threshold: Share | None
    threshold_anchor: Share | None
    window_hours: Span | None
    retention_days: Span | None
    retention_from: RetentionStart
    auto_merge: bool
    changes_days: Span


class Stored(BaseModel):
    """The column `stored`: what the collection knows beyond an article's fields."""

    first_relation: Relation | None = None
    lost_match: tuple[Storable, Share] | None = None  # one that has left the story
    standing: Standing = None
    vouched: bool = False  # it was in its story when an editor last worked on that
    sent: Hex | None = None
    templates: Hex | None = None
    covers: list[Storable] = []  # its copies that come before it
    # On a story's first row:
    former_ids: list[Storable] = []
    dismissed: list[Storable] = []  # the earlier stories that it is not to be merged with
    # On the very first row:
    settings: ExportedSettings | None = None
    suppressed: list[Storable] = []


class ExportedCorrection(BaseModel):
    id: str = Field(pattern=f"^{CORRECTION_ID.pattern}$")
    kind: CorrectionKind
    at: AwareDatetime
    by: Storable | None = None
    note: Storable | None = None
    from_story: Storable = Field(alias="from")
    to_story: Storable = Field(alias="to")
    was_manual: bool = False
    was_standing: Standing = None
    former_ids: list[Storable] = []


def exported_rows(connection: Connection, collection: Collection) -> Iterator[View]:
    """In order of arrival, a few hundred at a time."""
    dismissed, paging, has_more = _dismissed(connection, collection), Paging(_ROWS_AT_ONCE), True
    whole = _of_the_collection(connection, collection)
    while has_more:
        keys, has_more = views.article_keys(connection, articles.c.collection == collection.key, paging)
        rows = views.article_rows(connection, keys)
        history, stored = _corrections(connection, keys), _stored(connection, rows, dismissed)
        for row in rows:
            extra = Stored(**stored[row.key], **whole).model_dump_json(exclude_defaults=True)
            yield views.article_view(row) | {"corrections": history.get(row.key), "stored": extra}
            paging, whole = Paging(_ROWS_AT_ONCE, row.key), {}


def _of_the_collection(connection: Connection, collection: Collection) -> dict[str, Any]:
    ids = connection.scalars(select(suppressed.c.id).where(suppressed.c.collection == collection.key))
    settings = {name: getattr(collection, name) for name in (*SETTINGS, "threshold_anchor")}
    return {"settings": settings, "suppressed": sorted(ids)}


def _stored(
    connection: Connection, rows: Sequence[AnyRow], dismissed: dict[int, set[str]]
) -> dict[int, View]:
    keys, their_stories = [row.key for row in rows], {row.story for row in rows}
    cards = select(*stories.c["key", "representative"]).where(stories.c.key.in_(their_stories))
    firsts: dict[int, str] = dict(connection.execute(cards).all())
    edited = select(articles.c.story, func.max(articles.c.joined)).group_by(articles.c.story)
    edited = edited.where(articles.c.story.in_(their_stories), articles.c.manual)
    vouched = dict(connection.execute(edited).all())
    covers = _grouped(
        connection,
        select(*articles.c["copy_of", "id"]).where(
            articles.c.copy_of.in_(keys), articles.c.copy_of > articles.c.key
        ),
    )
    former = _grouped(
        connection, select(*stories.c["merged_into", "id"]).where(stories.c.merged_into.in_(their_stories))
    )
    return {
        row.key: {
            "first_relation": None if row.relation == row.present_relation else row.relation,
            "lost_match": (row.match, row.probability) if row.match and not row.has_match else None,
            "standing": row.standing,
            "vouched": row.joined <= vouched.get(row.story, -1),
            "sent": row.sent and row.sent.hex(),
            "templates": row.templates.hex() if row.templates else None,
            "covers": covers[row.key],
            "former_ids": former[row.story] if firsts[row.story] == row.id else [],
            "dismissed": sorted(dismissed[row.key]),
        }
        for row in rows
    }


def _grouped(connection: Connection, pairs: Any) -> dict[int, list[str]]:
    groups = defaultdict(list)
    for key, value in sorted(connection.execute(pairs).all()):
        groups[key].append(value)
    return groups


def _corrections(connection: Connection, keys: Sequence[int]) -> dict[int, list[View]]:
    """Each article's, oldest first."""
    query = select(corrections, corrected).join(corrected).where(corrected.c.article.in_(keys))
    history = defaultdict(list)
    for row in connection.execute(query.order_by(corrections.c.id)):
        history[row.article].append(
            correction_view(row)
            | {"from": row.from_story, "to": row.to_story, "was_manual": row.was_manual}
            | {
                "was_standing": row.was_standing,
                "former_ids": json.loads(row.former_ids).get(row.from_story, []),
            }
        )
    return history


def _dismissed(connection: Connection, collection: Collection) -> dict[int, set[str]]:
    """The earlier story of each dismissed merge, by the first article of the later one."""

    def first_article(story: int) -> tuple[int, str]:
        survivor = select(func.coalesce(stories.c.merged_into, story)).where(stories.c.key == story)
        members = select(articles.c.key, stories.c.id).join(stories).order_by(articles.c.key).limit(1)
        key, story_id = connection.execute(
            members.where(articles.c.story == connection.scalar(survivor))
        ).one()
        return key, story_id

    own = select(*suggestions.c["story", "into"]).where(suggestions.c.collection == collection.key)
    found = defaultdict(set)
    for pair in connection.execute(own.where(suggestions.c.dismissed)).all():
        earlier, later = sorted(map(first_article, pair))
        if earlier != later:
            found[later[0]].add(earlier[1])
    return found
