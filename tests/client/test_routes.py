"""Against a real server."""

import asyncio
import json
import re
from datetime import UTC, datetime
from itertools import count, islice

import numpy as np
import pytest
from samestory_client import AsyncClient, Client, InvalidRequestError, NotFoundError, SamestoryError

from tests.calls import stories_of
from tests.news import FEED, FERRY, FERRY_RETOLD, STORIES, STRIKE, unrelated
from tests.servers import ROOT, running_server


def test_pairs_and_batches(client):
    verdict = client.same_event(FERRY, FERRY_RETOLD["text"], method="fast", explain=True)
    assert verdict.similar and verdict.probability > 0.5 and verdict.evidence["shared"]
    assert (verdict.model.method, json.loads(json.dumps(verdict))["relation"]) == ("fast", "same_event")
    assert client.same_topic(FERRY, FERRY).topics.keys() == {"a", "b"}
    results = list(client.score_pairs([(FERRY, STRIKE), (FERRY, FERRY), (FERRY, "?")], batch_size=2))
    assert [(each.position, each.similar) for each in results] == [(0, False), (1, True), (2, None)]
    assert [each.error and each.error.code for each in results] == [None, None, "empty_article"]
    assert sorted(story.articles for story in client.dedup(iter(FEED)).stories) == STORIES
    assert client.ready().status == "ready" and client.info().limits["max_pairs"] == 1000


def test_a_collections_life(client, wire):
    assert wire.configure(window_hours=None).window_hours is None
    results = list(wire.add([*FEED, {"text": "No id"}], batch_size=4))
    assert stories_of(results[:-1]) == stories_of(wire.articles(page_size=2)) == STORIES
    assert (results[-1].position, results[-1].error.code, results[0].error) == (6, "missing_id", None)
    assert sorted(story.size for story in wire.stories(page_size=1)) == [1, 2, 3]
    assert wire.story(results[0].story).representative == "ferry"
    assert wire.search(STRIKE, limit=1).matches[0].id == "strike"
    assert wire.name in [each.name for each in client.collections(page_size=1)]
    wire.drop()
    with pytest.raises(NotFoundError) as caught:
        wire.info()
    assert (caught.value.code, caught.value.status) == ("unknown_collection", 404) and caught.value.request_id


@pytest.mark.parametrize("name", ["..", ".", "https://example.org/caf%C3%A9/../b?c=1#d", "a b+é", 42])
def test_any_id_names_its_own_article_and_nothing_else(wire, name):
    list(wire.add([FERRY | {"id": name}, STRIKE]))
    assert wire.article(name).id == str(name)
    wire.delete_article(name)
    assert [each.id for each in wire.articles()] == ["strike"]


def test_records_may_hold_what_a_data_frame_holds(wire):
    when = datetime(2025, 5, 5, 8, tzinfo=UTC)
    record = {"id": np.int64(7), "title": FERRY["title"] + " \ud83d", "text": np.nan, "published": when}
    assert next(wire.add([record])).status == "created"
    assert wire.article(7).items() >= {"text": None, "published": when.isoformat()}.items()


def test_an_endless_source_is_read_only_as_far_as_needed(wire):
    endless = (FERRY | {"id": number} for number in count())
    assert len(list(islice(wire.add(endless, batch_size=3), 4))) == 4
    assert wire.info().articles == 6


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_a_frames_rows_are_taken(client, wire, library):
    when = datetime(2025, 5, 5, 8, tzinfo=UTC)
    columns = {
        "id": [2**60 + 1, 2],
        "title": [FERRY["title"], STRIKE["title"]],
        "text": [None, STRIKE["text"]],
        "published": [when, None],
        "rank": [None, 3],
    }
    module = pytest.importorskip(library)
    frame = module.table(columns) if library == "pyarrow" else module.DataFrame(columns)
    frame = frame.convert_dtypes() if library == "pandas" else frame
    assert [(each.status, each.error) for each in wire.add(frame)] == [("created", None)] * 2
    assert wire.article(2**60 + 1).items() >= {"text": None, "published": when.isoformat()}.items()
    assert wire.article(2).published is None
    grouping = client.dedup(frame)
    assert len(grouping.stories) == 2 and "bad_date" not in [each.code for each in grouping.warnings]


def test_a_frame_of_pairs(client):
    frame = pytest.importorskip("pandas").DataFrame(
        {"a": FERRY["text"], "b": [STRIKE["text"], FERRY["text"]]}
    )
    assert [each.similar for each in client.score_pairs(frame)] == [False, True]


def test_a_misspelt_filter_or_setting_is_refused(wire):
    wire.configure()
    with pytest.raises(InvalidRequestError, match="did you mean `source`"):
        list(wire.stories(sorce="Coast Wire"))
    with pytest.raises(InvalidRequestError, match="treshold: unknown field"):
        wire.configure(treshold=1)


def test_an_asynchronous_source(server):
    async def source():
        for record in FEED:
            await asyncio.sleep(0)
            yield record

    async def run():
        async with AsyncClient(server.url) as client:
            with Client(server.url) as blocking:  # as in a notebook, whose loop is always running
                assert blocking.ready().status == "ready"
            return [each async for each in client.collection("asynchronous").add(source(), batch_size=4)]

    assert stories_of(asyncio.run(run())) == STORIES


def test_a_server_with_a_key_and_small_limits():
    limits = {"SAMESTORY_MAX_ARTICLES": "3", "SAMESTORY_MAX_BODY_BYTES": "5000", "SAMESTORY_API_KEY": "clé"}
    records = [*unrelated(8), {"id": "huge", "text": "word " * 2000}, FERRY]
    with running_server(env=limits) as server, Client(server.url, "clé\n") as client:
        results = list(client.collection("wire").add(records))
        with Client(server.url) as stranger, pytest.raises(SamestoryError, match="unauthorized"):
            stranger.info()
    outcomes = [each.error.code if each.error else each.status for each in results]
    assert outcomes == ["created"] * 8 + ["body_too_large", "created"]


def test_the_manuals_example(server, capsys):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/reference/client.md").read_text(), re.DOTALL)
    exec(code.replace("http://localhost:8000", server.url), {})
    assert capsys.readouterr().out.splitlines()[1:] == ["n1 new", "n2 same_event", "2 n1"]
