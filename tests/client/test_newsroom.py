"""Files, queries, corrections and changes, against a real server."""

from datetime import UTC, datetime
from threading import Timer

import pytest
from samestory_client import Client, ConflictError

from tests.calls import stories_of
from tests.news import FEED, FERRY, FERRY_RETOLD, FOSSIL, STORIES, STRIKE


def test_a_file_goes_into_a_collection_and_is_queried(client, wire, tmp_path):
    (tmp_path / "feed.csv").write_text(
        f"id,Kop,source,date\n1,{FERRY['title']},Wire,2025-05-05T08:00Z\n2,{FERRY['title']},Post,2025-05-05T09:00Z\n"
        f"3,{STRIKE['title']},Wire,2025-05-05T10:00Z\n"
    )
    list(wire.add(client.read_file(tmp_path / "feed.csv", title="Kop").articles))
    stories = wire.stories(sort="sources", since=datetime(2025, 5, 5, tzinfo=UTC), page_size=1)
    assert [(story.title, story.in_range.sources) for story in stories] == [
        (FERRY["title"], 2),
        (STRIKE["title"], 1),
    ]
    assert [each.id for each in wire.articles(q="tram", source="Wire")] == ["3"]
    assert wire.article(2).copy_of == "1"


def test_corrections_are_signed_and_undone(wire):
    list(wire.add(FEED))
    moved = wire.move(["strike", "fossil"], None, by="Ana", note="One feature")
    assert sorted(each.id for each in wire.articles(story=moved.story)) == ["fossil", "strike"]
    merged = wire.merge(moved.story, into=wire.article("ferry").story)
    assert [(each.id, each.by) for each in wire.corrections(page_size=1)] == [
        (merged.correction, None),
        (moved.correction, "Ana"),
    ]
    with pytest.raises(ConflictError, match="correction_superseded"):
        wire.undo(moved.correction)
    wire.undo(merged.correction)
    wire.undo(moved.correction, by="Ben")
    assert stories_of(wire.articles()) == STORIES
    assert [(each.kind, each.undone.by) for each in wire.corrections()] == [("merge", None), ("split", "Ben")]


def test_a_correction_of_a_story_that_has_changed_is_refused(wire):
    list(wire.add(FEED))
    ferry, strike = (wire.story(wire.article(each).story) for each in ("ferry", "strike"))
    seen = {each.id: each.revision for each in (ferry, strike)}
    wire.move("fossil", strike.id, seen=seen)
    with pytest.raises(ConflictError, match="story_changed"):
        wire.merge(strike.id, into=ferry.id, seen=seen)


def test_developments_are_listed_and_corrected(wire):
    first, copy = wire.add([FERRY, FERRY | {"id": "reprint"}])
    assert (first.repeats, copy.repeats, copy.development) == (None, "ferry", first.development)
    assert wire.story(first.story).latest.lead.id == wire.development(first.development).lead.id
    list(wire.add([FERRY_RETOLD]))
    moved = wire.move("ferry-retold", first.story, development=None)
    assert {each.id for each in wire.developments(story=first.story)} == {
        first.development,
        moved.development,
    }
    assert [each.id for each in wire.articles(repeats=False)] == ["ferry", "ferry-retold"]


def test_a_taken_id_is_refused_renamed_or_replaced(wire):
    list(wire.add([FERRY]))
    other = [STRIKE | {"id": "ferry"}]
    assert next(wire.add(other)).error.code == "id_conflict"
    renamed = next(wire.add(other, from_file=True))
    assert renamed.id != "ferry" and [each.code for each in renamed.warnings] == ["id_taken"]
    assert next(wire.add([FOSSIL | {"id": "ferry"}], replace=True)).status == "updated"
    assert [each.title for each in wire.articles()] == [FOSSIL["title"], STRIKE["title"]]


def test_a_suggestion_is_dismissed_and_a_takedown_stays(wire):
    list(wire.add([FERRY, FERRY_RETOLD, FOSSIL | {"id": "ferry-retold"}], replace=True))
    [suggestion] = wire.suggestions()
    assert (suggestion.kind, suggestion.articles) == ("split", ["ferry-retold"])
    wire.dismiss(suggestion.id)
    assert list(wire.suggestions()) == []
    wire.delete_article("ferry", suppress=True)
    assert next(wire.add([FERRY])).status == "suppressed"
    assert [each.id for each in wire.suppressions()] == ["ferry"]
    wire.unsuppress("ferry")
    assert next(wire.add([FERRY])).status == "created"


def test_kept_stories_span_batches(wire):
    results = wire.add([each | {"story": "one"} for each in (FERRY, STRIKE)], keep_stories=True, batch_size=1)
    assert stories_of(results) == [["ferry", "strike"]]


def test_a_list_is_tried_and_then_stored_with_its_links(wire):
    records = [FERRY | {"story": "one"}, STRIKE | {"story": "one", "match": "ferry", "probability": 0.25}]
    wire.configure()
    assert [(each.status, each.story) for each in wire.add(records, dry_run=True)] == [("created", None)] * 2
    assert [each.probability for each in wire.add(records, keep_stories=True, keep_links=True)] == [
        None,
        0.25,
    ]


def test_changes_are_paged_resumed_and_followed(wire, server):
    list(wire.add(FEED))
    changes = list(wire.changes(page_size=2, full=True))
    assert stories_of(each.article for each in changes if each.kind == "article") == STORIES
    for place, change in enumerate(changes):
        rest = [each.id for each in wire.changes(change.cursor)]
        assert {each.id for each in changes[place + 1 :]} <= set(rest)
    assert rest == []
    with Client(server.url) as editor:
        later = Timer(0.5, editor.collection(wire.name).delete_article, ["fossil"])
        later.start()
        followed = wire.changes(changes[-1].cursor, follow=True)
        assert next(each for each in followed if each.deleted).id == "fossil"
        later.join()


def test_made_ids_let_a_record_be_sent_twice(wire):
    record = {"title": FERRY["title"]}
    first, again = wire.add([record, record], make_ids=True, batch_size=1)
    assert (first.status, again.status) == ("created", "unchanged")
    assert [each.id for each in wire.articles()] == [first.id]


def test_a_watchs_alerts_are_paged_and_resumed(wire):
    assert [wire.watch("all"), wire.watch("trams", q="tram")] == list(wire.watches(page_size=1))
    list(wire.add([FERRY, STRIKE, FERRY | {"id": "copy"}, FOSSIL]))
    alerts = list(wire.alerts("all", page_size=2))
    assert [(x.article.id, x.development.size) for x in alerts] == [
        ("ferry", 2),
        ("strike", 1),
        ("fossil", 1),
    ]
    for place, alert in enumerate(alerts, 1):
        assert list(wire.alerts("all", alert.cursor)) == alerts[place:]
    wire.unwatch("all")
    assert [each.q for each in wire.watches()] == ["tram"]
