"""Whatever is done to a collection, each piece of news that a watch finds alerts exactly once."""

import random
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count, islice

import pytest
from samestory_client import Client, UnavailableError
from sqlalchemy import event

from samestory.collection import Collection, Database, Filter, Listing, Paging, Store, WatchFilter
from samestory.collection.editing.retention import sweep
from samestory.records.dates import DAY
from tests.collection.test_ledger import Newsroom
from tests.collection.test_regrouping import scoring  # noqa: F401
from tests.news import FERRY, FOSSIL, reprints, unrelated
from tests.servers import free_port, running_server, wait_for

WATCHES = {
    "all": WatchFilter(),
    "words": WatchFilter(q="ferry OR tram -shapinsay"),
    "sure": WatchFilter(min_sources=2),
    "wire": WatchFilter(source="Wire", min_sources=2),
}


class KilledError(Exception):
    pass


class WatchedNewsroom(Newsroom):
    """Each operation is one transaction, so that an alert is checked against the state that set it off."""

    def __init__(self, *args):
        super().__init__(*args)
        self.gone, self.kills = set(), 0

    def any_ids(self, most):
        numbers = super().any_ids(most if most < 3 else 1)
        return [next(x for n in count() if (x := f"{each}.{n}") not in self.gone) for each in numbers]

    def die_before_committing_an_alert(self, connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO samestory_alerts") and self.chance.random() < 0.15:
            self.kills += 1
            raise KilledError


class Subscriber:
    """Reads a watch from its cursor, and works out from the listings what it should have been told."""

    def __init__(self, wire, name):
        self.wire, self.name, self.wanted = wire, name, WATCHES[name]
        self.cursor, self.ids, self.told = "", [], set()
        wire.save_watch(name, self.wanted)

    def check(self, before, now):
        wanted = Filter(q=self.wanted.q, source=self.wanted.source)
        found = [each.id for each in self.wire.articles(wanted, Paging(1000)).items]
        for deleted in (before[each] for each in self.told & before.keys() - now.keys()):
            heirs = [x for x in (*found, *now) if now[x]["development"] == deleted["development"]]
            self.told |= set(heirs[:1] if self.told.isdisjoint(heirs) else ())
        cards = self.wire.developments(Listing(wanted, limit=1000)).items
        due = {each.id for each in cards if max(each.sources, 1) >= self.wanted.min_sources}
        due -= {now[each]["development"] for each in self.told & now.keys()}
        page = self.wire.alerts(self.name, self.cursor, 1000)
        assert sorted(each.development.id for each in page.items) == sorted(due)
        for alert in page.items:
            assert alert.article.id in set(found) - self.told and alert.follows in (None, *self.ids)
            self.ids.append(alert.id)
            self.told.add(alert.article.id)
        self.cursor = page.next_cursor


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, 3])
def test_no_news_alerts_twice_and_none_is_left_out(store, database_url, scoring, seed):  # noqa: F811
    newsroom, now = WatchedNewsroom(store, seed), {}
    if seed == 3:  # erratic scores, so that arrivals regroup what is there
        scoring(lambda *two: zlib.crc32("".join(sorted(each.whole for each in two)).encode()) % 100 / 99)
    subscribers = [Subscriber(newsroom.wire, name) for name in WATCHES]
    with closing(Database(database_url)) as other:
        replicas = [store, Store(other, store.engine, clock=store.clock)]
        for each in replicas:
            event.listen(
                each.database.engine, "after_cursor_execute", newsroom.die_before_committing_an_alert
            )
        store.configure("wire", {"retention_days": None})  # but for the sweeps below
        for step in range(120):
            newsroom.wire = Collection(newsroom.chance.choice(replicas), "wire")
            with suppress(KilledError):
                if step % 40 == 39:
                    store.configure("wire", {"retention_days": 1})
                    sweep(store.database, newsroom.now)
                elif step % 2:
                    newsroom.do_something()
                else:
                    newsroom.add_or_edit()
            store.configure("wire", {"retention_days": None})
            before, now = now, newsroom.articles()
            newsroom.gone |= before.keys() - now.keys()
            for subscriber in subscribers:
                subscriber.check(before, now)
    assert newsroom.kills and newsroom.gone and any(newsroom.corrections)
    assert all(each.ids for each in subscribers)


def test_an_item_that_a_feed_still_lists_after_it_has_expired_is_not_told_again(store):
    wire, now = Collection(store, "wire"), store.clock()
    store.clock = lambda: now
    wire.configure(retention_days=1, changes_days=5)
    wire.save_watch("all", WatchFilter())
    told = []
    for articles in ([FERRY, FOSSIL], [FERRY], [FERRY], [FERRY], [FERRY], [FERRY, FOSSIL]):
        assert {each.status for each in wire.add(articles).outcomes} == {"created"}
        told += [each.article.id for each in wire.alerts("all").items]
        now += 2 * DAY
    assert told == ["ferry", "fossil", "fossil"]  # which was gone for longer than `changes_days`


def test_a_collection_without_watches_pays_no_statement_for_them(store):
    wire, statements = Collection(store, "wire"), []
    Collection(store, "other").save_watch("all", WatchFilter())
    event.listen(store.database.engine, "before_cursor_execute", lambda *about: statements.append(about[2]))
    wire.add([FERRY])
    wire.delete_article("ferry")
    about_watches = [each for each in statements if "_watch" in each or "_alerts" in each]
    assert all(each.startswith("UPDATE samestory_collections") for each in about_watches)


@pytest.mark.slow
def test_a_follower_gets_each_alert_once_from_two_replicas_of_which_its_own_is_killed(database_url):
    events, port = [reprints(each, 2) for each in unrelated(40, words=70)], free_port()
    alerts, arguments = [], ("--database", database_url)

    def follow():
        with Client(f"http://127.0.0.1:{port}", retries=0) as client:
            for alert in islice(client.collection("wire").alerts("all", follow=True), len(events)):
                alerts.append(alert)

    def send(url, side):
        with Client(url, retries=0) as client, suppress(UnavailableError):
            for copies in random.Random(side).sample(events, len(events))[: 20 if side else None]:
                list(client.collection("wire").add([copies[side]]))

    with ThreadPoolExecutor() as threads, running_server(*arguments) as other, Client(other.url) as client:
        wire = client.collection("wire")
        wire.watch("all")
        with running_server(*arguments, port=port) as own:
            following = threads.submit(follow)
            sending = [threads.submit(send, own.url, 0), threads.submit(send, other.url, 1)]
            wait_for(lambda: len(alerts) >= 8)
            own.process.kill()
        for each in sending:
            each.result()
        with running_server(*arguments, port=port) as own:
            send(own.url, 0)
            try:
                following.result(60)
            finally:
                stored, cards = list(wire.alerts("all")), list(wire.developments())
                wire.unwatch("all")  # ends a follower that is still waiting
    assert [each.id for each in alerts] == [each.id for each in stored]
    assert sorted(each.development.id for each in stored) == sorted(each.id for each in cards)
