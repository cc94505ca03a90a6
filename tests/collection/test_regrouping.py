import random
import zlib

import numpy as np
import pytest

from samestory.collection import Collection, Destination, Editor, Filter, Paging
from samestory.scoring.judge import VERDICT, Judge, support_of
from tests.calls import Mirror, stories_of
from tests.collection.test_ledger import Newsroom, assert_true_to_a_recount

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
        return Collection(store, "wire").add(records, keep_stories=True).outcomes

    return add


def grouped(store):
    return stories_of(map(vars, Collection(store, "wire").articles(Filter(), Paging(1000)).items))


def move(store, article, story):
    Collection(store, "wire").move([article], Destination(story), Editor())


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


@pytest.fixture
def tell(store, scoring, monkeypatch):
    """Adds to one story, in which only the given pairs bring the same news. Returns its developments."""
    scoring(lambda *_: 0.9)

    def tell(name, *same):
        def same_development(_, members, known):
            names = [each.content.title.split()[-1] for each in members]
            return np.array([[0.9 * ({a, b} in same) for a in names] for b in names])

        monkeypatch.setattr("samestory.stories.developments.same_development", same_development)
        wire = Collection(store, "wire")
        wire.add([{"id": name, "title": f"Kirkwall ferry {name}"}])
        return [each.repeats or each.id for each in wire.articles(Filter(), Paging(10)).items]

    return tell


BRIDGED = {"aground", "stranded"}, {"aground", "stuck"}, {"stranded", "stuck"}


@pytest.mark.parametrize("auto_merge", [True, False])
def test_a_lone_report_turns_out_to_be_a_repeat_only_with_regrouping(store, tell, auto_merge):
    store.configure("wire", {"auto_merge": auto_merge})
    tell("aground")
    assert tell("stranded") == ["aground", "stranded"]
    assert tell("stuck", *BRIDGED)[1] == ("aground" if auto_merge else "stranded")


def test_a_development_that_an_editor_split_off_is_not_joined_again(store, tell):
    tell("aground")
    tell("stranded", *BRIDGED)
    Collection(store, "wire").move(["stranded"], Destination(starts_development=True), Editor())
    assert tell("stuck", *BRIDGED)[:2] == ["aground", "stranded"]


def test_a_small_development_is_never_split_by_being_weighed_again(tell):
    tell("aground")
    tell("stranded", *BRIDGED)
    assert tell("refloated") == ["aground", "aground", "refloated"]


def test_regrouping_by_erratic_scores_keeps_the_books_and_what_editors_did(store, scoring):
    newsroom, follower, regrouped = Newsroom(store, 1), Mirror(), 0
    scoring(lambda *two: (zlib.crc32("".join(sorted(each.whole for each in two)).encode()) % 100 / 99) ** 0.8)
    before, apart = {}, []
    for step in range(25):
        records = [{"id": f"{step}-{n}", "title": f"Kirkwall ferry {step}{n} stranded"} for n in range(2)]
        Collection(store, "wire").add([*records, records[0] | {"id": str(step)}])
        now = newsroom.articles()
        moved = [each for each in before.values() if each["story"] != now[each["id"]]["story"]]
        regrouped += len(moved)
        assert not any(each["manual"] for each in moved)
        for ones, others in apart:
            assert {now[x]["story"] for x in ones}.isdisjoint(now[x]["story"] for x in others)
        assert_true_to_a_recount(newsroom.wire, now, follower)
        if step in (8, 12, 16):
            move(store, str(step - 1), None)
            story = now[str(step - 1)]["story"]
            apart.append(
                ([str(step - 1)], [x for x in now if now[x]["story"] == story and x != str(step - 1)])
            )
        before = newsroom.articles()
    assert regrouped > 10 and any(others for _, others in apart)


def fed_for_days(store, days, a_day, at_once):
    """The days of each story's articles."""
    records = [
        {"id": f"{day}-{n}", "title": f"Kirkwall ferry {day} {day}x{n}", "published": f"2026-03-{day:02}"}
        for day in days
        for n in range(a_day)
    ]
    for start in range(0, len(records), at_once):
        Collection(store, "wire").add(records[start : start + at_once])
    return sorted(sorted(int(each.partition("-")[0]) for each in story) for story in grouped(store))


def by_days_apart(near, far):
    """Reports of one day or the next have the first probability."""

    def probability_of(one, other):
        return near if abs(int(one.title.split()[-2]) - int(other.title.split()[-2])) <= 1 else far

    return probability_of


@pytest.mark.parametrize("at_once", [3, 120])
@pytest.mark.parametrize("auto_merge", [True, False])
def test_a_large_story_does_not_run_on_by_links_as_weak_as_a_shared_name(store, scoring, auto_merge, at_once):
    scoring(by_days_apart(0.9, 0.6))
    store.configure("wire", {"auto_merge": auto_merge})
    stories = fed_for_days(store, range(1, 16), 5, at_once)
    assert max(days[-1] - days[0] for days in stories) <= 4 and len(stories) <= 5


@pytest.mark.parametrize(("a_day", "probability"), [(3, 0.6), (14, 0.99)], ids=["small", "retold"])
def test_a_story_still_takes_a_sequel_days_later(store, scoring, a_day, probability):
    scoring(by_days_apart(0.9, probability))
    assert len(fed_for_days(store, [1, 7], a_day, 2)) == 1


def test_a_new_burst_does_not_stay_with_a_small_old_story_that_it_first_joined(store, scoring):
    scoring(by_days_apart(0.9, 0.6))
    fed_for_days(store, [1], 6, 1)
    assert fed_for_days(store, [7], 16, 1) == [[1] * 6, [7] * 16]
