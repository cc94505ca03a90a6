import pytest

from tests.calls import WIRE, Mirror, add, every, merge, move, refusal
from tests.compatibility.newsroom import FIRE
from tests.news import FOSSIL

NEWS = ["fire-0", "fire-2"]


@pytest.fixture
def fire(api):
    """Two reports of a fire and two of an arrest, as one story."""
    sources = ["Tarnby Post", "Wire", "Tarnby Post", "Coast Radio"]
    records = [each | {"story": "fire", "source": source} for each, source in zip(FIRE, sources, strict=True)]
    return [add(api, each, keep_stories=True)[0] for each in records]


def ids(api, **filters):
    return [each["id"] for each in every(api, f"{WIRE}/articles", **filters)]


def places(api):
    return {x["id"]: (x["story"], x["development"], x["repeats"]) for x in every(api, f"{WIRE}/articles")}


def test_news_is_told_from_a_repeat_on_arrival(api, fire):
    assert [each["repeats"] for each in fire] == [None, "fire-0", None, "fire-2"]
    [copy] = add(api, FIRE[3] | {"id": "copy"})
    assert (copy["copy_of"], copy["development"], copy["repeats"]) == (
        "fire-3",
        fire[2]["development"],
        "fire-2",
    )
    assert ids(api, repeats=False) == NEWS
    assert ids(api, development=fire[0]["development"]) == ["fire-0", "fire-1"]
    assert refusal(api.get(f"{WIRE}/articles?development=none")) == (404, "unknown_development")
    Mirror().assert_follows(api)


def test_cards_say_what_is_new(api, fire):
    add(api, FOSSIL | {"published": "2025-05-13"})
    first, second = every(api, f"{WIRE}/developments", story="fire", limit=1)
    assert (first["adds"], first["size"], first["sources"], first["matched"]) == ([], 2, 2, None)
    assert "arson" in second["adds"] and "Quillon" not in second["adds"]
    assert second["title"] == second["lead"]["title"] and second["lead"]["id"] in ("fire-2", "fire-3")
    assert api.get(f"{WIRE}/developments/{second['id']}").json() == second
    story = api.get(f"{WIRE}/stories/fire").json()
    assert (story["developments"], story["latest"], story["title"]) == (2, second, story["lead"]["title"])
    for listing in ("stories", "developments"):
        [found] = every(api, f"{WIRE}/{listing}", source="coast radio")
        assert (found["lead"]["id"], found["matched"]) == ("fire-3", 1)


@pytest.mark.parametrize("sort", ["size", "sources", "originals", "latest", "rising"])
def test_a_days_listing_holds_only_that_days_news(api, fire, sort):
    add(api, FIRE[0] | {"id": "late", "published": "2025-05-13T12:00Z"}, FOSSIL | {"published": "2025-05-13"})
    listed = every(api, f"{WIRE}/developments", since="2025-05-13", until="2025-05-14", sort=sort, limit=1)
    assert [each["size"] for each in listed] == [2, 1] and listed[0]["id"] == fire[2]["development"]


def test_the_next_article_is_the_news_once_the_first_has_gone(api, fire):
    follower = Mirror()
    follower.assert_follows(api)
    api.delete(f"{WIRE}/articles/fire-0")
    assert ids(api, repeats=False) == ["fire-1", "fire-2"]
    follower.assert_follows(api)


def test_an_editor_moves_articles_between_developments_and_undoes_it(api, fire):
    before = places(api)
    joined = move(api, ["fire-2", "fire-3"], None, development=fire[0]["development"])
    assert (joined["story"], joined["repeats"], ids(api, repeats=False)) == ("fire", "fire-0", ["fire-0"])
    parted = move(api, ["fire-1"], "fire", development=None)
    assert parted["repeats"] is None and move(api, ["fire-1"], "fire", development=None) == parted
    listed = every(api, f"{WIRE}/corrections")[1]
    assert (listed["from_developments"], listed["to_developments"]) == (
        [before["fire-2"][1]],
        [before["fire-0"][1]],
    )
    for each in (joined, parted):
        assert api.delete(f"{WIRE}/corrections/{each['correction']}").status_code == 204
    assert places(api) == before


def test_a_move_to_a_story_finds_the_development_that_it_repeats(api, fire):
    [fossil] = add(api, FOSSIL)
    assert move(api, ["fire-3"], None)["repeats"] is None
    assert move(api, ["fire-3"], "fire")["repeats"] == "fire-2"
    body = {"article": "fire-3", "story": "fire", "development": fossil["development"]}
    assert refusal(api.post(f"{WIRE}/moves", json=body)) == (422, "invalid_request")
    assert merge(api, fossil["story"], "fire")["developments"] == 3


def test_kept_developments_may_be_counted_from_one_in_each_story(api):
    named = zip([*FIRE, FOSSIL], ["fire"] * 4 + ["fossil"], [1, 2, 2, 1, 1], strict=True)
    results = add(api, *(x | {"story": story, "development": n} for x, story, n in named), keep_stories=True)
    assert [each["development"] for each in results] == ["1", "2", "2", "1", "fossil.1"]


def test_the_threshold_trades_swallowed_news_for_repeats(api):
    api.put(WIRE, json={"development_threshold": 1})
    add(api, *FIRE)
    assert len(ids(api, repeats=False)) == len(FIRE)
