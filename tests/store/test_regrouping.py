import random
import zlib

import numpy as np
import pytest

from app.store import corrections
from app.store.filters import Filter
from app.store.paging import Paging
from app.store.queries import Queries
from app.stories.judge import VERDICT, Judge, support_of
from tests.calls import Mirror, stories_of
from tests.store.test_ledger import Newsroom, assert_true_to_a_recount

# `early` belongs with the two `port` reports, but comes before them and passes for a `wreck` report.
LINKS = {"wreck wreckage": 0.95, "early wreck": 0.6, "early wreckage": 0.6}
LINKS |= {"early port": 0.9, "early portside": 0.9, "port portside": 0.8}


@pytest.fixture
def scoring(store, monkeypatch):
    def score_by(probability_of):
        def weigh(_, pairs):
            verdicts = np.zeros(len(pairs), VERDICT)
            verdicts["probability"] = [probability_of(a.content, b.content) for a, b in pairs]
            verdicts["support"] = support_of(verdicts["probability"])
            return verdicts

        monkeypatch.setattr(Judge, "weigh", weigh)
        # A threshold of its own keeps these verdicts from other tests, which share the cache.
        store.configure("wire", {"auto_merge": True, "threshold": 0.5 + random.random() / 1e6})

    return score_by


@pytest.fixture
def add(store, scoring):
    scoring(lambda *two: LINKS.get(" ".join(sorted(each.title.split()[-1] for each in two)), 0.001))

    def add(*names, **fields):
        records = [{"id": name, "title": f"Kirkwall ferry {name}", **fields} for name in names]
        return store.add("wire", records, keep_stories=True)[0]

    return add


def grouped(store):
    return stories_of(Queries(store).articles("wire", Filter(), Paging(1000)).items)


def move(store, article, story):
    with store.changing("wire") as ledger:
        corrections.move(ledger, [article], story, corrections.Editor())


def test_an_early_wrong_join_is_taken_back_and_the_story_keeps_its_id(store, add):
    wreck, _, early = add("wreck", "wreckage", "early")
    assert early.story == wreck.story
    port, portside = add("port", "portside")
    assert grouped(store) == [["early", "port", "portside"], ["wreck", "wreckage"]]
    again = add("wreck", "early")
    assert [each.story for each in again] == [wreck.story, port.story]
    assert (port.relation, portside.story, again[1].match) == ("new", port.story, "port")


def test_a_reply_names_the_story_after_regrouping(store, add):
    wreck, _, early, port = add("wreck", "wreckage", "early", "port")
    assert early.story == port.story != wreck.story


@pytest.mark.parametrize("placed_by", ["a move", "the caller"])
def test_an_article_that_somebody_placed_stays(store, add, placed_by):
    wreck, _ = add("wreck", "wreckage")
    if placed_by == "a move":
        add("early")
        move(store, "early", wreck.story)
    else:
        add("early", story=wreck.story)
    add("port", "portside")
    assert grouped(store) == [["early", "wreck", "wreckage"], ["port", "portside"]]


def test_a_story_that_an_article_was_moved_out_of_does_not_follow_it(store, add):
    add("port", "portside")
    move(store, "portside", None)
    add("early")
    assert not any({"port", "portside"} <= set(story) for story in grouped(store))


def test_regrouping_by_erratic_scores_keeps_the_books_and_what_editors_did(store, scoring):
    newsroom, follower, regrouped = Newsroom(store, 1), Mirror(), 0
    scoring(lambda *two: (zlib.crc32("".join(sorted(each.whole for each in two)).encode()) % 100 / 99) ** 0.8)
    before, apart = {}, []
    for step in range(25):
        records = [{"id": f"{step}-{n}", "title": f"Kirkwall ferry {step}{n} stranded"} for n in range(2)]
        store.add("wire", [*records, records[0] | {"id": str(step)}])
        now = newsroom.articles()
        moved = [each for each in before.values() if each["story"] != now[each["id"]]["story"]]
        regrouped += len(moved)
        assert not any(each["manual"] for each in moved)
        for ones, others in apart:
            assert {now[x]["story"] for x in ones}.isdisjoint(now[x]["story"] for x in others)
        assert_true_to_a_recount(newsroom.queries, now, follower)
        if step in (8, 12, 16):
            move(store, str(step - 1), None)
            story = now[str(step - 1)]["story"]
            apart.append(
                ([str(step - 1)], [x for x in now if now[x]["story"] == story and x != str(step - 1)])
            )
        before = newsroom.articles()
    assert regrouped > 10 and any(others for _, others in apart)
