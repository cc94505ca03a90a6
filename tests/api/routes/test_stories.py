from datetime import UTC, datetime

import pytest

from tests.calls import WIRE, add, every, merge, refusal
from tests.news import FERRY, FERRY_REPRINT, FERRY_RETOLD, FOSSIL, STRIKE, STRIKE_RETOLD, unrelated

DAY = "2025-03-07T"


@pytest.fixture(params=[2000, 0], ids=["few", "many"])
def wire(api, monkeypatch, request):
    monkeypatch.setattr("samestory.collection.reading.filters._FEW", request.param)
    add(
        api,
        FERRY
        | {"published": f"{DAY}01:00Z", "source": "Harbour Post", "url": "https://www.post.example/a/1"},
        FERRY_REPRINT | {"published": f"{DAY}02:00Z", "source": "harbour post"},
        FERRY_RETOLD | {"published": f"{DAY}07:00Z", "source": "Harbour Post"},
        STRIKE | {"published": f"{DAY}08:00Z", "source": "Tejo", "language": "pt-PT"},
        STRIKE_RETOLD | {"published": f"{DAY}09:00Z", "url": "https://wire.example/2"},
        FOSSIL | {"published": f"{DAY}12:00Z", "source": "Tejo"},
    )
    return api


def named(client, **query):
    return [each["representative"] for each in every(client, f"{WIRE}/stories", limit=1, **query)]


def ids(client, **query):
    return [each["id"] for each in every(client, f"{WIRE}/articles", limit=2, **query)]


def test_a_card_says_what_a_story_is_and_who_ran_it(wire):
    ferry, strike, _ = every(wire, f"{WIRE}/stories")
    assert ferry["title"] in (FERRY["title"], FERRY_RETOLD["title"])
    assert {"Thorvald", "ferry"} <= set(ferry["keywords"])
    assert (ferry["size"], ferry["sources"], ferry["originals"], ferry["languages"]) == (3, 1, 2, ["en"])
    assert (ferry["first_published"], ferry["last_published"]) == (
        f"{DAY}01:00:00+00:00",
        f"{DAY}07:00:00+00:00",
    )
    assert (strike["sources"], strike["languages"]) == (2, ["en", "pt"])


def test_stories_are_sorted_and_filtered(wire):
    assert named(wire, sort="size") == ["ferry", "strike", "fossil"]
    assert named(wire, sort="sources") == ["strike", "fossil", "ferry"]
    assert named(wire, sort="originals") == ["strike", "ferry", "fossil"]
    assert named(wire, sort="latest") == ["fossil", "strike", "ferry"]
    assert named(wire, min_size=2) == ["ferry", "strike"]
    assert named(wire, source="TEJO", sort="latest") == ["fossil", "strike"]
    assert named(wire, language="pt") == named(wire, q="sitravia", sort="size") == ["strike"]
    assert named(wire, source="Tejo", q="lifeboats") == []


def test_a_range_counts_only_its_own_articles(wire):
    morning = {"since": f"{DAY}06:00Z", "until": f"{DAY}12:00Z"}
    top = every(wire, f"{WIRE}/stories", sort="size", limit=1, **morning)
    assert [(each["size"], each["in_range"]) for each in top] == [
        (2, {"size": 2, "sources": 2, "originals": 2}),
        (3, {"size": 1, "sources": 1, "originals": 1}),
    ]
    assert named(wire, **morning) == ["ferry", "strike"]
    assert named(wire, source="Tejo", **morning) == ["strike"]
    assert named(wire, sort="rising", since=f"{DAY}06:00Z", until=f"{DAY}13:00Z") == [
        "strike",
        "fossil",
        "ferry",
    ]
    assert named(wire, sort="rising", since=f"{DAY}06:00Z") == ["strike", "fossil", "ferry"]
    unescaped = wire.get(f"{WIRE}/articles?since={DAY}13:00:00+02:00").json()
    assert [each["id"] for each in unescaped["items"]] == ["fossil"]


def test_articles_are_filtered(wire):
    assert ids(wire, url="http://post.example/a/1/?utm_source=x#top") == ["ferry"]
    assert (
        ids(wire, relation="copy") == ids(wire, since=f"{DAY}02:00", until=f"{DAY}07:00") == ["ferry-reprint"]
    )
    assert ids(wire, source="wire.example") == ["strike-retold"]
    now = datetime.now(UTC).isoformat()
    add(wire, *unrelated(1))
    assert len(ids(wire, time="arrived", until=now)) == 6
    assert ids(wire, time="arrived", since=now) == ["other-0"]


def test_text_search(api):
    titles = [
        "Café Zoltán reopens in Øresby",
        "Zoltan's cafe shuts",
        "東京で地震、新幹線が停止",
        "Забастовка в ЛИССАБОНЕ",
        "京都の東で停電",
    ]
    add(
        api,
        *(
            {"id": number, "title": title, "text": "Reopens soon." * (number == 1)}
            for number, title in enumerate(titles)
        ),
    )
    for q, found in {
        "CAFÉ zoltan": "01", '"cafe zoltan"': "0", "cafe -oresby": "1", "shuts OR лиссабоне": "13",
        "cafe shuts OR 地震": "1", "東京": "2", "-cafe -東": "3",
        '"shuts reopens"': "", "“zoltan’s cafe": "1",
        "caf": "", "*": "", "NEAR(a b) AND '); --": "", "\0 cafe: &!": "01", "OR": "",
    }.items():  # fmt: skip
        assert "".join(ids(api, q=q)) == found, q
    add(api, {"id": 0, "title": "Bistro reopens"}, replace=True)
    api.delete(f"{WIRE}/articles/1")
    assert (ids(api, q="cafe"), ids(api, q="bistro")) == ([], ["0"])


@pytest.mark.parametrize("query", [{}, {"since": "2001-01-01"}])
def test_a_ranking_stays_whole_while_stories_grow(api, query):
    articles = unrelated(6)
    stories = [each["story"] for each in add(api, *articles)]
    first = api.get(f"{WIRE}/stories", params={"sort": "size", "limit": 2, **query}).json()
    add(api, articles[0] | {"id": "grows"}, articles[5] | {"id": "grows too"}, FERRY)
    merge(api, stories[4], stories[1])
    rest = every(api, f"{WIRE}/stories", sort="size", limit=2, cursor=first["next_cursor"], **query)
    assert [each["id"] for each in first["items"] + rest] == stories[::-1]


def test_a_bad_query_names_its_cause(api):
    add(api, FERRY)
    for query in ("since=yesterday", "sort=rising", "language=zzzz", "since=2025-02-01&until=2025-01-01"):
        reply = api.get(f"{WIRE}/stories?{query}")
        assert refusal(reply) == (422, "invalid_request")
        assert reply.json()["detail"].startswith(query.partition("=")[0])
    assert refusal(api.get(f"{WIRE}/stories?sort=size&cursor=7")) == (422, "invalid_cursor")


def test_search_can_look_past_the_window(api):
    add(api, FERRY | {"published": "2020-01-01", "url": "https://post.example/1"})
    inside = api.post(f"{WIRE}/search", json={"article": FERRY_RETOLD}).json()
    assert (inside["matches"], [each["code"] for each in inside["warnings"]]) == ([], ["outside_window"])
    [match] = api.post(f"{WIRE}/search", json={"article": FERRY_RETOLD, "window_hours": None}).json()[
        "matches"
    ]
    assert (match["title"], match["published"], match["source"]) == (
        FERRY["title"],
        "2020-01-01",
        "post.example",
    )
