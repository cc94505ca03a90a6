"""On a real socket, with an encoder that the test holds up."""

import gzip
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from threading import Thread

import httpx
import pytest
import uvicorn
from prometheus_client import REGISTRY

from samestory.api.factory import create_app
from samestory.api.workers.pool import Workers
from samestory.scoring.engine import Engine
from samestory.settings import Settings
from tests.articles import BANK, FERRY
from tests.encoders import StandInEncoder
from tests.servers import free_port, wait_for

GRANULAR, BATCH = "/similarity/granular", "/similarity/granular/batch"
PAIR = {"a": FERRY, "b": BANK}
LARGE = {"pairs": [{"a": f"Report {n}. {FERRY['text']}", "b": BANK} for n in range(100)]}


@pytest.fixture
def encoder():
    return StandInEncoder()


@pytest.fixture
def serve(engine, encoder, tmp_path):
    bundle = engine.scorer().bundle
    with ExitStack() as stack:

        def start(**overrides):
            held = stack.enter_context(closing(Engine([bundle], lambda spec: encoder, 1 << 24)))
            settings = Settings(database=f"sqlite:///{tmp_path}/db", **overrides)
            app = create_app(settings, Workers(settings, held))
            server = uvicorn.Server(uvicorn.Config(app, port=free_port(), log_config=None, ws="none"))
            thread = Thread(target=server.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            stack.callback(encoder.gate.set)
            wait_for(lambda: server.started)
            return stack.enter_context(
                httpx.Client(base_url=f"http://127.0.0.1:{server.config.port}", timeout=60)
            )

        yield start


def send_head(client, path, *headers):
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)
    connection.sendall("\r\n".join([f"POST {path} HTTP/1.1", "Host: test", *headers, "", ""]).encode())
    return connection


def in_flight(lane):
    return REGISTRY.get_sample_value("samestory_in_flight", {"lane": lane, "unit": "requests"})


@pytest.mark.parametrize(
    "limit", [{"max_bulk_requests": 1}, {"max_bulk_articles": 300}, {"max_bulk_bytes": 100_000}]
)
def test_a_full_bulk_lane_refuses_bulk_work_only(serve, encoder, limit):
    client = serve(**limit)
    encoder.gate.clear()
    with ThreadPoolExecutor() as threads:
        first = threads.submit(client.post, BATCH, json=LARGE)
        wait_for(lambda: encoder.batches)
        refused = client.post(BATCH, json=LARGE)
        single = client.post(GRANULAR, json={**PAIR, "method": "fast"})
        health = client.get("/health")
        encoder.gate.set()
    assert (refused.status_code, refused.json()["code"], refused.headers["retry-after"]) == (
        429,
        "overloaded",
        "1",
    )
    assert (single.status_code, health.status_code, first.result().status_code) == (200, 200, 200)
    wait_for(lambda: not in_flight("bulk"))
    assert client.post(BATCH, json=LARGE).status_code == 200


def test_a_refusal_for_want_of_room_comes_before_routing_and_still_counts_for_its_route(serve):
    def refusals():
        labels = {"route": BATCH, "method": "POST", "status": "429"}
        return REGISTRY.get_sample_value("samestory_requests_total", labels) or 0

    client, before = serve(max_bulk_requests=1, max_body_bytes=900_000), refusals()
    wait_for(lambda: not in_flight("bulk"))
    with send_head(client, BATCH, "Content-Length: 600000"):
        wait_for(lambda: in_flight("bulk"))
        assert client.post(f"{BATCH}?unknown=1", content=b" " * 600_000).status_code == 429
        assert client.post(BATCH, content=b" " * 900_001).status_code == 413
        wait_for(lambda: refusals() == before + 1)
        assert in_flight("bulk") == 1


def test_a_packed_file_takes_the_room_of_what_it_unpacks_to(serve):
    def packed(rows):
        # A second member, so that the size at the end of the file is not the whole one's.
        return gzip.compress(b"title\n" + b"Ferry runs aground. " * 50 * rows) + gzip.compress(b"\nFog")

    client = serve(max_bulk_bytes=1_000_000, max_body_bytes=900_000)
    with send_head(client, BATCH, "Content-Length: 600000"):
        wait_for(lambda: in_flight("bulk"))
        bodies = (packed(300), packed(450), b"PAR1")
        assert [client.post("/files", content=body).status_code for body in bodies] == [200, 429, 429]
    wait_for(lambda: not in_flight("bulk"))
    assert client.post("/files", content=packed(450)).status_code == 200


def test_refusals_come_before_the_body(serve):
    client = serve(max_bulk_bytes=1_000_000, max_body_bytes=900_000)
    with send_head(client, BATCH, "Content-Length: 900001") as declared:
        assert b" 413 " in declared.recv(100)
    with send_head(client, BATCH, "Transfer-Encoding: chunked") as chunked:
        chunked.sendall(b"%x\r\n%b\r\n" % (900_001, b" " * 900_001))
        assert b" 413 " in chunked.recv(100)
    with send_head(client, BATCH, "Content-Length: 800000"):
        wait_for(lambda: in_flight("bulk"))
        with send_head(client, BATCH, "Content-Length: 800000") as second:
            assert b" 429 " in second.recv(100)
    wait_for(lambda: not in_flight("bulk"))


def test_a_client_that_sends_everything_first_gets_its_refusal_and_keeps_its_connection(serve):
    client = serve(max_body_bytes=1000)
    refused, next_one = client.post(BATCH, content=b" " * 20_000_000), client.get("/health")
    assert (refused.json()["code"], next_one.status_code) == ("body_too_large", 200)
    assert refused.extensions["network_stream"] is next_one.extensions["network_stream"]


def test_a_body_that_never_comes_loses_its_place(serve):
    with send_head(serve(body_timeout_seconds=0.1), GRANULAR, "Content-Length: 10") as stalled:
        assert b" 503 " in stalled.recv(100)


def test_the_deadline(serve, encoder):
    encoder.gate.clear()
    late = serve(deadline_seconds=0.3).post(GRANULAR, json=PAIR)
    assert (late.status_code, late.json()["code"], "retry-after" in late.headers) == (
        503,
        "deadline_exceeded",
        True,
    )


def test_work_for_a_client_that_has_gone_is_dropped(serve, encoder):
    def gone():
        return REGISTRY.get_sample_value(
            "samestory_requests_total", {"route": BATCH, "method": "POST", "status": "499"}
        )

    client, body, before = serve(), json.dumps(LARGE).encode(), gone()
    encoder.gate.clear()
    with send_head(client, BATCH, f"Content-Length: {len(body)}") as connection:
        connection.sendall(body)
        wait_for(lambda: encoder.batches)
    wait_for(lambda: gone() != before)
    encoder.gate.set()
    wait_for(lambda: not in_flight("bulk"))
    assert sum(map(len, encoder.batches)) < 50


@pytest.mark.parametrize(("fault", "health"), [(MemoryError, 200), (RuntimeError, 503)])
def test_a_failing_encoder_makes_the_server_unready_until_it_recovers(serve, encoder, fault, health):
    """A lack of memory passes by itself. A device that fails every text needs a restart."""
    client = serve()
    encoder.fails = lambda texts: fault(texts[0])
    failed = client.post(GRANULAR, json=PAIR)
    assert (failed.status_code, failed.json()["code"]) == (503, "encoder_failed")
    assert "Solveig" not in failed.text
    assert (client.get("/ready").status_code, client.get("/health").status_code) == (503, health)
    encoder.fails = lambda texts: None
    assert (client.get("/ready").status_code, client.get("/health").status_code) == (200, 200)
