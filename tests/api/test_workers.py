"""Real worker processes: how they start, die, stop and share."""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from sqlalchemy import text

from tests.articles import BANK
from tests.calls import WIRE, add, refusal
from tests.encoders import RELEASED_BUNDLE
from tests.news import FERRY, FERRY_RETOLD, unrelated
from tests.servers import is_running, running_server, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the workers are threads")
GRANULAR, PAIR = "/similarity/granular", {"a": FERRY, "b": FERRY_RETOLD}
POLISH = {"a": "Prom utknął na mieliźnie koło Świnoujścia", "b": "Koło Świnoujścia prom wpłynął na mieliznę"}
LONG = {
    "pairs": [{"a": f"{n} {FERRY['text'] * 5}", "b": f"{n} {BANK['text'] * 5}"} for n in range(1000)],
    "method": "paper",
}


def client_of(server):
    return httpx.Client(base_url=server.url, timeout=120)


@pytest.fixture
def api(server):
    with client_of(server) as client:
        yield client


@pytest.fixture(scope="module")
def server():
    with running_server() as server:
        yield server


@contextmanager
def long_request(server):
    """Its connection, and the worker that is deep in it."""
    body, before = json.dumps(LONG).encode(), {x: x.cpu_times().user for x in server.family()}
    with server.connect() as connection:
        head = f"POST {GRANULAR}/batch HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n"
        connection.sendall(head.encode() + body)
        [worker] = wait_for(lambda: [x for x in server.family() if x.cpu_times().user > before.get(x, 0) + 1])
        yield connection, worker


def test_a_worker_that_dies_fails_only_its_own_request(server, api):
    expected = api.post(GRANULAR, json=PAIR).json()
    with long_request(server) as (doomed, worker), ThreadPoolExecutor(4) as threads:
        others = [threads.submit(api.post, GRANULAR, json=PAIR) for _ in range(40)]
        worker.kill()
        assert doomed.recv(1000).startswith(b"HTTP/1.1 503")
        assert [each.result().json() for each in others] == [expected] * 40
    assert api.post(f"{GRANULAR}/batch", json={"pairs": [PAIR] * 20}).status_code == 200


def test_the_worker_of_a_client_that_has_left_is_ended(server):
    with long_request(server) as (_, worker):
        pass
    wait_for(lambda: not is_running(worker), 30)


def test_the_server_outlives_all_its_processes(server, api):
    expected = api.post(GRANULAR, json=PAIR).json()
    add(api, FERRY)
    for process in (family := server.family()):
        process.kill()
    wait_for(lambda: not any(map(is_running, family)))
    assert api.post(GRANULAR, json=PAIR).json() == expected
    assert add(api, FERRY_RETOLD)[0]["match"] == "ferry"


def test_a_server_that_can_start_no_worker_says_so(tmp_path):
    shutil.copytree(RELEASED_BUNDLE, tmp_path / "own")
    with running_server("--models", tmp_path) as server, client_of(server) as api:
        shutil.rmtree(tmp_path / "own")
        for process in server.family():
            process.kill()
        assert api.post(GRANULAR, json=PAIR).status_code == 503
        assert refusal(api.get("/health")) == (503, "worker_failed")


def test_no_process_outlives_a_killed_server():
    with running_server() as server, long_request(server):
        family = server.family()
        server.process.kill()
        wait_for(lambda: not any(map(is_running, family)), 30)


def test_writers_in_several_workers_lose_nothing_and_find_each_others_articles(api):
    def send(number):
        articles = [FERRY | {"id": f"ferry{number}"}, *unrelated(80)[number * 20 : number * 20 + 20]]
        return api.post("/collections/busy/articles", json={"articles": articles}).json()["results"]

    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(send, range(4)))
    assert len({each[0]["story"] for each in results}) == 1
    assert api.get("/collections/busy").json()["articles"] == 84


def test_a_new_worker_does_not_start_an_empty_database_where_the_file_was(tmp_path):
    with running_server("--database", tmp_path / "db") as server, client_of(server) as api:
        add(api, FERRY)
        (tmp_path / "db").rename(tmp_path / "moved")
        assert refusal(api.get(WIRE)) == (503, "database_unavailable")
    with running_server("--database", tmp_path / "moved") as server, client_of(server) as api:
        assert api.get(WIRE).json()["articles"] == 1


def test_a_model_that_is_loaded_late_gives_one_answer_everywhere_and_is_shared():
    with running_server("--workers", 3) as server, client_of(server) as api, ThreadPoolExecutor(6) as threads:
        first = api.post(GRANULAR, json=POLISH).json()  # by a worker that began without it
        later = list(threads.map(lambda _: api.post(GRANULAR, json=POLISH).json(), range(60)))
        assert (first["model"]["name"], later) == ("world", [first] * 60)
        assert [each["name"] for each in api.get("/info").json()["models"]] == ["news", "world"]
        sizes = [each.memory_full_info() for each in server.family() if each.nice()]
        assert len(sizes) >= 2
        assert all(each.uss < each.rss / 4 for each in sizes)


def test_an_encoder_that_cannot_be_forked_serves_the_workers_from_the_server(api):
    pytest.importorskip("sentence_transformers")
    with running_server("--device", "torch-cpu") as server, client_of(server) as on_torch:
        ours, theirs = (each.post(GRANULAR, json=PAIR).json() for each in (api, on_torch))
        assert theirs["probability"] == pytest.approx(ours["probability"], abs=0.02)
        assert "torch" in on_torch.get("/info").json()["device"]


def test_postgres_drops_the_statement_of_a_worker_that_is_ended(postgres_url, postgres_database):
    waiting = text("SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = to_regclass(:table)")
    table = {"table": "samestory_stories"}
    with running_server("--database", postgres_url) as server, client_of(server) as api:
        add(api, FERRY)
        with postgres_database.begin() as holder:
            holder.execute(text("LOCK TABLE samestory_stories"))
            with server.connect() as reader:
                reader.sendall(f"GET {WIRE}/stories HTTP/1.1\r\nHost: x\r\n\r\n".encode())
                wait_for(lambda: holder.scalar(waiting, table))
            wait_for(lambda: not holder.scalar(waiting, table), 15)
