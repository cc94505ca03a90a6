"""Notes what one transaction touches, and at its end updates the cards, counts, change log and alerts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import (
    Column,
    Connection,
    Select,
    Table,
    bindparam,
    case,
    delete,
    distinct,
    exists,
    func,
    select,
    update,
)

from samestory.collection.db.alerting import Alerting
from samestory.collection.db.changes import Change, log_changes
from samestory.collection.db.lists import KEYS, in_parts
from samestory.collection.db.schema import (
    AnyRow,
    articles,
    collections,
    developments,
    entry_of,
    stories,
    watches,
)
from samestory.collection.db.state import State

_cover, _first, _survivor = articles.alias(), articles.alias(), stories.alias()
REPEATS = func.nullif(developments.c.representative, articles.c.id)
PRESENT_RELATION = case(
    (articles.c.copy_of.is_not(None), "copy"), (articles.c.relation == "new", "new"), else_="same_event"
)
_ARTICLES = (
    select(
        articles.c.key, articles.c.id, stories.c.id, PRESENT_RELATION, _cover.c.id, developments.c.id, REPEATS
    )
    .join_from(articles, stories, articles.c.story == stories.c.key)
    .join(developments, developments.c.key == articles.c.development)
    .outerjoin(_cover, _cover.c.key == articles.c.copy_of)
    .where(articles.c.key.in_(KEYS))
)
_CARD = ("size", "sources", "originals", "earliest", "latest", "grown")


def _cards(groups: Table, member: Column[int]) -> Select[*tuple[Any, ...]]:
    """Of stories or developments: as they were, and as their articles now make them."""
    counts = (
        select(
            member.label("owner"),
            func.count().label("size"),
            func.count(distinct(articles.c.source_key)).label("sources"),
            (func.count() - func.count(articles.c.copy_of)).label("originals"),
            func.min(articles.c.starts).label("earliest"),
            func.max(articles.c.starts).label("latest"),
            func.max(articles.c.joined).label("grown"),
            func.min(articles.c.key).label("first"),
        )
        .where(member.in_(KEYS))
        .group_by(member)
        .subquery()
    )
    return (
        select(
            *groups.c["key", "id"],
            groups.c.size.label("former_size"),
            groups.c.representative,
            _first.c.id.label("first"),
            *(func.coalesce(counts.c[name], 0).label(name) for name in _CARD),
        )
        .outerjoin_from(groups, counts, counts.c.owner == groups.c.key)
        .outerjoin(_first, _first.c.key == counts.c.first)
        .where(groups.c.key.in_(KEYS))
        .order_by(groups.c.key)
    )


_STORIES = (
    _cards(stories, articles.c.story)
    .add_columns(stories.c.revision, _survivor.c.id.label("survivor"))
    .outerjoin(_survivor, _survivor.c.key == stories.c.merged_into)
)
_has_left = exists().where(articles.c.development != developments.c.key)
_was_first = (articles.c.collection == developments.c.collection) & (
    articles.c.id == developments.c.representative
)
_DEVELOPMENTS = _cards(developments, articles.c.development).add_columns(
    *developments.c["starts", "arrived", "founder", "entry"],
    *(each.label(f"first_{each.name}") for each in _first.c["key", "story", "starts", "arrived"]),
    _has_left.where(articles.c.key == developments.c.founder).label("lost_founder"),
    _has_left.where(_was_first).label("lost_first"),
)
_THEIR_DEVELOPMENTS = select(articles.c.development).where(articles.c.key.in_(KEYS))
_SAVE_CARD = update(stories).where(stories.c.key == bindparam("story"))
_SAVE_DEVELOPMENT = update(developments).where(developments.c.key == bindparam("development"))
_SAVE_COUNTS = update(collections).where(collections.c.key == bindparam("collection"))
# Asked in passing, so that watches cost no statement to a collection without any.
_HAS_WATCHES = exists().where(watches.c.collection == bindparam("collection"))
_CLOSE = _SAVE_COUNTS.returning(_HAS_WATCHES)


def _counted(card: AnyRow) -> dict[str, object]:
    """Its caption goes, so that none is ever stale or keeps a deleted article's words."""
    return {name: getattr(card, name) for name in _CARD} | {"representative": card.first, "caption": None}


def _origin(card: AnyRow) -> dict[str, object]:
    """Growth, a deletion or a later date must not make old news new, in a briefing or in a feed."""
    is_same = card.former_size and not card.lost_founder
    origin = {
        "story": card.first_story,
        "founder": card.founder if is_same else card.first_key,
        "entry": entry_of(card) if is_same else None,
    }
    if is_same and not card.lost_first:
        return origin | {
            "starts": min(card.starts, card.first_starts),
            "arrived": min(card.arrived, card.first_arrived),
        }
    return origin | {"starts": card.first_starts, "arrived": card.first_arrived}


class Ledger:
    """Its transaction holds the collection's lock, so changes are numbered in the order of their commits."""

    def __init__(self, connection: Connection, collection: State, now: float) -> None:
        self.connection = connection
        self.collection = collection
        self.now = now
        self.uncaptioned: set[int] = set()  # the stories that `close` has counted again
        self._articles: dict[int, None] = {}
        self._stories: set[int] = set()
        self._revised: set[int] = set()
        self._developments: set[int] = set()
        self._deleted: list[AnyRow] = []
        self._written: set[int] = set()
        self._edited: set[int] = set()
        self._restored: set[int] = set()

    @property
    def next_change(self) -> int:
        return self.collection.last_change + 1

    def arrived(self, article_keys: Sequence[int], *story_keys: int) -> None:
        self._written.update(article_keys)
        self._articles |= dict.fromkeys(article_keys)
        self._stories.update(story_keys)

    def changed(self, article_keys: Sequence[int], *story_keys: int) -> None:
        self._written.update(article_keys)
        self._edited.update(article_keys)
        self.moved(article_keys, *story_keys)

    def moved(self, article_keys: Iterable[int], *story_keys: int) -> None:
        """Only their places or their marks as copies have changed."""
        self._articles |= dict.fromkeys(article_keys)
        self._stories.update(story_keys)
        self._revised.update(story_keys)

    def restored(self, development: int) -> None:
        """It does not alert, since its alerts may come with a later row."""
        self._restored.add(development)

    def left(self, development_keys: Iterable[int]) -> None:
        """Articles have left these. Those that they are in now need no telling."""
        self._developments.update(development_keys)

    def deleted(self, article: AnyRow) -> None:
        self._deleted.append(article)
        self.moved((), article.story)
        self.left([article.development])

    def outdate_drafts(self) -> None:
        """For a change that is not in the log, but that a draft made before it must not overrule."""
        self.collection = replace(self.collection, last_change=self.next_change)
        self.connection.execute(
            _SAVE_COUNTS, {"collection": self.collection.key, "last_change": self.collection.last_change}
        )

    def close(self) -> None:
        """A story begins before its articles' changes and ends after them."""
        if not self._stories:
            return
        for keys in in_parts(list(self._articles)):
            self._developments.update(self.connection.scalars(_THEIR_DEVELOPMENTS, {"keys": keys}))
        for keys in in_parts(sorted(self._developments)):
            self._recount_developments(keys)
        cards = [card for keys in in_parts(sorted(self._stories)) for card in self._recount(keys)]
        log = [Change("article", each.id, gone=True) for each in self._deleted]
        log += [
            Change("story", card.id, other=card.first)
            for card in cards
            if card.size and card.first != card.representative
        ]
        for keys in in_parts(list(self._articles)):
            rows = {key: row for key, *row in self.connection.execute(_ARTICLES, {"keys": keys})}
            log += [Change("article", rows[key][0], False, *rows[key][1:]) for key in keys if key in rows]
        log += [Change("story", card.id, gone=True, other=card.survivor) for card in cards if not card.size]
        before = self.collection
        log_changes(self.connection, before, log, self.now)
        counts = {
            "collection": before.key,
            "last_change": before.last_change + max(len(log), 1),
            "articles": before.articles + sum(card.size - card.former_size for card in cards),
            "stories": before.stories + sum(bool(card.size) - bool(card.former_size) for card in cards),
        }
        if self.connection.scalar(_CLOSE, counts):
            alerting = Alerting(self.connection, before, self.now)
            alerting.find(self._written, self._edited)
            alerting.hand_on(self._deleted)
            alerting.alert(self._developments - self._restored, self._written)
        self.uncaptioned.update(self._stories)
        self._stories.clear()  # closing it again does nothing

    def _recount_developments(self, keys: Sequence[int]) -> None:
        connection = self.connection
        cards = connection.execute(_DEVELOPMENTS, {"keys": keys}).all()
        if values := [_counted(x) | _origin(x) | {"development": x.key} for x in cards if x.size]:
            connection.execute(_SAVE_DEVELOPMENT, values)
        if ended := [card.key for card in cards if not card.size]:
            connection.execute(delete(developments).where(developments.c.key.in_(ended)))
        # With another first article, `repeats` has changed for every member.
        if led_anew := [x.key for x in cards if x.former_size and x.first != x.representative]:
            members = select(articles.c.key).where(articles.c.development.in_(led_anew))
            self._articles |= dict.fromkeys(sorted(connection.scalars(members)))

    def _recount(self, keys: Sequence[int]) -> Sequence[AnyRow]:
        cards = self.connection.execute(_STORIES, {"keys": keys}).all()
        values = [
            _counted(card)
            | {"story": card.key, "updated": self.now, "reviewed": not card.size}
            | {"revision": self.next_change if card.key in self._revised else card.revision}
            for card in cards
        ]
        self.connection.execute(_SAVE_CARD, values)
        if shrunk := [card.key for card in cards if card.size == 1 < card.former_size]:
            adrift = update(articles).where(articles.c.story.in_(shrunk), articles.c.standing == "adrift")
            self.connection.execute(adrift.values(standing=None))  # alone, it is the story
        if emptied := [card.key for card in cards if not card.size and card.survivor is None]:
            self.connection.execute(delete(stories).where(stories.c.key.in_(emptied)))
        return cards
