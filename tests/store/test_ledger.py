"""After any sequence of operations, what the store keeps up as it goes equals a recount."""

import random
from collections import defaultdict
from contextlib import suppress

import pytest

from app.errors import ConflictError, NotFoundError
from app.records.dates import DAY
from app.scoring.coverage import Wording, covers
from app.store import corrections
from app.store.filters import Filter
from app.store.paging import Paging
from app.store.queries import Queries
from app.store.ranking import StoryListing
from app.store.retention import sweep
from app.text.content import Content
from tests.calls import Mirror
from tests.news import FEED

TEXTS = [
    {"title": each["title"], "text": text}
    for each in FEED
    for text in (each["text"], each["text"].partition(". ")[0] + ".", "")
]


class Newsroom:
    def __init__(self, store, seed):
        self.store, self.queries, self.chance = store, Queries(store), random.Random(seed)
        self.now = store.clock()
        store.clock = lambda: self.now
        store.configure("wire", {"retention_days": 2, "auto_merge": bool(seed % 2), "changes_days": 4})
        self.corrections = []

    def articles(self):
        return {each["id"]: each for each in self.queries.articles("wire", Filter(), Paging(1000)).items}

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
        self.store.add("wire", records)

    def delete(self):
        self.store.delete_article("wire", *self.any_ids(1))

    def move(self):
        story = self.chance.choice([None, self.any_story()])
        with self.store.changing("wire") as ledger:
            self.corrections.append(corrections.move(ledger, self.any_ids(2), story, corrections.Editor()))

    def merge(self):
        stories = self.any_story(), self.any_story()
        with self.store.changing("wire") as ledger:
            self.corrections.append(corrections.merge(ledger, *stories, corrections.Editor()))

    def undo(self):
        with self.store.changing("wire") as ledger:
            corrections.undo(ledger, self.chance.choice(self.corrections[-3:] or [None]) or "none")

    def let_time_pass(self):
        self.now += self.chance.random() * DAY
        sweep(self.store.database, self.now)

    def do_something(self):
        operations = [self.add_or_edit, self.delete, self.move, self.merge, self.undo, self.let_time_pass]
        with suppress(NotFoundError, ConflictError):
            self.chance.choices(operations, [6, 2, 3, 1, 2, 1])[0]()


def wording(article):
    return Wording.of(Content(article["title"] or "", article["text"] or ""))


def assert_true_to_a_recount(queries, articles, mirror):
    members = defaultdict(list)
    for article in articles.values():
        members[article["story"]].append(article)
        assert (article["relation"] == "copy") == (article["copy_of"] is not None)
        if article["copy_of"]:
            cover = articles[article["copy_of"]]
            assert (cover["story"], cover["copy_of"]) == (article["story"], None)
            assert covers(wording(cover), wording(article))
    cards = {each["id"]: each for each in queries.stories("wire", StoryListing(Filter(), limit=1000)).items}
    assert cards.keys() == members.keys()
    for story, own in members.items():
        recount = {
            "size": len(own),
            "representative": own[0]["id"],
            "originals": sum(each["relation"] != "copy" for each in own),
            "sources": len({each["source"].lower() for each in own if each["source"]}),
            "first_published": min(each["arrived"] for each in own),
            "last_published": max(each["arrived"] for each in own),
        }
        assert {name: cards[story][name] for name in recount} == recount
    assert queries.collection("wire").items() >= {"articles": len(articles), "stories": len(cards)}.items()
    mirror.catch_up(lambda cursor: queries.changes("wire", cursor, 7))
    mirror.assert_shows(articles.values(), cards.values())


@pytest.mark.parametrize("seed", [0, 1])
def test_the_feed_the_cards_and_the_marks_equal_a_recount(store, seed):
    newsroom, follower, copies = Newsroom(store, seed), Mirror(), 0
    for _ in range(90):
        newsroom.do_something()
        articles = newsroom.articles()
        assert_true_to_a_recount(newsroom.queries, articles, follower)
        copies += any(each["copy_of"] for each in articles.values())
    assert_true_to_a_recount(newsroom.queries, articles, Mirror())
    assert copies > 20 and any(newsroom.corrections)
