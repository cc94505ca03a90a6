"""A collection as rows, one an article, from which `import --keep-stories` builds it again."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, Field, FiniteFloat
from sqlalchemy import Connection, func, select

from samestory.collection.db.database import Database
from samestory.collection.db.paging import Paging
from samestory.collection.db.schema import (
    AnyRow,
    alerts,
    articles,
    corrected,
    corrections,
    stories,
    suggestions,
    watches,
)
from samestory.collection.db.state import NAME_PATTERN, SETTINGS, RetentionStart, Span, State, opened
from samestory.collection.editing.corrections import CORRECTION_ID, correction_view
from samestory.collection.editing.takedowns import Takedowns
from samestory.collection.editing.watching import WatchFilter
from samestory.collection.reading import views
from samestory.collection.results import CorrectionKind
from samestory.scoring.bundles.manifest import Share
from samestory.scoring.judge import Relation
from samestory.stories.live.members import Standing
from samestory.tasks import Method

COLUMNS = (
    "id", "title", "text", "published", "url", "source", "language", "metadata", "story", "manual",
    "relation", "copy_of", "match", "probability", "arrived", "updated", "development", "repeats",
    "corrections", "stored",
)  # fmt: skip
Storable = Annotated[str, Field(max_length=2048, pattern=r"^[^\x00]*$")]
Hex = Annotated[str, Field(pattern="^([0-9a-f]{2})*$")]
Key = Annotated[int, Field(ge=0, lt=1 << 63)] | None
_Moment = Annotated[float, Field(ge=0, le=1e11)]
_AlertId = Annotated[str, Field(pattern="^[0-9a-f]{32}$")] | None
Row = dict[str, Any]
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
    development_threshold: Share | None = None


class ExportedTakedown(BaseModel):
    id: Storable
    at: FiniteFloat | None = None
    address: Key = None
    words: Key = None
    body: Key = None


class ExportedWatch(WatchFilter):
    name: str = Field(pattern=NAME_PATTERN)
    since: _Moment


class ExportedAlert(BaseModel):
    watch: str = Field(pattern=NAME_PATTERN)
    id: _AlertId = None
    at: _Moment
    follows: _AlertId = None


class ExportedUndo(BaseModel):
    at: AwareDatetime
    by: Storable | None = None


class ExportedCorrection(BaseModel):
    id: str = Field(pattern=f"^{CORRECTION_ID.pattern}$")
    kind: CorrectionKind
    at: AwareDatetime
    by: Storable | None = None
    note: Storable | None = None
    undone: ExportedUndo | None = None
    from_story: Storable = Field(alias="from")
    to_story: Storable = Field(alias="to")
    from_development: Storable | None = None
    to_development: Storable | None = None
    was_manual: bool = False
    was_standing: Standing = None
    former_ids: list[Storable] = []


class Stored(BaseModel):
    """The column `stored`: what the collection knows beyond an article's fields."""

    first_relation: Relation | None = None
    lost_match: tuple[Storable, Share] | None = None  # one that has left the story
    standing: Standing = None
    vouched: bool = False  # it was in its story when an editor last worked on that
    sent: Hex | None = None
    templates: Hex | None = None
    claim: Key = None
    undivided: bool = False
    undone: list[ExportedCorrection] = []
    covers: list[Storable] = []  # its copies that come before it
    alerts: list[ExportedAlert] = []
    # On a story's first row:
    former_ids: list[Storable] = []
    dismissed: list[Storable] = []  # the earlier stories that it is not to be merged with
    # On the very first row:
    settings: ExportedSettings | None = None
    suppressed: list[ExportedTakedown | Storable] = []  # an earlier release wrote only the ids
    watches: list[ExportedWatch] = []


@dataclass(frozen=True)
class Export:
    articles: int
    stories: int
    rows: Iterator[Row]


@contextmanager
def exported(database: Database, name: str) -> Iterator[Export]:
    """As of one moment. It needs no model."""
    with opened(database, name) as (connection, collection):
        yield Export(collection.articles, collection.stories, _rows(connection, collection))


def _rows(connection: Connection, collection: State) -> Iterator[Row]:
    """In order of arrival, a few hundred at a time."""
    dismissed, paging, has_more = _dismissed(connection, collection), Paging(_ROWS_AT_ONCE), True
    whole = _of_the_collection(connection, collection)
    while has_more:
        keys, has_more = views.article_keys(connection, articles.c.collection == collection.key, paging)
        rows = views.article_rows(connection, keys)
        history, stored = _corrections(connection, keys), _stored(connection, rows, dismissed)
        for row in rows:
            undone = [each for each in history[row.key] if "undone" in each]
            standing = [each for each in history[row.key] if "undone" not in each]
            extra = _cell(**stored[row.key], **whole, undone=undone)
            yield vars(views.article_view(row)) | {"corrections": standing or None, "stored": extra}
            paging, whole = Paging(_ROWS_AT_ONCE, row.key), {}
    if whole.get("suppressed") or whole.get("watches"):  # no article has carried them
        yield dict.fromkeys(COLUMNS) | {"stored": _cell(**whole)}


def _cell(**values: Any) -> str:
    return Stored(**values).model_dump_json(exclude_defaults=True, by_alias=True)


def _of_the_collection(connection: Connection, collection: State) -> dict[str, Any]:
    takedowns = [row._asdict() for row in Takedowns(connection, collection.key).every()]
    settings = {name: getattr(collection, name) for name in (*SETTINGS, "threshold_anchor")}
    watching = select(watches).where(watches.c.collection == collection.key).order_by(watches.c.key)
    own = [row._asdict() for row in connection.execute(watching)]
    return {"settings": settings, "suppressed": takedowns, "watches": own}


def _stored(connection: Connection, rows: Sequence[AnyRow], dismissed: dict[int, set[str]]) -> dict[int, Row]:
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
    told = defaultdict(list)
    theirs = select(*alerts.c["article", "id", "at", "follows"], watches.c.name.label("watch")).join(watches)
    for alert in connection.execute(theirs.where(alerts.c.article.in_(keys)).order_by(alerts.c.key)):
        told[alert.article].append(alert._asdict())
    return {
        row.key: {
            "first_relation": None if row.relation == row.present_relation else row.relation,
            "lost_match": (row.match, row.probability) if row.match and not row.has_match else None,
            "standing": row.standing,
            "vouched": row.joined <= vouched.get(row.story, -1),
            "sent": row.sent and row.sent.hex(),
            "templates": row.templates.hex() if row.templates else None,
            "claim": row.claim,
            "undivided": row.undivided,
            "covers": covers[row.key],
            "alerts": told[row.key],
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


def _corrections(connection: Connection, keys: Sequence[int]) -> dict[int, list[Row]]:
    """Each article's, oldest first."""
    query = select(corrections, corrected).join(corrected).where(corrected.c.article.in_(keys))
    history = defaultdict(list)
    for row in connection.execute(query.order_by(corrections.c.id)):
        view = asdict(correction_view(row, [row]))
        history[row.article].append(
            {name: view[name] for name in ("id", "kind", "at", "by", "note", "to")}
            | ({"undone": view["undone"]} if view["undone"] else {})
            | {"from": row.from_story, "was_manual": row.was_manual, "was_standing": row.was_standing}
            | {"from_development": row.from_development, "to_development": row.to_development}
            | {"former_ids": json.loads(row.former_ids).get(row.from_story, [])}
        )
    return history


def _dismissed(connection: Connection, collection: State) -> dict[int, set[str]]:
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
