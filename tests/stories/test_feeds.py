"""Whole feeds, as one batch and one article at a time."""

import json
from itertools import product
from pathlib import Path

import pytest

from tests.calls import WIRE, add, stored_stories
from tests.stories.feeds import FEEDS, HEADLINES, LIVE_BLOG, MASTHEAD, ROUND_UPS

CASES = list(map(json.loads, Path(__file__).with_name("feeds.jsonl").read_text("utf-8").splitlines()))
KNOWN_FAILURES = {
    "paraphrase-1-news-in_a_collection": "the two headlines share too few words",
    "paraphrase-2-news": "the two headlines share too few words",
}


def numbered(feed):
    return [article | {"id": str(number)} for number, article in enumerate(feed)]


def in_a_batch(client, feed, model="news", name=None):
    """Each article's story, and whether it is a copy."""
    stories = client.post("/dedup", json={"articles": numbered(feed), "model": model}).json()["stories"]
    found = {
        each: (story["representative"], each in story["copy_of"])
        for story in stories
        for each in story["articles"]
    }
    return [found[article["id"]] for article in numbered(feed)]


def in_a_collection(client, feed, model="news", name="feed"):
    assert client.put(f"/collections/{name}", json={"model": model}).is_success
    results = client.post(f"/collections/{name}/articles", json={"articles": numbered(feed)}).json()[
        "results"
    ]
    return [(result["story"], result["relation"] == "copy") for result in results]


@pytest.fixture(params=[in_a_batch, in_a_collection])
def group(request, client):
    return lambda *arguments: request.param(client, *arguments)


def letters(placed):
    stories = list(dict.fromkeys(story for story, _ in placed))
    return "".join(
        chr((ord("A") if is_copy else ord("a")) + stories.index(story)) for story, is_copy in placed
    )


def relations(placed):
    seen = [story for story, _ in placed]
    return [
        "new" if story not in seen[:place] else "copy" if is_copy else "same_event"
        for place, (story, is_copy) in enumerate(placed)
    ]


def each_case():
    for case, way in product(CASES, (in_a_batch, in_a_collection)):
        for model in case["models"]:
            name = f"{case['id']}-{model}"
            reason = KNOWN_FAILURES.get(name) or KNOWN_FAILURES.get(f"{name}-{way.__name__}")
            marks = [pytest.mark.xfail(strict=True, reason=reason)] if reason else []
            yield pytest.param(way, case, model, id=f"{name}-{way.__name__}", marks=marks)


@pytest.mark.parametrize(("way", "case", "model"), list(each_case()))
def test_a_case(client, way, case, model):
    found = relations(way(client, case["feed"], model))
    assert all(relation in allowed for relation, allowed in zip(found, case["expect"], strict=True)), found


@pytest.mark.parametrize("name", FEEDS)
def test_the_signs_beside_the_model(group, name):
    feed, expected = FEEDS[name]
    assert letters(group(feed)) == expected


@pytest.mark.parametrize("feed", ROUND_UPS, ids=["first", "reprinted", "between"])
def test_a_round_up_does_not_bridge_two_events(group, feed):
    stories = {article.get("id"): story for article, (story, _) in zip(feed, group(feed), strict=True)}
    assert stories["ferry-retold"] != stories["strike-retold"]


def test_a_live_blog_is_no_sign(group):
    assert letters(group(LIVE_BLOG)) == "abcde"


def test_regrouping_parts_a_live_blogs_first_items_once_it_shows_itself(client):
    client.put(WIRE, json={"auto_merge": True})
    for article in numbered(LIVE_BLOG):
        add(client, article)
    assert stored_stories(client) == [[each["id"]] for each in numbered(LIVE_BLOG)]


def test_a_template_is_reported(client):
    feed = numbered({"title": title, "text": MASTHEAD} for title in HEADLINES[:2])
    warnings = client.post("/dedup", json={"articles": feed}).json()["warnings"]
    assert {each["id"] for each in warnings if each["code"] == "template"} == {"0", "1"}
    _, second = client.post("/collections/wire/articles", json={"articles": feed}).json()["results"]
    assert "template" in [each["code"] for each in second["warnings"]]
