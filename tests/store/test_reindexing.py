from concurrent.futures import ThreadPoolExecutor

import pytest

from app.errors import ConflictError
from app.store.reindexing import reindex
from app.store.schema import postings
from app.store.store import Store
from app.store.views import Paging
from tests.calls import WIRE, add, every, refusal, search
from tests.news import FEED, FERRY, FERRY_RETOLD, STRIKE, unrelated
from tests.servers import run_cli


@pytest.fixture
def upgraded(store, upgraded_engine, monkeypatch):
    """A store whose collection `wire` has an index that is of no use to its new model."""
    monkeypatch.setattr("app.store.reindexing._ARTICLES_PER_STEP", 2)
    store.add("wire", FEED)
    store.move("wire", "ferry-retold", None)
    with store.database.writing() as connection:
        connection.execute(postings.update().values(term=-postings.c.term))
    return Store(store.database, upgraded_engine)


def found(store, article):
    return {match.id for match in store.search("wire", article["text"], 10)[0]}


def test_reindexing_keeps_stories_and_corrections(upgraded):
    before = upgraded.articles("wire", Paging())
    assert reindex(upgraded, "wire", "local")
    assert upgraded.articles("wire", Paging()) == before
    assert upgraded.collection("wire")["model_version"] == "local-2"
    assert found(upgraded, STRIKE) == {"strike", "strike-retold"}
    assert not reindex(upgraded, "wire")
    assert reindex(upgraded, "wire", force=True)


def test_an_interrupted_run_is_resumed(upgraded):
    def interrupt(done, total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reindex(upgraded, "wire", report=interrupt)
    with pytest.raises(ConflictError, match="samestory reindex wire"):
        upgraded.add("wire", unrelated(1))
    reports = []
    reindex(upgraded, "wire", report=lambda *progress: reports.append(progress))
    assert reports == [(4, 6), (6, 6)]
    assert found(upgraded, STRIKE) == {"strike", "strike-retold"}


def test_several_workers_can_reindex_at_once(upgraded):
    with ThreadPoolExecutor(4) as workers:
        assert any(list(workers.map(lambda _: reindex(upgraded, "wire"), range(4))))
    assert found(upgraded, FERRY) == {"ferry", "ferry-retold", "ferry-reprint"}


def test_sqlite_is_reindexed_at_start_up(make_client, upgraded_engine):
    add(make_client(), FERRY)
    client = make_client(upgraded_engine)
    assert client.get(WIRE).json()["model_version"] == "news-2"
    assert add(client, FERRY_RETOLD)[0]["match"] == "ferry"


def test_postgres_waits_for_the_command(make_client, upgraded_engine, postgres_url):
    add(make_client(upgraded_engine, database=postgres_url), FERRY)
    client = make_client(database=postgres_url)
    assert len(every(client, f"{WIRE}/articles")) == 1
    for path, body in (("articles", {"articles": [STRIKE]}), ("search", {"article": FERRY})):
        reply = client.post(f"{WIRE}/{path}", json=body)
        assert refusal(reply) == (409, "model_mismatch")
        assert "samestory reindex wire" in reply.json()["detail"]
    done = run_cli("reindex", "wire", "--database", postgres_url)
    assert done.stdout.startswith("wire is now indexed by news"), done.stderr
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
