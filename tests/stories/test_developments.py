"""News and its repeats, in a batch and on arrival."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from samestory.records.article import Article
from samestory.scoring.judge import Judge
from samestory.scoring.reading import Reading
from samestory.scoring.scorer import Scorer
from samestory.stories import developments
from samestory.stories.batch.grouping import group_articles
from samestory.stories.batch.outcomes import outcomes_of
from samestory.stories.developments import develop, join
from samestory.stories.summary import additions, summarise
from samestory.text.content import Content
from samestory_training.evaluation.feeds import numbered
from tests.articles import FERRY, FERRY_RETOLD

CASES = {
    case["id"]: case
    for case in map(json.loads, Path(__file__).with_name("developments.jsonl").read_text().splitlines())
}
KNOWN_FAILURES = {}
ARREST = CASES["arrest"]["feed"]


def in_a_batch(client, feed):
    stories = client.post("/dedup", json={"articles": feed}).json()["stories"]
    found = {
        each: (story["id"], development["id"])
        for story in stories
        for development in story["developments"]
        for each in development["articles"]
    }
    return [found[article["id"]] for article in feed]


def on_arrival(client, feed):
    client.put("/collections/feed", json={})
    replies = [client.post("/collections/feed/articles", json={"articles": [each]}).json() for each in feed]
    return [(result["story"], result["development"]) for reply in replies for result in reply["results"]]


def each_case():
    for name in CASES:
        for way in (in_a_batch, on_arrival):
            reason = KNOWN_FAILURES.get(f"{name}-{way.__name__}")
            marks = [pytest.mark.xfail(strict=True, reason=reason)] if reason else []
            yield pytest.param(way, CASES[name], id=f"{name}-{way.__name__}", marks=marks)


def rows_of(judge, records):
    """Known by their positions, as the rows of a file without ids are."""
    ids = list(map(str, range(len(records))))
    return outcomes_of(group_articles(judge, list(map(Article.from_record, records)), ids), ids)


@pytest.fixture
def judge(engine):
    return Judge.of(engine.scorer())


@pytest.fixture
def lexicon(engine):
    return engine.bundle().task("granular").lexicon


@pytest.mark.parametrize(("way", "case"), list(each_case()))
def test_a_case(client, way, case):
    found = [numbered(level).tolist() for level in zip(*way(client, case["feed"]), strict=True)]
    assert found == [case["stories"], case["developments"]]


def test_repeats_names_the_earliest_article_and_a_copy_follows_its_original(judge):
    reprint = ARREST[2] | {"published": "2026-03-05T08:00:00Z"}
    rows = rows_of(judge, [reprint, *reversed(ARREST)])
    assert [row.repeats for row in rows] == ["2", "2", None, "4", None]
    assert rows[0].relation == "copy" and rows[0].development == rows[2].development


def test_ids_last_when_rows_are_added_and_positions_change(judge):
    before = rows_of(judge, [ARREST[0], ARREST[2]])
    after = rows_of(judge, [*CASES["toll"]["feed"], *ARREST])
    assert [(row.story, row.development) for row in before] == [
        (row.story, row.development) for row in after[4::2]
    ]


def test_generic_articles_that_read_the_same_get_their_own_ids(judge):
    rows = rows_of(judge, [{"title": "Breaking news"}] * 2)
    assert len({each for row in rows for each in (row.story, row.development)}) == 4


@pytest.mark.parametrize(("threshold", "count"), [(0, 1), (1, 4)])
def test_the_threshold_trades_repeats_for_news(client, threshold, count):
    reply = client.post("/dedup", json={"articles": ARREST, "development_threshold": threshold}).json()
    assert [len(story["developments"]) for story in reply["stories"]] == [count]


def test_known_developments_never_merge_and_new_ones_count_on(judge):
    first, second, third, fourth = Reading.of_many(judge.scorer, list(map(Article.from_record, ARREST)))
    assert develop(judge, [third, fourth], [[first], [second]]) == [2, 2]
    assert develop(judge, [fourth], [[], [first, second], [third]]) == [2]
    assert join(np.ones((3, 3)), [0, 1], 0.5) == [0]


def test_a_large_story_is_developed_in_steps(judge, monkeypatch):
    monkeypatch.setattr(developments, "_ARRIVALS_AT_ONCE", 2)
    monkeypatch.setattr(developments, "_MOST_KNOWN", 3)
    readings = Reading.of_many(judge.scorer, list(map(Article.from_record, ARREST * 2)))
    assert develop(judge, readings) == [0, 0, 1, 1] * 2


def test_two_full_reports_of_one_happening_are_one_development(judge):
    articles = [
        each | {"text": each["text"] * 3} for each in (FERRY, FERRY | {"title": FERRY_RETOLD["title"]})
    ]
    assert develop(judge, Reading.of_many(judge.scorer, list(map(Article.from_record, articles)))) == [0, 0]


def test_a_bundle_without_the_levels_has_a_plain_rule(judge, engine):
    bundle = judge.scorer.bundle
    model = bundle.task("granular")
    settings = model.settings.model_copy(update={"story": None, "development": None})
    tasks = {"granular": replace(model, settings=settings, story=None, development=None)}
    plain = Judge.of(
        Scorer(
            replace(bundle, tasks=tasks), engine.batchers[bundle.encoder_of("granular")], judge.scorer.cache
        )
    )
    feed = [*CASES["denial"]["feed"][::2], ARREST[0]]
    assert develop(plain, Reading.of_many(plain.scorer, list(map(Article.from_record, feed)))) == [0, 0, 1]


@pytest.mark.parametrize(
    "title",
    [
        "Kirkwall+ferry%3A+84+rescued+off+Shapinsay",
        "Kirkwall%20ferry:%2084%20rescued%20off%20Shapinsay",
        "VIDEO: Kirkwall ferry: 84 rescued off Shapinsay | Orkney Herald",
    ],
)
def test_a_title_is_clean(lexicon, title):
    assert summarise([Content(title, "")], lexicon).title == "Kirkwall ferry: 84 rescued off Shapinsay"


def test_a_title_is_central_however_often_a_side_remark_is_reprinted(lexicon):
    titles = [
        *["Captain's dog safe after a wet night"] * 5,
        "Why did the Kirkwall ferry run aground?",
        "Kirkwall ferry runs aground with 84 aboard",
        "84 rescued from Kirkwall ferry",
    ]
    assert summarise([Content(title, "") for title in titles], lexicon).lead == 6


def test_what_a_development_adds(lexicon):
    titles = [Content(each["title"], "") for each in CASES["toll"]["feed"]]
    assert additions(titles[:2], [], lexicon) == []
    added = set(additions(titles[2:], titles[:2], lexicon))
    assert {"toll", "27"} <= added and not added & {"Tarvik", "bus"}
