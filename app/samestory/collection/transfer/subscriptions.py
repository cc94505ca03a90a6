"""What a collection remembers of the feeds that it follows, so that it takes each of their items once."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from samestory.collection.db.erasing import erase_deleted
from samestory.collection.db.lists import in_parts
from samestory.collection.db.schema import articles, feed_marks, feeds, lookup_key
from samestory.collection.db.state import insert_new
from samestory.collection.editing.retention import sweep
from samestory.collection.ingest.arrivals import Arrival
from samestory.collection.ingest.deliveries import Delivery, Sent, Step
from samestory.collection.ingest.writing import Writer
from samestory.collection.reindexing import catch_up
from samestory.collection.results import Outcome
from samestory.collection.store import Store
from samestory.errors import InputError, NotFoundError
from samestory.records.addresses import article_address, is_url, page_of
from samestory.records.article import Article
from samestory.records.dates import DAY
from samestory.scoring.scorer import Scorer

_UNLISTED_ITEMS_KEPT = 30 * DAY
_UNASKED_FEEDS_KEPT = 365 * DAY
_CLOCKS_DIFFER_SECONDS = 600


@dataclass(frozen=True)
class FeedState:
    key: int  # never used again, so a poll that outlasts its collection saves nothing
    validators: Mapping[str, str]
    failures: int
    due: float


class Poll(NamedTuple):
    state: FeedState  # to be saved
    articles: Sequence[Article] = ()  # all that the feed lists, if it has changed


@dataclass(frozen=True)
class _Item:
    """It is known again by its marks, which are lookup keys and hold none of its words."""

    feed: int
    article: Article
    delivery: Delivery
    version: int  # changes with its words
    names: tuple[int, ...]  # an edit keeps at least one

    @property
    def marks(self) -> set[int]:
        return {self.version, *self.names}


@dataclass(frozen=True)
class Subscriptions:
    store: Store
    name: str

    def check(self) -> None:
        """Loads the collection's model. Raises if this process cannot add to it."""
        self.store.present_or_default(self.name).judge(self.store.engine)

    def states(self, addresses: Sequence[str]) -> list[FeedState]:
        """Creates the collection if need be."""
        keys, now = [_key(each) for each in addresses], self.store.clock()
        if not keys:
            return []
        with self.store.changing(self.name, self.store.present_or_default(self.name)) as ledger:
            connection, collection = ledger.connection, ledger.collection.key
            ours = select(feeds).where(feeds.c.collection == collection)
            if new := set(keys) - {row.address for row in connection.execute(ours)}:
                blank = {"collection": collection, "validators": "{}", "failures": 0, "due": now}
                connection.execute(insert_new(connection, feeds), [blank | {"address": x} for x in new])
            rows = {row.address: row for row in connection.execute(ours)}
        return [
            FeedState(x.key, json.loads(x.validators), x.failures, x.due) for x in map(rows.__getitem__, keys)
        ]

    def take(self, polls: Sequence[Poll], report: Callable[[int, int], None]) -> list[Outcome]:
        """Stores what is new or edited, oldest first.

        The polls are saved last. After a kill the same items come again, and are resends.
        """
        now, collection = self.store.clock(), self.store.present_or_default(self.name)
        items = sorted(
            (x for poll in polls for x in _items_of(poll, now)), key=lambda x: _moment(x.article, now)
        )
        with self.store.database.reading() as connection:
            known = _known(connection, collection.key, {mark for item in items for mark in item.marks})
        sent: dict[int, _Item] = {}
        for item in items:
            earlier = [known[name] for name in item.names if name in known]
            if item.version not in known and earlier and not any(earlier):  # the edit of a deleted article
                known |= dict.fromkeys(item.marks)
            elif item.version not in known:
                sent.setdefault(item.version, item)
        scorer, outcomes = collection.judge(self.store.engine).scorer, list[Outcome]()
        steps = (_step_for(scorer, item, known, now) for item in sent.values())
        for item, outcome in zip(sent.values(), Writer(self.store, collection).write(steps), strict=True):
            outcomes.append(outcome)
            if isinstance(outcome, InputError):  # an edit may mend it
                known[item.version] = None
            else:
                known |= dict.fromkeys(item.marks, outcome.id)
            report(len(outcomes), len(sent))
        self._save(polls, items, known)
        return outcomes

    def tidy(self) -> None:
        """For a run that ends before its upkeep has had a turn."""
        sweep(self.store.database, self.store.clock())
        with suppress(NotFoundError):
            catch_up(self.store, self.name)
        erase_deleted(self.store.database, math.inf)

    def _save(self, polls: Sequence[Poll], items: Sequence[_Item], known: Mapping[int, str | None]) -> None:
        listed, now = defaultdict[int, set[int]](set), self.store.clock()
        for item in items:
            listed[item.feed].update(known.keys() & item.marks)
        with self.store.opened(self.name, lock=True) as (connection, collection):
            stored = select(articles.c.id, articles.c.key).where(articles.c.collection == collection.key)
            keys: dict[str | None, int] = {
                row.id: row.key
                for part in in_parts(list(set(filter(None, known.values()))))
                for row in connection.execute(stored.where(articles.c.id.in_(part)))
            }
            for state, _ in polls:
                values = vars(state) | {"validators": json.dumps(state.validators)}
                exists = connection.execute(update(feeds).where(feeds.c.key == state.key), values).rowcount
                if exists and (marks := listed.get(state.key)):
                    _relist(connection, state.key, {mark: keys.get(known[mark]) for mark in marks}, now)
            is_dropped = (feeds.c.collection == collection.key) & (feeds.c.due < now - _UNASKED_FEEDS_KEPT)
            connection.execute(delete(feeds).where(is_dropped))


def _items_of(poll: Poll, now: float) -> Iterator[_Item]:
    """Oldest first. Feeds list the newest first, which is all that is known of items without a date."""
    listed = list(reversed(poll.articles))
    listed.sort(key=lambda each: _moment(each, now))
    delivery = Delivery.of(listed, replaces=False, is_file=True)
    traits = [(_plain(each.id or ""), _plain(each.url or ""), each.digest()) for each in listed]
    ids, pages = (Counter(each[place] for each in set(traits)) for place in (0, 1))
    for article, (id_, page, digest) in zip(listed, traits, strict=True):
        names = []
        if article_address(article.url or "") and pages[page] == 1:
            names.append(_key(id_, page))
        if id_ and ids[id_] == 1 and article.published:
            names.append(_key(id_, article.source, article.published))
        elif id_ and ids[id_] == 1 and not names:  # the id alone may number a place in the feed
            names += [_key(id_, article.source, part) for part in (article.titles, article.texts) if part]
        yield _Item(poll.state.key, article, delivery, _key(id_, page, article.source, digest), tuple(names))


def _known(connection: Connection, collection: int, marks: Iterable[int]) -> dict[int, str | None]:
    """Those that any of its feeds has listed, with their article's id while that is stored."""
    found = (
        select(feed_marks.c.mark, articles.c.id)
        .join(feeds, (feeds.c.key == feed_marks.c.feed) & (feeds.c.collection + 0 == collection))
        .outerjoin(articles, articles.c.key == feed_marks.c.article)
    )
    known: dict[int, str | None] = {}
    for part in in_parts(list(marks)):
        for mark, article_id in connection.execute(found.where(feed_marks.c.mark.in_(part))):
            known[mark] = article_id or known.get(mark)
    return known


def _step_for(scorer: Scorer, item: _Item, known: Mapping[int, str | None], now: float) -> Step:
    arrival = Arrival.of(scorer, item.article)
    try:
        own = arrival.own_id(may_make_one=True)
    except InputError as error:
        return error.with_traceback(None)
    # A link that stands in for an id may come with other tracking parameters each time.
    former = [each for each in map(known.get, item.names) if each and _plain(each) == _plain(own)]
    return Sent([*former, own][0], replace(arrival, article=_in_the_past(item.article, now)), item.delivery)


def _relist(connection: Connection, feed: int, marks: Mapping[int, int | None], now: float) -> None:
    ours = delete(feed_marks).where(feed_marks.c.feed == feed)
    connection.execute(ours.where(feed_marks.c.listed < now - _UNLISTED_ITEMS_KEPT))
    for part in in_parts(list(marks)):
        connection.execute(ours.where(feed_marks.c.mark.in_(part)))
    rows = [{"feed": feed, "mark": mark, "article": key, "listed": now} for mark, key in marks.items()]
    connection.execute(insert(feed_marks), rows)


def _in_the_past(article: Article, now: float) -> Article:
    """An item cannot be from after its poll, and such a date would keep it on top of every list."""
    published, updated = (
        date if date and date.start <= now + _CLOCKS_DIFFER_SECONDS else None
        for date in (article.published, article.updated)
    )
    return replace(article, published=published, updated=updated)


def _moment(article: Article, now: float) -> float:
    return min(article.published.start, now) if article.published else now


def _plain(name: str) -> str:
    return (is_url(name) and page_of(name)) or name


def _key(*parts: object) -> int:
    return lookup_key(ascii(parts)) or 0
