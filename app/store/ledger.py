"""Notes what one transaction touches, and at its end brings the cards, counts and change log up to date."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import BindParameter, Connection, bindparam, case, delete, distinct, func, select, update

from app.store.changes import Change, log_changes
from app.store.collection import Collection
from app.store.lists import in_parts
from app.store.schema import AnyRow, articles, collections, stories

_KEYS: BindParameter[Sequence[int]] = bindparam("keys", expanding=True)
_cover, _first, _survivor = articles.alias(), articles.alias(), stories.alias()
PRESENT_RELATION = case(
    (articles.c.copy_of.is_not(None), "copy"), (articles.c.relation == "new", "new"), else_="same_event"
)
_ARTICLES = (
    select(articles.c.key, articles.c.id, stories.c.id, PRESENT_RELATION, _cover.c.id)
    .join_from(articles, stories, articles.c.story == stories.c.key)
    .outerjoin(_cover, _cover.c.key == articles.c.copy_of)
    .where(articles.c.key.in_(_KEYS))
)
_counts = (
    select(
        articles.c.story,
        func.count().label("size"),
        func.count(distinct(articles.c.source_key)).label("sources"),
        (func.count() - func.count(articles.c.copy_of)).label("originals"),
        func.min(articles.c.starts).label("earliest"),
        func.max(articles.c.starts).label("latest"),
        func.max(articles.c.joined).label("grown"),
        func.min(articles.c.key).label("first"),
    )
    .where(articles.c.story.in_(_KEYS))
    .group_by(articles.c.story)
    .subquery()
)
_CARD = ("size", "sources", "originals", "earliest", "latest", "grown")
_STORIES = (
    select(
        *stories.c["key", "id"],
        stories.c.size.label("former_size"),
        stories.c.representative.label("former_representative"),
        _survivor.c.id.label("survivor"),
        _first.c.id.label("representative"),
        *(func.coalesce(_counts.c[name], 0).label(name) for name in _CARD),
    )
    .select_from(stories)
    .outerjoin(_counts, _counts.c.story == stories.c.key)
    .outerjoin(_first, _first.c.key == _counts.c.first)
    .outerjoin(_survivor, _survivor.c.key == stories.c.merged_into)
    .where(stories.c.key.in_(_KEYS))
    .order_by(stories.c.key)
)
_SAVE_CARD = update(stories).where(stories.c.key == bindparam("story"))
_SAVE_COUNTS = update(collections).where(collections.c.key == bindparam("collection"))


class Ledger:
    """Its transaction holds the collection's lock, so changes are numbered in the order of their commits."""

    def __init__(self, connection: Connection, collection: Collection, now: float) -> None:
        self.connection = connection
        self.collection = collection
        self.now = now
        self._articles: dict[int, None] = {}
        self._stories: set[int] = set()
        self._deleted: list[str] = []

    @property
    def next_change(self) -> int:
        return self.collection.last_change + 1

    def changed(self, article_keys: Iterable[int], *story_keys: int) -> None:
        self._articles |= dict.fromkeys(article_keys)
        self._stories.update(story_keys)

    def deleted(self, article_id: str, story: int) -> None:
        self._deleted.append(article_id)
        self._stories.add(story)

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
        cards = [card for keys in in_parts(sorted(self._stories)) for card in self._recount(keys)]
        log = [Change("article", each, gone=True) for each in self._deleted]
        log += [
            Change("story", card.id, other=card.representative)
            for card in cards
            if card.size and card.representative != card.former_representative
        ]
        for keys in in_parts(list(self._articles)):
            rows = {key: row for key, *row in self.connection.execute(_ARTICLES, {"keys": keys})}
            log += [Change("article", rows[key][0], False, *rows[key][1:]) for key in keys if key in rows]
        log += [Change("story", card.id, gone=True, other=card.survivor) for card in cards if not card.size]
        before = self.collection
        log_changes(self.connection, before, log, self.now)
        counts = {
            "collection": before.key,
            "last_change": before.last_change + len(log),
            "articles": before.articles + sum(card.size - card.former_size for card in cards),
            "stories": before.stories + sum(bool(card.size) - bool(card.former_size) for card in cards),
        }
        self.connection.execute(_SAVE_COUNTS, counts)

    def _recount(self, keys: Sequence[int]) -> Sequence[AnyRow]:
        cards = self.connection.execute(_STORIES, {"keys": keys}).all()
        values = [
            {name: getattr(card, name) for name in (*_CARD, "representative")}
            | {"story": card.key, "updated": self.now, "reviewed": not card.size}
            for card in cards
        ]
        self.connection.execute(_SAVE_CARD, values)
        if shrunk := [card.key for card in cards if card.size == 1 < card.former_size]:
            adrift = update(articles).where(articles.c.story.in_(shrunk), articles.c.standing == "adrift")
            self.connection.execute(adrift.values(standing=None))  # alone, it is the story
        if emptied := [card.key for card in cards if not card.size and card.survivor is None]:
            self.connection.execute(delete(stories).where(stories.c.key.in_(emptied)))
        return cards
