import random

import pytest

from samestory.scoring.judge import Judge
from tests.calls import refusal
from tests.news import (
    FEED,
    FERRY,
    FERRY_RETOLD,
    FOSSIL,
    STORIES,
    STRIKE,
    STRIKE_RETOLD,
    reprints,
    unrelated,
)


def dedup(client, articles, **options):
    reply = client.post("/dedup", json={"articles": articles, **options})
    assert reply.status_code == 200, reply.text
    return reply.json()


def groups(reply):
    return [story["articles"] for story in reply["stories"]]


@pytest.fixture
def scored(monkeypatch):
    """The number of pairs in each call to the scorer."""
    counts, weigh = [], Judge.weigh
    monkeypatch.setattr(Judge, "weigh", lambda self, pairs: counts.append(len(pairs)) or weigh(self, pairs))
    return counts


@pytest.mark.parametrize("method", ["fast", "hybrid", "paper"])
def test_a_feed_is_grouped_with_its_copies_marked(client, method):
    reply = dedup(client, FEED, method=method)
    assert groups(reply) == STORIES
    assert [story["copies"] for story in reply["stories"]] == [[["ferry", "ferry-reprint"]], [], []]
    assert all(story["representative"] in story["articles"] for story in reply["stories"])
    assert (reply["errors"], reply["model"]["method"]) == ([], method)


def test_input_order_makes_no_difference(client):
    articles = [*FEED, *reprints(STRIKE, 25), *unrelated(5), FOSSIL | {"id": "twin"}]
    expected = dedup(client, articles)["stories"]
    for seed in range(3):
        assert dedup(client, random.Random(seed).sample(articles, len(articles)))["stories"] == expected


def test_a_round_up_does_not_chain_two_stories(client):
    both = {"id": "both", "text": f"{FERRY['text']}\n{STRIKE['text']}"}
    stories = groups(dedup(client, [FERRY, FERRY_RETOLD, both, STRIKE, STRIKE_RETOLD]))
    assert not any({"ferry", "strike"} <= set(story) for story in stories)


def test_5000_identical_articles_are_scored_once(client, scored):
    (story,) = dedup(client, [FERRY["text"]] * 5000)["stories"]
    assert story["copies"] == [story["articles"]] == [list(map(str, range(5000)))]
    assert sum(scored) == 1


def test_many_reprints_of_two_reports_are_one_story_from_few_pairs(client, scored):
    (story,) = dedup(client, reprints(FERRY, 540) + reprints(FERRY_RETOLD, 60))["stories"]
    assert sorted(map(len, story["copies"])) == [60, 540]
    assert sum(scored) < 600 * 20


def test_a_story_with_more_reports_than_neighbours_is_whole(client):
    words = f"{FERRY['text']} {FERRY_RETOLD['text']}".split()
    reports = [" ".join(random.Random(seed).sample(words, 90)) for seed in range(200)]
    assert len(dedup(client, reports)["stories"]) == 1


def test_all_different_articles_stay_apart(client):
    assert len(dedup(client, unrelated(200))["stories"]) == 200


def test_generic_titles_and_notices_link_nothing(client):
    notice = "Please enable JavaScript to continue. Subscribe to our newsletter."
    reply = dedup(client, [{"title": "Breaking news"}] * 2 + [notice] * 2)
    assert groups(reply) == [["0"], ["1"], ["2"], ["3"]]
    assert {each["id"] for each in reply["warnings"] if each["code"] == "only_boilerplate"} == set("0123")


def test_the_representative_is_no_teaser(client):
    teaser = {"id": "a-teaser", "title": FERRY["title"], "text": FERRY["text"].split(". ")[0]}
    (story,) = dedup(client, [teaser, FERRY])["stories"]
    assert story["representative"] == "ferry"


def test_a_shared_excerpt_does_not_make_two_reports_copies(client):
    quote = "Captain Moira Flett said the Earl Thorvald lost its steering off Shapinsay, near Helliar Holm."
    reports = [each | {"text": f"{each['text']} {quote}"} for each in (FERRY, FERRY_RETOLD)]
    (story,) = dedup(client, [*reports, {"id": "quote", "text": quote}])["stories"]
    (copies,) = story["copies"]
    assert len(copies) == 2 and "quote" in copies


def test_the_threshold_replaces_the_tuned_one(client):
    assert len(dedup(client, [FERRY, FERRY_RETOLD], threshold=1)["stories"]) == 2
    assert len(dedup(client, [FERRY, FOSSIL | {"title": "Kirkwall"}], threshold=0)["stories"]) == 1


def test_faulty_articles_fail_alone(client):
    reply = dedup(client, [FERRY | {"id": 42}, STRIKE | {"id": "42"}, "No id", {"id": "blank"}, 7, FOSSIL])
    assert groups(reply) == [["42"], ["fossil"]]
    assert [(each["id"], each["position"], each["error"]["code"]) for each in reply["errors"]] == [
        ("42", 1, "duplicate_id"),
        (None, 2, "missing_id"),
        ("blank", 3, "empty_article"),
        (None, 4, "invalid_article"),
    ]


def test_small_and_odd_batches(client):
    assert dedup(client, [])["stories"] == []
    assert groups(dedup(client, ["", "the and of", "東京", "the and of"])) in (
        [["1", "3"], ["2"]],
        [["1"], ["2"], ["3"]],
    )
    assert refusal(client.post("/dedup", json={"articles": [], "model": "x"})) == (404, "unknown_model")
    assert refusal(client.post("/dedup", json={"articles": [], "treshold": 1})) == (422, "invalid_request")
