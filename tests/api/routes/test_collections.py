import json
from urllib.parse import quote

import pytest

from samestory_training.data.loading import load_dataset
from tests.calls import WIRE, add, every, refusal, search, stored_stories
from tests.news import (
    FEED,
    FERRY,
    FERRY_REPRINT,
    FERRY_RETOLD,
    FOSSIL,
    STORIES,
    STRIKE,
    reprints,
    unrelated,
)


def test_each_article_joins_its_story_or_starts_one(api):
    results = add(api, *FEED)
    assert [(each["status"], each["relation"], each["match"]) for each in results] == [
        ("created", "new", None),
        ("created", "new", None),
        ("created", "same_event", "ferry"),
        ("created", "new", None),
        ("created", "copy", "ferry"),
        ("created", "same_event", "strike"),
    ]
    assert stored_stories(api) == STORIES
    stories = every(api, f"{WIRE}/stories", limit=2)
    assert [(each["size"], each["representative"]) for each in stories] == [
        (3, "ferry"),
        (2, "strike"),
        (1, "fossil"),
    ]
    assert api.get(f"{WIRE}/stories/{stories[0]['id']}").json() == stories[0]
    members = every(api, f"{WIRE}/articles", story=stories[1]["id"])
    assert [each["id"] for each in members] == ["strike", "strike-retold"]
    assert api.get(WIRE).json().items() >= {"articles": 6, "stories": 3, "window_hours": 168}.items()


def test_resending_changes_nothing(api):
    first = add(api, *FEED)
    before = every(api, f"{WIRE}/articles"), every(api, f"{WIRE}/stories")
    as_html = [each | {"text": f"<p>{each['text']}</p>"} for each in FEED]
    assert add(api, *as_html) == [each | {"status": "unchanged"} for each in first]
    assert (every(api, f"{WIRE}/articles"), every(api, f"{WIRE}/stories")) == before


def test_an_edit_keeps_its_story_and_is_found_by_its_new_text(api):
    original, retold = add(api, FERRY, FERRY_RETOLD)
    edited, rewritten = add(
        api, FERRY_RETOLD | {"title": "Everyone is safe"}, FOSSIL | {"id": "ferry"}, replace=True
    )
    assert (edited["status"], edited["story"], edited["match"]) == ("updated", retold["story"], "ferry")
    assert rewritten | {"warnings": []} == original | {"status": "updated"}
    assert [each["id"] for each in search(api, FOSSIL)] == ["ferry"]
    assert [each["id"] for each in search(api, FERRY)] == ["ferry-retold"]


def test_an_edit_that_arrives_late_is_ignored(api):
    versions = [("one", "2024-05-01T10:00"), ("one", "2024-05-01T12:00"), ("two", "2024-05-01T11:00")]
    results = add(api, *(FERRY | {"title": title, "updated": updated} for title, updated in versions))
    assert [each["status"] for each in results] == ["created", "unchanged", "stale"]
    assert api.get(f"{WIRE}/articles/ferry").json()["title"] == "one"
    (result,) = add(api, FERRY | {"updated": "yesterday-ish"})
    assert (result["status"], result["warnings"][0]["code"]) == ("updated", "bad_date")


def test_an_edit_keeps_the_date_and_url_that_it_leaves_out(api):
    add(
        api, FERRY | {"published": "2024-05-01", "url": "https://example.org/f"}, FERRY | {"title": "Aground"}
    )
    stored = api.get(f"{WIRE}/articles/ferry").json()
    assert (stored["title"], stored["published"], stored["url"]) == (
        "Aground",
        "2024-05-01",
        "https://example.org/f",
    )


def test_a_faulty_article_fails_alone(api):
    results = add(api, {"text": "No id"}, FERRY, {"id": 7, "text": "..."}, None, {"id": "a\0", "text": "x"})
    assert [(each["id"], each.get("error", {}).get("code")) for each in results] == [
        (None, "missing_id"),
        ("ferry", None),
        ("7", "empty_article"),
        (None, "invalid_article"),
        (None, "invalid_id"),
    ]
    assert add(api) == []


@pytest.mark.parametrize(
    ("first", "second", "hours", "relation"),
    [
        ("2020-03-10T12:00", "2020-03-11T11:00", 24, "same_event"),
        ("2020-03-10T12:00", "2020-03-09T13:00", 24, "same_event"),
        ("2020-03-10T12:00", "2020-03-11T13:00", 24, "new"),
        ("2020-03-10T12:00", "2020-03-09T11:00", 24, "new"),
        ("2020-03-10", "2020-03-11T00:30", 1, "same_event"),
        ("2020-03-10T12:00", None, 24, "new"),
        ("1960-03-10T12:00", None, None, "same_event"),
    ],
)
def test_the_window_lies_on_both_sides(api, first, second, hours, relation):
    api.put(WIRE, json={"window_hours": hours})
    results = add(api, FERRY | {"published": first}, FERRY_RETOLD | {"published": second})
    assert results[1]["relation"] == relation


def test_a_round_up_does_not_chain_two_stories(api):
    _, ferry, _, strike = add(
        api, {"id": "both", "text": f"{FERRY['text']}\n{STRIKE['text']}"}, FERRY, FERRY_RETOLD, STRIKE
    )
    assert ferry["story"] != strike["story"]


def test_a_generic_title_links_nothing(api):
    results = add(api, *({"id": number, "title": "Breaking news"} for number in range(3)))
    assert [each["relation"] for each in results] == ["new"] * 3


def test_search_stores_nothing_and_puts_the_closest_first(api):
    add(api, FERRY_RETOLD, STRIKE, FERRY)
    matches = search(api, FERRY_REPRINT)
    assert [(each["id"], each["relation"]) for each in matches] == [
        ("ferry", "copy"),
        ("ferry-retold", "same_event"),
    ]
    assert search(api, FERRY_REPRINT, limit=1) == matches[:1]
    assert search(api, FOSSIL["text"]) == []
    assert api.get(WIRE).json()["articles"] == 3
    assert refusal(api.post(f"{WIRE}/search", json={"article": " "})) == (422, "empty_article")


def test_a_story_larger_than_the_index_reads_stays_whole(api):
    results = add(api, *reprints(FERRY, 70), FERRY_RETOLD)
    assert len({each["story"] for each in results}) == 1


def test_collections_do_not_see_each_other(api):
    (first,), (second,) = add(api, FERRY), add(api, FERRY_REPRINT, to="/collections/blogs")
    assert second["relation"] == "new"
    assert refusal(api.get(f"/collections/blogs/stories/{first['story']}")) == (404, "unknown_story")
    assert api.delete("/collections/blogs").status_code == 204
    assert [(each["name"], each["articles"]) for each in every(api, "/collections", limit=1)] == [("wire", 1)]
    (again,) = add(api, FERRY_REPRINT, to="/collections/blogs")
    assert (again["status"], again["relation"]) == ("created", "new")
    assert again["story"] != second["story"]


def test_settings_that_are_left_out_stay(api):
    defaults = {
        "model": "auto",
        "method": "fast",
        "threshold": None,
        "window_hours": 168,
        "retention_days": None,
    }
    assert api.put(WIRE).json().items() >= defaults.items()
    api.put(WIRE, json={"window_hours": None, "method": "hybrid"})
    changed = api.put(WIRE, json={"threshold": 1}).json()
    assert changed.items() >= {"window_hours": None, "method": "hybrid", "threshold": 1}.items()
    results = add(api, FERRY, FERRY_RETOLD, FERRY | {"id": "twin"})
    assert [each["relation"] for each in results] == ["new", "new", "copy"]


def test_bad_settings_are_refused_and_create_nothing(api):
    for body in (
        {"window": 1},
        {"window_hours": 0},
        {"retention_days": -1},
        {"threshold": 2},
        {"method": "x"},
    ):
        assert refusal(api.put(WIRE, json=body)) == (422, "invalid_request")
    assert refusal(api.put(WIRE, json={"model": "missing"})) == (404, "unknown_model")
    assert every(api, "/collections") == []


def test_any_id_can_be_read_and_deleted(api):
    ids = ["https://example.org/a/b?c=1&d=2#e", "line", "line\n", "é 😀", "/", "'; --", "x" * 2048, 42]
    add(api, *(article | {"id": each} for article, each in zip(unrelated(len(ids)), ids, strict=True)))
    for each in map(str, ids):
        path = f"{WIRE}/articles/{quote(each, safe='')}"
        assert api.get(path).json()["id"] == each
        assert api.delete(path).status_code == 204
        assert refusal(api.get(path)) == (404, "unknown_article")
    assert api.get(WIRE).json().items() >= {"articles": 0, "stories": 0}.items()


def test_bad_names_ids_and_cursors_are_the_callers_fault(api):
    (result,) = add(api, FERRY)
    for bad in ("%00", "%ED%A0%80", "x" * 5000, "a%20b", "wire%0A"):
        assert refusal(api.put(f"/collections/{bad}")) == (422, "invalid_name")
        assert refusal(api.get(f"{WIRE}/articles/{bad}")) == (404, "unknown_article")
        assert refusal(api.get(f"{WIRE}/stories/{bad}")) == (404, "unknown_story")
        assert refusal(api.get(f"{WIRE}/articles?story={bad}")) == (404, "unknown_story")
        assert refusal(api.get(f"{WIRE}/articles?cursor={bad}")) == (422, "invalid_cursor")
    for bad in ("\0", "\ud800", "x" * 5000):
        for path, body in (
            ("moves", {"article": bad}),
            ("moves", {"article": "ferry", "story": bad}),
            (f"stories/{result['story']}/merge", {"into": bad}),
        ):
            assert api.post(f"{WIRE}/{path}", content=json.dumps(body)).status_code in (404, 422)
    assert refusal(api.get(f"{WIRE}/stories?cursor={'9' * 30}")) == (422, "invalid_cursor")
    assert refusal(api.get(f"{WIRE}/stories?limit=0")) == (422, "invalid_request")
    assert refusal(api.get("/collections/other/articles")) == (404, "unknown_collection")


def test_writes_do_not_disturb_a_listing(api):
    articles = unrelated(6)
    add(api, *articles[:5])
    first = api.get(f"{WIRE}/articles?limit=2").json()
    api.delete(f"{WIRE}/articles/other-1")
    add(api, articles[0] | {"title": "Edited"}, articles[5])
    rest = every(api, f"{WIRE}/articles", limit=2, cursor=first["next_cursor"])
    assert [each["id"] for each in first["items"] + rest] == [each["id"] for each in articles]


def test_long_articles_are_stored_whole_and_shorten_their_page(api, monkeypatch):
    monkeypatch.setattr("samestory.collection.reading.views._PAGE_CHARS", 100_000)
    articles = [each | {"text": " ".join([each["text"]] * 200)} for each in unrelated(3)]
    assert "truncated" in [warning["code"] for warning in add(api, *articles)[0]["warnings"]]
    assert len(api.get(f"{WIRE}/articles").json()["items"]) == 2
    assert [each["text"] for each in every(api, f"{WIRE}/articles")] == [each["text"] for each in articles]


def test_the_export_is_training_data(client, tmp_path):
    add(client, *(each for article in unrelated(40) for each in reprints(article, 2)))
    export = tmp_path / "export.jsonl"
    export.write_text("\n".join(map(json.dumps, every(client, f"{WIRE}/articles"))))
    assert load_dataset(export).pairs


def test_the_limit_and_the_key_apply(make_client):
    client = make_client(max_articles=2, api_key="secret")
    for path in ("/dedup", f"{WIRE}/articles"):
        assert refusal(client.post(path, json={"articles": []})) == (401, "unauthorized")
        reply = client.post(path, json={"articles": FEED}, headers={"Authorization": "Bearer secret"})
        assert refusal(reply) == (422, "too_many_articles")
