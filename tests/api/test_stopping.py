"""How real processes end."""

import json
import select
import signal
import subprocess

import httpx

from tests.calls import WIRE
from tests.news import unrelated
from tests.servers import SAMESTORY, is_running, running_server, wait_for


def is_refused(server):
    try:
        server.connect().close()
    except ConnectionError:
        return True
    return False


def test_on_sigterm_to_the_whole_family_the_port_is_given_up_and_requests_are_finished():
    body = json.dumps({"a": "A ferry ran aground", "b": "A ferry is stuck"}).encode()
    head = f"POST /similarity/granular HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n"
    with running_server() as server, server.connect() as slow:
        httpx.post(f"{server.url}/similarity/granular", content=body, timeout=60).raise_for_status()
        family = server.family()
        slow.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert b" 100 " in slow.recv(1000)
        for process in (server.process, *family):
            process.terminate()
        wait_for(lambda: is_refused(server), 30)
        slow.sendall(body)
        assert slow.recv(1000).startswith(b"HTTP/1.1 200")
        assert server.process.wait(60) == 0
        wait_for(lambda: not any(map(is_running, family)), 60)


def test_a_waiting_reader_is_forgotten_when_it_leaves_and_answered_when_the_server_stops():
    with (
        running_server(env={"SAMESTORY_MAX_WAITING_REQUESTS": "1"}) as server,
        httpx.Client(base_url=server.url, timeout=60) as client,
    ):
        client.put(WIRE)

        def start_waiting():
            """Of two readers, the one that was not refused."""
            readers = [server.connect(), server.connect()]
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
