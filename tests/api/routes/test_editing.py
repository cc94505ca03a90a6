from samestory.collection import Collection, Filter, Listing
from samestory.collection.editing.retention import sweep
from samestory.records.dates import DAY
from tests.calls import WIRE, add, every, refusal, search, stored_stories
from tests.news import FEED, FERRY, FERRY_REPRINT, FERRY_RETOLD, FOSSIL, STRIKE, unrelated
from tests.servers import wait_for


def move(api, article, story):
    return api.post(f"{WIRE}/moves", json={"article": article, "story": story}).json()


def merge(api, story, into):
    return api.post(f"{WIRE}/stories/{story}/merge", json={"into": into}).json()


def test_a_move_survives_retries_and_edits(api):
    first, _ = add(api, FERRY, FERRY_RETOLD)
    moved = move(api, "ferry-retold", None)
    assert moved["manual"] and moved["story"] != first["story"]
    assert move(api, "ferry-retold", None) == moved
    (edited,) = add(api, FERRY_RETOLD | {"title": FERRY["title"]})
    assert (edited["story"], edited["relation"]) == (moved["story"], "same_event")
    assert [each["manual"] for each in every(api, f"{WIRE}/articles")] == [False, True]


def test_a_story_goes_with_its_last_article(api):
    ferry, strike = add(api, FERRY, STRIKE)
    assert move(api, "strike", ferry["story"])["story"] == ferry["story"]
    assert refusal(api.get(f"{WIRE}/stories/{strike['story']}")) == (404, "unknown_story")
    api.delete(f"{WIRE}/articles/ferry")
    assert [(each["size"], each["representative"]) for each in every(api, f"{WIRE}/stories")] == [
        (1, "strike")
    ]
    assert search(api, FERRY) == []


def test_a_match_that_left_the_story_is_replaced(api):
    add(api, *FEED)
    api.delete(f"{WIRE}/articles/ferry")
    (result,) = add(api, FERRY_REPRINT)
    assert (result["status"], result["relation"], result["match"]) == (
        "unchanged",
        "same_event",
        "ferry-retold",
    )


def test_merged_ids_go_on_resolving(api):
    ferry, strike, fossil = (each["story"] for each in add(api, FERRY, STRIKE, FOSSIL))
    assert merge(api, ferry, strike)["size"] == 2
    survivor = merge(api, strike, fossil)
    assert (survivor["id"], survivor["size"]) == (fossil, 3)
    assert merge(api, strike, fossil) == survivor
    del survivor["correction"]
    assert merge(api, ferry, strike).items() >= survivor.items()
    assert merge(api, fossil, ferry) == survivor | {"correction": None}
    assert api.get(f"{WIRE}/stories/{ferry}").json() == survivor
    assert every(api, f"{WIRE}/stories") == [survivor]
    assert [each["manual"] for each in every(api, f"{WIRE}/articles", story=ferry)] == [True, True, False]
    assert add(api, FERRY_REPRINT)[0]["story"] == fossil
    assert api.get(WIRE).json()["stories"] == 1
    assert api.delete(WIRE).status_code == 204


def test_retention_counts_from_arrival(store, monkeypatch):
    monkeypatch.setattr("samestory.collection.editing.retention._ARTICLES_PER_TRANSACTION", 2)
    start = store.clock()
    store.configure("wire", {"retention_days": 2})
    Collection(store, "wire").add([FERRY, *unrelated(4)])
    Collection(store, "kept").add([FERRY])
    store.clock = lambda: start + DAY
    Collection(store, "wire").add([FERRY, STRIKE | {"published": "2001-01-01"}])
    assert sweep(store.database, start + 1.5 * DAY) == 0
    assert sweep(store.database, start + 2.5 * DAY) == 5
    assert [each.representative for each in Collection(store, "wire").stories(Listing(Filter())).items] == [
        "strike"
    ]
    assert Collection(store, "kept").info().articles == 1


def test_a_write_does_not_match_what_has_expired(store):
    store.configure("wire", {"retention_days": 1, "window_hours": None})
    Collection(store, "wire").add([FERRY])
    later = store.clock() + 2 * DAY
    store.clock = lambda: later
    assert Collection(store, "wire").add([FERRY_REPRINT]).outcomes[0].relation == "new"


def test_a_server_sweeps_by_itself(make_client, monkeypatch):
    monkeypatch.setattr("samestory.collection.upkeep._SWEEP_SECONDS", 0.05)
    client = make_client()
    add(client, FERRY)
    client.put(WIRE, json={"retention_days": 1e-9})
    assert wait_for(lambda: stored_stories(client) == [])
