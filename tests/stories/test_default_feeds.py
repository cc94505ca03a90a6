"""Fictional, model-labelled feeds, sent with no setting at all."""

import json
from pathlib import Path

import pytest

from tests.stories.test_feeds import numbered, relations

CASES = list(map(json.loads, Path(__file__).with_name("default_feeds.jsonl").read_text("utf-8").splitlines()))


def in_a_batch(client, articles):
    stories = client.post("/dedup", json={"articles": articles}).json()["stories"]
    found = {each: (story["id"], each in story["copy_of"]) for story in stories for each in story["articles"]}
    return [found[article["id"]] for article in articles]


def in_a_collection(client, articles):
    results = client.post("/collections/feed/articles", json={"articles": articles}).json()["results"]
    return [(result["story"], result["relation"] == "copy") for result in results]


@pytest.mark.parametrize("group", [in_a_batch, in_a_collection])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_case(client, group, case):
    found = relations(group(client, numbered(case["feed"])))
    assert all(relation in allowed for relation, allowed in zip(found, case["expect"], strict=True)), found
