from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace

import pytest

from samestory.collection import Collection, Destination, Editor, Filter, Paging
from samestory.collection.db.schema import collections, postings
from samestory.collection.store import Store
from samestory.errors import ConflictError
from tests.calls import WIRE, add, refusal, search
from tests.news import FEED, FERRY, FERRY_RETOLD, FOSSIL, STRIKE, unrelated
from tests.servers import run_cli, wait_for


@pytest.fixture
def upgraded(store, upgraded_engine, monkeypatch):
    """A store whose collection `wire` has an index that is of no use to its new model."""
    monkeypatch.setattr("samestory.collection.reindexing._ARTICLES_PER_STEP", 2)
    Collection(store, "wire").add(FEED)
    move(store, "ferry-retold")
    with store.database.writing() as connection:
        connection.execute(postings.update().values(term=-postings.c.term))
    return Store(store.database, upgraded_engine)


def move(store, article):
    return Collection(store, "wire").move([article], Destination(), Editor()).correction


def found(store, article):
    return {match.id for match in Collection(store, "wire").search(article["text"], 10).matches}


def interrupt(store, *model):
    def stop(done, total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Collection(store, "wire").reindex(*model, report=stop)


def test_reindexing_keeps_stories_and_corrections(upgraded):
    wire = Collection(upgraded, "wire")
    before = wire.articles(Filter(), Paging())
    assert Collection(upgraded, "wire").reindex("local")
    assert wire.articles(Filter(), Paging()) == before
    assert wire.info().model_version == "local-2"
    assert found(upgraded, STRIKE) == {"strike", "strike-retold"}
    assert not Collection(upgraded, "wire").reindex()
    assert Collection(upgraded, "wire").reindex(force=True)


def test_a_run_for_another_family_stops_arrivals_but_not_editors_and_is_resumed(upgraded):
    interrupt(upgraded, "local")
    with pytest.raises(ConflictError, match="samestory reindex wire"):
        Collection(upgraded, "wire").add(unrelated(1))
    assert move(upgraded, "strike-retold")
    reports = []
    Collection(upgraded, "wire").reindex(report=lambda *progress: reports.append(progress))
    assert reports == [(4, 6), (6, 6)]
    assert found(upgraded, STRIKE) == {"strike", "strike-retold"}


def test_old_and_new_replicas_both_write_while_the_index_is_renewed(store, upgraded):
    interrupt(upgraded)
    Collection(upgraded, "wire").add([FOSSIL | {"id": "strike"}], replace=True)
    Collection(store, "wire").add(unrelated(1))
    reports = []
    Collection(upgraded, "wire").reindex(report=lambda *progress: reports.append(progress))
    assert reports[0] == (5, 7)  # the first article and the old replica's are left
    assert found(upgraded, FOSSIL) == {"fossil", "strike"}


def test_new_trees_alone_need_no_reindexing(store, engine):
    Collection(store, "wire").add(FEED)
    retrained, scorer = copy(engine), copy(engine.scorer())
    scorer.bundle = replace(scorer.bundle, version="retrained")
    retrained.scorers = {"news": scorer}
    del retrained._auto
    assert not Collection(Store(store.database, retrained), "wire").reindex()
    assert Collection(store, "wire").info().model_version == "retrained"


def test_several_workers_can_reindex_at_once(upgraded):
    with ThreadPoolExecutor(4) as workers:
        assert any(list(workers.map(lambda _: Collection(upgraded, "wire").reindex(), range(4))))
    assert found(upgraded, FERRY) == {"ferry", "ferry-retold", "ferry-reprint"}


def test_a_server_renews_an_outdated_index_by_itself(make_client, upgraded, upgraded_engine, database_url):
    client = make_client(upgraded_engine, database=database_url)
    assert add(client, *unrelated(1))[0]["status"] == "created"
    assert wait_for(lambda: len(search(client, FERRY)) == 3)
    assert client.get(WIRE).json()["model_version"] == "news-2"


def test_postgres_waits_for_the_command_when_the_family_changes(make_client, postgres_url):
    client = make_client(database=postgres_url)
    add(client, FERRY)
    with client.app.state.service.collections.store.database.writing() as connection:
        connection.execute(collections.update().values(index_family="other", index_key="other"))
    for path, body in (("articles", {"articles": [STRIKE]}), ("search", {"article": FERRY})):
        reply = client.post(f"{WIRE}/{path}", json=body)
        assert refusal(reply) == (409, "model_mismatch")
        assert "samestory reindex wire" in reply.json()["detail"]
    done = run_cli("reindex", "wire", "--database", postgres_url)
    assert done.stdout.startswith("wire is now indexed by auto"), done.stderr
    assert search(client, FERRY_RETOLD)[0]["id"] == "ferry"


def test_only_an_empty_collection_changes_model_by_a_setting(make_client, upgraded_engine):
    client = make_client(upgraded_engine)
    client.put(WIRE)
    assert client.put(WIRE, json={"model": "local"}).json()["model_version"] == "local-2"
    add(client, FERRY)
    assert "samestory reindex wire --model news" in client.put(WIRE, json={"model": "news"}).json()["detail"]
    without_that_model = make_client()
    reply = without_that_model.post(f"{WIRE}/articles", json={"articles": [STRIKE]})
    assert refusal(reply) == (409, "model_mismatch")
    assert without_that_model.delete(WIRE).status_code == 204
