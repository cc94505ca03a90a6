import json
from pathlib import Path

from tests.calls import WIRE, add, every, move, refusal
from tests.news import FERRY, FERRY_REPRINT, FERRY_RETOLD, STRIKE

TEASER = {"id": "teaser", "title": FERRY["title"], "text": FERRY["text"].partition(". ")[0] + "."}


def marks(api):
    return {each["id"]: (each["relation"], each["copy_of"]) for each in every(api, f"{WIRE}/articles")}


def test_the_full_text_after_a_teaser_is_no_copy(api):
    results = add(api, TEASER, FERRY, FERRY_REPRINT)
    assert [(each["relation"], each["copy_of"]) for each in results] == [
        ("new", None),
        ("same_event", None),
        ("copy", "ferry"),
    ]


def test_a_mark_is_decided_again_when_its_reason_goes(api):
    add(api, FERRY, FERRY_REPRINT, TEASER)
    api.delete(f"{WIRE}/articles/ferry")
    assert marks(api) == {"ferry-reprint": ("same_event", None), "teaser": ("copy", "ferry-reprint")}
    [edited] = add(
        api, TEASER | {"text": TEASER["text"] + " Two divers, Ola Brekke and Tam Isbister, drowned."}
    )
    assert (edited["relation"], edited["copy_of"]) == ("same_event", None)
    assert add(api, TEASER)[0]["copy_of"] == "ferry-reprint"
    add(api, FERRY_RETOLD | {"id": "ferry-reprint"})
    assert marks(api)["teaser"] == ("same_event", None)
    add(api, FERRY)
    move(api, ["ferry"], None)
    assert all(copy_of is None for _, copy_of in marks(api).values())


def test_a_resend_keeps_what_it_leaves_out(api):
    metadata = {"desk": "sea", "odd": ["\0", 1.5, None, 2**70], "z": 1, "a": 2}
    add(api, FERRY | {"source": "Harbour Post", "language": "de", "metadata": metadata})
    [bare] = add(api, {"id": "ferry", "title": FERRY["title"], "text": " ", "url": "https://post.example/1"})
    stored = api.get(f"{WIRE}/articles/ferry").json()
    assert bare["status"] == "unchanged"
    assert (stored["text"], stored["source"], stored["language"]) == (FERRY["text"], "Harbour Post", "de")
    assert json.dumps(stored["metadata"]) == json.dumps(metadata)
    [tagged, unknown] = add(
        api, {"id": "ferry", "metadata": {}, "source": "Wire"}, {"id": "x", "source": "Wire"}
    )
    assert (tagged["status"], unknown["error"]["code"]) == ("unchanged", "empty_article")
    assert api.get(f"{WIRE}/articles/ferry").json().items() >= {"source": "Wire", "metadata": {}}.items()


def test_stored_text_is_not_cleaned_again(api):
    text = "<p>Use the &amp;lt;script&amp;gt; tag and then the Tarnby portal leaks the Quillon rates.</p>"
    add(api, {"id": 1, "text": text})
    assert add(api, {"id": 2, "text": text})[0]["copy_of"] == "1"


def test_better_cleaning_does_not_make_a_resend_an_edit(api, monkeypatch):
    add(api, FERRY)
    monkeypatch.setattr("samestory.text.content.plain_text", str.upper)
    assert add(api, FERRY)[0]["status"] == "unchanged"
    assert add(api, FERRY | {"title": "Aground"})[0]["status"] == "updated"


def test_a_takedown_does_not_come_back(api):
    add(api, FERRY)
    for _ in range(2):
        assert api.delete(f"{WIRE}/articles/ferry?suppress=true").status_code == 204
    assert [(each["status"], each["story"]) for each in add(api, FERRY)] == [("suppressed", None)]
    assert api.delete(f"{WIRE}/suppressions/ferry").status_code == 204
    assert refusal(api.delete(f"{WIRE}/suppressions/ferry")) == (404, "unknown_article")
    assert add(api, FERRY)[0]["status"] == "created"


def test_retention_can_count_from_publication(api):
    add(api, FERRY | {"published": "2020-01-01"})
    api.put(WIRE, json={"retention_days": 30, "retention_from": "published"})
    results = add(api, FERRY | {"published": "2020-01-01"}, STRIKE)
    assert [each["status"] for each in results] == ["expired", "created"]
    assert list(marks(api)) == ["strike"]


def test_every_tools_record_is_stored_with_its_fields(client):
    cases = Path(__file__).parents[2] / "records/records.jsonl"
    for number, case in enumerate(map(json.loads, cases.read_text().splitlines())):
        [result] = add(client, case["record"], to=f"/collections/c{number}")
        [stored] = every(client, f"/collections/c{number}/articles")
        for name, expected in case["expect"].items():
            assert stored[name] == expected or expected in stored[name], (case["id"], result)


def test_ids_are_made_on_request_and_come_again(api):
    body = {"articles": [{"title": FERRY["title"]}, STRIKE, {"title": "?"}], "make_ids": True}
    first, again = (api.post(f"{WIRE}/articles", json=body).json()["results"] for _ in range(2))
    assert (again[0]["id"], again[0]["status"]) == (first[0]["id"], "unchanged")
    assert (first[1]["id"], first[2]["error"]["code"]) == ("strike", "empty_article")
