import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import text

from samestory.collection import Collection
from samestory.collection.db.database import Database
from samestory.collection.store import Store
from samestory.errors import SetupError, UnavailableError
from samestory.work import Work
from tests.calls import WIRE, add, every, refusal
from tests.news import FERRY, FERRY_RETOLD, STRIKE, reprints

PAIR = {"a": FERRY, "b": FERRY_RETOLD}


def test_there_is_no_file_until_the_first_write(make_client, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "samestory.collection.db.backends.engines.user_data_path", lambda *_, **__: tmp_path / "data"
    )
    client = make_client(database=None)
    assert client.get("/ready").json()["database"]["status"] == "ok"
    assert every(client, "/collections") == []
    assert client.get(WIRE).status_code == client.delete(WIRE).status_code == 404
    assert client.post(f"{WIRE}/search", json={"article": FERRY}).status_code == 404
    assert not (tmp_path / "data").exists()
    add(client, FERRY)
    assert (tmp_path / "data" / "collections.sqlite").exists()


@pytest.mark.parametrize(
    "url", ["mysql://u:hunter2@h/d", "sqlite://", ":memory:", "postgresql://u:hunter2@h:x/d"]
)
def test_an_unusable_url_is_refused_without_its_password(url):
    with pytest.raises(SetupError, match="SAMESTORY_DATABASE") as caught:
        Database(url)
    assert "hunter2" not in str(caught.value)


def test_writers_that_start_together_make_one_collection_and_one_story(engine, database_url):
    def write(article):
        with closing(Database(database_url)) as database:
            return Collection(Store(database, engine), "wire").add([article]).outcomes[0]

    with ThreadPoolExecutor(6) as writers:
        placements = list(writers.map(write, reprints(FERRY, 6)))
    assert len({each.story for each in placements}) == 1


def test_a_failed_write_is_undone_and_does_not_quote_the_article(store):
    Collection(store, "wire").add([FERRY])
    with store.database.writing() as connection:
        connection.execute(text("ALTER TABLE samestory_articles ADD x int CHECK (id <> 'strike')"))
    with pytest.raises(UnavailableError) as caught:
        Collection(store, "wire").add([STRIKE])
    assert "Lisbon" not in caught.value.detail and caught.value.__suppress_context__
    assert vars(Collection(store, "wire").info()).items() >= {"articles": 1, "stories": 1}.items()


def test_a_file_that_is_no_database_is_not_overwritten(make_client, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Not a database. " * 100)
    client = make_client(database=str(notes))
    assert refusal(client.put(WIRE)) == (503, "database_damaged")
    assert notes.read_text() == "Not a database. " * 100


@pytest.mark.parametrize("is_silent", [False, True])
def test_pairs_are_scored_while_the_database_is_down(make_client, is_silent):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if is_silent:
            held.listen()
        client = make_client(database=f"postgresql://u:hunter2@127.0.0.1:{held.getsockname()[1]}/d")
        ready = client.get("/ready")
        assert (ready.status_code, ready.json()["database"]["status"]) == (200, "unavailable")
        assert client.post("/similarity/granular", json=PAIR).json()["similar"]
        assert client.post("/dedup", json={"articles": [FERRY]}).status_code == 200
    reply = client.get("/collections")
    assert refusal(reply) == (503, "database_unavailable")
    assert "hunter2" not in reply.text + ready.text


def test_waiting_collection_requests_leave_room_for_pairs(make_client):
    client = make_client(max_collection_requests=1)
    client.app.state.service.collections.enter()
    replies = client.get("/collections"), client.post("/similarity/granular", json=PAIR)
    assert [reply.status_code for reply in replies] == [429, 200]


def test_postgres_connections_come_back_after_a_restart(
    make_client, postgres_url, postgres_database, postgres_server
):
    client = make_client(database=postgres_url)
    add(client, FERRY)
    ours = "SELECT pid FROM pg_stat_activity WHERE datname = :name AND application_name = 'samestory'"
    with postgres_server.connect() as connection:
        ended = connection.scalars(
            text(f"SELECT pg_terminate_backend(pid, 5000) FROM ({ours}) AS ours"),
            {"name": postgres_database.url.database},
        )
        assert any(ended.all())
    assert add(client, FERRY_RETOLD)[0]["match"] == "ferry"


def test_a_statement_stops_when_its_request_is_abandoned(store):
    work = Work()
    endless = (
        "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < 2e9) SELECT max(x) FROM n"
    )
    with pytest.raises(UnavailableError), work.running(), store.database.reading() as connection:
        work.abandon()
        connection.exec_driver_sql(endless)
    with store.database.reading() as connection:
        assert connection.exec_driver_sql("SELECT 1").scalar() == 1
