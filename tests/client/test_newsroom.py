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
    wire.undo(moved.correction)
    assert stories_of(wire.articles()) == STORIES


def test_a_suggestion_is_dismissed_and_a_takedown_stays(wire):
    list(wire.add([FERRY, FERRY_RETOLD, FOSSIL | {"id": "ferry-retold"}]))
    [suggestion] = wire.suggestions()
    assert (suggestion.kind, suggestion.articles) == ("split", ["ferry-retold"])
    wire.dismiss(suggestion.id)
    assert list(wire.suggestions()) == []
    wire.delete_article("ferry", suppress=True)
    assert next(wire.add([FERRY])).status == "suppressed"
    wire.unsuppress("ferry")
    assert next(wire.add([FERRY])).status == "created"


def test_kept_stories_span_batches(wire):
    results = wire.add([each | {"story": "one"} for each in (FERRY, STRIKE)], keep_stories=True, batch_size=1)
    assert stories_of(results) == [["ferry", "strike"]]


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
