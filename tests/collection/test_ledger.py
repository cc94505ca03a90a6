"""After any sequence of operations, what the store keeps up as it goes equals a recount."""

import random
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict

import pytest
from sqlalchemy import select

from samestory.collection import Collection, Destination, Editor, Filter, Listing, Paging
from samestory.collection.db.schema import developments, stories
from samestory.collection.editing.captioning import forget_captions
from samestory.collection.editing.retention import sweep
from samestory.collection.reading import captions
from samestory.collection.reindexing import catch_up
from samestory.copies import Wording, covers
from samestory.errors import ConflictError, NotFoundError
from samestory.records.dates import DAY
from samestory.text.content import Content
from tests.calls import Mirror
from tests.news import FEED

TEXTS = [
    {"title": each["title"], "text": text}
    for each in FEED
    for text in (each["text"], each["text"].partition(". ")[0] + ".", "")
]


class Newsroom:
    def __init__(self, store, seed):
        self.store, self.wire, self.chance = store, Collection(store, "wire"), random.Random(seed)
        self.now = store.clock()
        store.clock = lambda: self.now
        store.configure("wire", {"retention_days": 2, "auto_merge": bool(seed % 2), "changes_days": 4})
        self.corrections = []

    def articles(self):
        return {each.id: vars(each) for each in self.wire.articles(Filter(), Paging(1000)).items}

    def any_ids(self, most):
        return [str(self.chance.randrange(25)) for _ in range(self.chance.randint(1, most))]

    def any_story(self):
        return self.chance.choice([each["story"] for each in self.articles().values()] or ["none"])

    def add_or_edit(self):
        sources = ("Harbour Post", "harbour post", "Wire", None)
        records = [
            self.chance.choice(TEXTS) | {"id": each, "source": self.chance.choice(sources)}
            for each in self.any_ids(5)
        ]
        self.wire.add(records, replace=True)

    def delete(self):
        self.wire.delete_article(*self.any_ids(1))

    def move(self):
        story = self.any_story()
        development = self.chance.choice([x["development"] for x in self.articles().values()] or [None])
        to = self.chance.choice(
            [
                Destination(),
                Destination(story),
                Destination(story, None, True),
                Destination(None, development),
            ]
        )
        self.corrections.append(self.wire.move(self.any_ids(2), to, Editor()).correction)

    def merge(self):
        stories = self.any_story(), self.any_story()
        self.corrections.append(self.wire.merge(*stories, Editor()).correction)

    def undo(self):
        self.wire.undo(self.chance.choice(self.corrections[-3:] or [None]) or "none")

    def let_time_pass(self):
        self.now += self.chance.random() * DAY
        sweep(self.store.database, self.now)

    def do_something(self):
        operations = [self.add_or_edit, self.delete, self.move, self.merge, self.undo, self.let_time_pass]
        with suppress(NotFoundError, ConflictError):
            self.chance.choices(operations, [6, 2, 3, 1, 2, 1])[0]()


def wording(article):
    return Wording.of(Content(article["title"] or "", article["text"] or ""))


def assert_true_to_a_recount(wire, articles, mirror):
    members = defaultdict(list)
    for article in articles.values():
        members[article["story"]].append(article)
        assert (article["relation"] == "copy") == (article["copy_of"] is not None)
        if article["copy_of"]:
            cover = articles[article["copy_of"]]
            assert (cover["story"], cover["copy_of"]) == (article["story"], None)
            assert cover["development"] == article["development"]
            assert covers(wording(cover), wording(article))
    cards = {each.id: vars(each) for each in wire.stories(Listing(Filter(), limit=1000)).items}
    assert cards.keys() == members.keys()
    for story, own in members.items():
        recount = {
            "size": len(own),
            "developments": len({each["development"] for each in own}),
            "representative": own[0]["id"],
            "originals": sum(each["relation"] != "copy" for each in own),
            "sources": len({each["source"].lower() for each in own if each["source"]}),
            "first_published": min(each["arrived"] for each in own),
            "last_published": max(each["arrived"] for each in own),
        }
        assert {name: cards[story][name] for name in recount} == recount
    developments = defaultdict(list)
    for article in articles.values():
        developments[article["development"]].append(article)
    listed = {x.id: (x.story, x.size) for x in wire.developments(Listing(Filter(), limit=1000)).items}
    assert listed == {key: (own[0]["story"], len(own)) for key, own in developments.items()}
    for first, *rest in developments.values():
        assert first["repeats"] is None
        assert all((x["repeats"], x["story"]) == (first["id"], first["story"]) for x in rest)
    assert vars(wire.info()).items() >= {"articles": len(articles), "stories": len(cards)}.items()
    mirror.catch_up(lambda cursor: asdict(wire.changes(cursor, 7)))
    mirror.assert_shows(articles.values(), cards.values())


@pytest.mark.parametrize("seed", [0, 1])
def test_the_feed_the_cards_and_the_marks_equal_a_recount(store, seed):
    newsroom, follower, copies = Newsroom(store, seed), Mirror(), 0
    for _ in range(90):
        newsroom.do_something()
        articles = newsroom.articles()
        assert_true_to_a_recount(newsroom.wire, articles, follower)
        copies += any(each["copy_of"] for each in articles.values())
    assert_true_to_a_recount(newsroom.wire, articles, Mirror())
    assert copies > 20 and any(newsroom.corrections)


def listings(wire):
    everything = Listing(Filter(), limit=1000)
    return wire.stories(everything).items, wire.developments(everything).items


@pytest.mark.parametrize("seed", [2, 3])
def test_captions_are_stored_by_each_write_and_equal_those_worked_out_anew(store, seed, monkeypatch):
    newsroom, adding = Newsroom(store, seed), 0
    store.configure("wire", {"retention_days": None, "development_threshold": 0.9})
    for _ in range(40):
        newsroom.do_something()
        with monkeypatch.context() as patch:
            patch.delattr(captions, "summarise")
            stored = listings(newsroom.wire)
        with store.opened("wire", lock=True) as (connection, state):
            forget_captions(connection, state.key)
        assert listings(newsroom.wire) == stored
        catch_up(store, "wire")
        adding += any(each.adds for each in stored[1])
    assert adding > 10


@pytest.mark.parametrize("how", ["deleted", "taken down", "expired", "edited"])
def test_no_caption_keeps_the_words_of_an_article_that_is_gone(store, how):
    def captions_now():
        with store.database.reading() as connection:
            return str([connection.scalars(select(x.c.caption)).all() for x in (stories, developments)])

    newsroom = Newsroom(store, 0)
    wire, names = newsroom.wire, {"story": "ferry", "development": "aground"}
    wire.add([{"id": "gone", "title": "Kirkwall ferry skipper Zebulon aground", **names}], keep_stories=True)
    newsroom.now += 1.5 * DAY
    wire.add([{"id": "stays", "title": "Kirkwall ferry aground", **names}], keep_stories=True)
    assert captions_now().count("Zebulon") >= 2
    if how == "expired":
        sweep(store.database, newsroom.now + DAY)
    elif how == "edited":
        wire.add([{"id": "gone", "title": "Kirkwall ferry skipper aground"}], replace=True)
    else:
        wire.delete_article("gone", suppress=how == "taken down")
    assert "Zebulon" not in captions_now() + str(listings(wire))
    catch_up(store, "wire")
    assert "None" not in captions_now() and "Zebulon" not in captions_now()
