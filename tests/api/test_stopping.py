"""How real processes end."""

import json
import select
import signal
import socket
import subprocess
from contextlib import suppress

import httpx
import psutil
import pytest

from tests.calls import WIRE
from tests.news import unrelated
from tests.servers import SAMESTORY, running_server, wait_for


def connect(server):
    return socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2])), timeout=60)


def is_refused(server):
    try:
        connect(server).close()
    except ConnectionError:
        return True
    return False


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_workers_give_up_the_port_then_finish_their_requests_and_end(stop):
    body = json.dumps({"a": "A ferry ran aground", "b": "A ferry is stuck"}).encode()
    head = f"POST /similarity/granular HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n"
    with running_server("--workers", 2) as server, connect(server) as slow:
        wait_for(lambda: server.log.read_text().count("startup complete") == 2)
        family = psutil.Process(server.process.pid).children()
        try:
            slow.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
            assert b" 100 " in slow.recv(1000)
            server.process.send_signal(stop)
            wait_for(lambda: is_refused(server), 30)
            slow.sendall(body)
            assert slow.recv(1000).startswith(b"HTTP/1.1 200")
            wait_for(lambda: not any(map(is_running, family)), 60)
        finally:
            for process in filter(is_running, family):
                process.kill()


def test_a_waiting_reader_is_forgotten_when_it_leaves_and_answered_when_the_server_stops():
    with (
        running_server(env={"SAMESTORY_MAX_WAITING_REQUESTS": "1"}) as server,
        httpx.Client(base_url=server.url, timeout=60) as client,
    ):
        client.put(WIRE)

        def start_waiting():
            """Of two readers, the one that was not refused."""
            readers = [connect(server), connect(server)]
            for reader in readers:
                reader.sendall(f"GET {WIRE}/changes?wait=30 HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            [refused] = select.select(readers, [], [], 20)[0]
            with refused:
                assert refused.recv(1000).startswith(b"HTTP/1.1 429")
            return readers[readers[0] is refused]

        start_waiting().close()
        wait_for(lambda: client.get(f"{WIRE}/changes?wait=0.5").status_code == 200, 15)
        with start_waiting() as reader:
            server.process.terminate()
            reader.settimeout(15)
            assert reader.recv(1000).startswith(b"HTTP/1.1 200")


def test_sigterm_leaves_no_half_written_file(tmp_path):
    (tmp_path / "feed.json").write_text(json.dumps(unrelated(5000)))
    (tmp_path / "out.jsonl").write_text("earlier")
    with subprocess.Popen([SAMESTORY, "dedup", "feed.json", "--out", "out.jsonl"], cwd=tmp_path) as command:
        wait_for(lambda: list(tmp_path.glob(".*.part")) or command.poll() is not None)
        command.terminate()
    assert command.returncode == 128 + signal.SIGTERM
    assert sorted(file.name for file in tmp_path.iterdir()) == ["feed.json", "out.jsonl"]
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
