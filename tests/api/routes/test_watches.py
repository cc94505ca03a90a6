import time
from threading import Timer

import pytest

from samestory.collection.editing import watching
from tests.calls import WIRE, add, alerts_of, every, merge, move, refusal, watch
from tests.news import FEED, FERRY, FERRY_REPRINT, FERRY_RETOLD, FOSSIL, STRIKE, reprints

ALL = f"{WIRE}/watches/all"


def alerted(api, name="all"):
    return [each["article"]["id"] for each in alerts_of(api, name)]


def test_each_piece_of_news_alerts_once(api):
    watch(api, "all")
    for article in FEED:
        add(api, article)
    add(api, *FEED)
    news = every(api, f"{WIRE}/articles", repeats=False)
    alerts = alerts_of(api, "all")
    assert [each["article"] for each in alerts] == news and len(news) < len(FEED)
    assert [each["development"] for each in alerts] == every(api, f"{WIRE}/developments")


def test_a_watch_is_stored_listed_replaced_and_deleted(api):
    made = watch(api, "all", q=" ferry ", language="EN-gb", source="", min_sources=None)
    assert made.items() >= {"q": "ferry", "language": "en", "source": None, "min_sources": 1}.items()
    assert watch(api, "all", q="ferry", language="en") == made == api.get(ALL).json()
    add(api, FERRY, STRIKE)
    cursor = api.get(f"{ALL}/alerts").json()["next_cursor"]
    other, changed = watch(api, "other"), watch(api, "all")
    assert every(api, f"{WIRE}/watches", limit=1) == [changed, other] and changed["q"] is None
    add(api, FERRY_REPRINT, FOSSIL)
    assert alerted(api) == ["ferry", "fossil"]
    assert len(api.get(f"{ALL}/alerts", params={"cursor": cursor}).json()["items"]) == 1
    assert api.delete(ALL).status_code == 204
    for reply in (api.get(ALL), api.delete(ALL), api.get(f"{ALL}/alerts")):
        assert refusal(reply) == (404, "unknown_watch")
    watch(api, "all")
    assert refusal(api.get(f"{ALL}/alerts", params={"cursor": cursor})) == (410, "cursor_expired")
    assert api.delete(WIRE).status_code == 204
    add(api, FERRY)
    assert every(api, f"{WIRE}/watches") == []


def test_a_watch_finds_what_a_listing_finds(api):
    queries = ["ferry", "FERRY orkney", "tram OR jaw", '"ran aground"', '"aground ran"', "-ferry", "Inês"]
    queries += [
        "lisbon -sitravia",
        '"aboard the ferry"',
        "11-year-old",
        "ferr",
        "渡轮",
        "轮渡",
        'a -"of six"',
    ]
    filters = [{"q": each} for each in queries] + [{"source": "WIRE"}, {"language": "zh"}]
    filters += [{"q": "ferry", "source": "Post"}, {"source": "*OS*"}, {"q": "ferr* OR lisb* -kirk*"}]
    for number, each in enumerate(filters):
        watch(api, number, **each)
    add(api, FERRY | {"source": "Wire"}, STRIKE | {"source": "Post"}, FOSSIL)
    add(api, {"id": "zh", "title": "渡轮在浓雾中搁浅", "language": "zh"})
    listed = [[x["id"] for x in every(api, f"{WIRE}/articles", **each)] for each in filters]
    assert [alerted(api, number) for number in range(len(filters))] == listed
    assert sum(map(bool, listed)) == 13


def test_what_was_stored_before_does_not_alert_when_resent_edited_or_moved(api):
    add(api, *FEED)
    watch(api, "all")
    add(api, *FEED, FOSSIL | {"text": FOSSIL["text"] + " It goes on show in May."})
    move(api, ["ferry-reprint"], None)
    assert alerted(api) == []


def test_an_edit_alerts_if_only_now_it_matches(api):
    watch(api, "all", q="inquiry")
    add(api, FERRY)
    for words in (" An inquiry has begun.", " The inquiry goes on.", "", " An inquiry."):
        add(api, FERRY | {"text": FERRY["text"] + words})
        assert alerted(api) == ["ferry"]


def test_a_watch_waits_for_sources_which_need_not_match(api):
    watch(api, "all", min_sources=2)
    watch(api, "post", source="Post", min_sources=3)
    for article, source, expected in zip(
        reprints(FERRY, 5),
        ("Post", "post", "Wire", "Herald", "Times"),
        ([], [], ["ferry-2"], ["ferry-2", "ferry-0"], ["ferry-2", "ferry-0"]),
        strict=True,
    ):
        add(api, article | {"source": source})
        assert alerted(api) + alerted(api, "post") == expected


def test_a_split_alerts_on_the_untold_part_and_a_merge_on_nothing(api):
    watch(api, "all")
    ferry, _, strike = add(api, FERRY, FERRY_REPRINT, STRIKE)
    moved = move(api, ["ferry-reprint"], ferry["story"], development=None)
    first, second, third = alerts_of(api, "all")
    assert (second["follows"], third["follows"]) == (None, first["id"])
    assert third["development"]["id"] == moved["development"]
    api.delete(f"{WIRE}/corrections/{moved['correction']}")
    merge(api, strike["story"], ferry["story"])
    move(api, ["ferry-reprint"], None)
    assert alerted(api) == ["ferry", "strike", "ferry-reprint"]


def test_a_deleted_articles_alert_passes_on_and_keeps_none_of_its_words(api):
    watch(api, "all")
    watch(api, "aground", q="aground")
    ferry, *_ = add(api, FERRY, FERRY_RETOLD, FOSSIL)
    move(api, ["ferry-retold"], None, development=ferry["development"])
    before = alerts_of(api, "all")
    api.delete(f"{WIRE}/articles/ferry", params={"suppress": True})
    api.delete(f"{WIRE}/articles/fossil")
    [after] = alerts_of(api, "all")
    assert after["article"]["id"] == "ferry-retold" and after["id"] in [each["id"] for each in before]
    assert "aground" not in str(after) and alerted(api, "aground") == []
    add(api, FOSSIL, FERRY_RETOLD | {"id": "late", "text": FERRY_RETOLD["text"] + " It ran aground."})
    assert (alerted(api), alerted(api, "aground")) == (["ferry-retold"], [])


def test_alerts_are_paged_and_each_has_its_cursor(api):
    watch(api, "all")
    add(api, FERRY, STRIKE)
    latest = api.get(f"{ALL}/alerts", params={"cursor": "latest", "wait": 30}).json()
    add(api, FOSSIL)
    page = api.get(f"{ALL}/alerts", params={"limit": 2}).json()
    assert page["more"] and latest["items"] == []
    cursors = page["items"][0]["cursor"], page["next_cursor"], latest["next_cursor"]
    assert [len(alerts_of(api, "all", cursor=each)) for each in cursors] == [2, 1, 1]
    assert [alerts_of(api, "all", last=each)[0]["article"]["id"] for each in (2, 9)] == ["strike", "ferry"]
    assert refusal(api.get(f"{ALL}/alerts", params={"cursor": "x"})) == (422, "invalid_cursor")


@pytest.mark.slow
def test_a_waiting_request_gets_its_own_watchs_alert_from_another_replica(api, make_client, database_url):
    watch(api, "all", q="pterosaur")
    watch(api, "other")
    replica, started = make_client(database=database_url), time.monotonic()
    for delay, article in ((0.1, FERRY), (0.6, FOSSIL)):
        Timer(delay, add, [replica, article]).start()
    assert [x["article"]["id"] for x in alerts_of(api, "all", wait=30)] == ["fossil"]
    cursor = api.get(f"{ALL}/alerts").json()["next_cursor"]
    Timer(0.3, replica.delete, [ALL]).start()
    assert refusal(api.get(f"{ALL}/alerts", params={"cursor": cursor, "wait": 30})) == (404, "unknown_watch")
    assert time.monotonic() - started < 30


@pytest.mark.parametrize(
    "body",
    [
        {"q": "?!"},
        {"q": "a" * 501},
        {"q": "a\0"},
        {"source": "a" * 501},
        {"language": "xx1"},
        {"min_sources": 0},
        {"min_sources": 2**40},
        {"min_sources": "2"},
        {"query": "ferry"},
    ],
)
def test_a_bad_filter_is_named_and_makes_nothing(client, body):
    reply = client.put(ALL, json=body)
    assert refusal(reply) == (422, "invalid_request") and reply.json()["detail"].startswith(*body)
    assert client.get(WIRE).status_code == 404


def test_names_and_numbers_of_watches_are_limited(client, monkeypatch):
    monkeypatch.setattr(watching, "MOST_WATCHES", 1)
    for name in ("a" * 101, ".a", "a%00", "a b"):
        assert refusal(client.put(f"{WIRE}/watches/{name}")) == (422, "invalid_name")
    assert client.put(ALL, content=rb'{"source": "\ud800"}').status_code in (400, 422)
    watch(client, "all")
    watch(client, "all", q="ferry")
    assert refusal(client.put(f"{WIRE}/watches/more")) == (422, "too_many_watches")
