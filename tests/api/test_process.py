"""The real command, in real processes."""

import json
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.articles import BANK, FERRY, FERRY_RETOLD
from tests.servers import SAMESTORY, free_port, run_cli, running_server, wait_for


def metric(server, pattern):
    return sum(
        map(float, re.findall(rf"^{pattern} (\S+)$", httpx.get(f"{server.url}/metrics").text, re.MULTILINE))
    )


def test_workers_share_their_metrics_and_sigterm_finishes_what_is_in_flight():
    with running_server("--workers", 2) as server, ThreadPoolExecutor(6) as threads:
        url, pair = f"{server.url}/similarity/granular", {"a": FERRY, "b": BANK}
        assert {
            each.status_code
            for each in threads.map(lambda _: httpx.post(url, json=pair, timeout=60), range(30))
        } == {200}
        counted = r'samestory_requests_total\{[^}]*route="/similarity/granular"[^}]*\}'
        wait_for(lambda: metric(server, counted) == 30)
        assert metric(server, r'samestory_pairs_total\{method="hybrid",task="granular"\}') >= 30

        pairs = [{"a": f"{n} {FERRY['text']}", "b": BANK} for n in range(150)]
        batch = threads.submit(httpx.post, f"{url}/batch", json={"pairs": pairs}, timeout=120)
        wait_for(
            lambda: metric(server, r'samestory_in_flight\{lane="bulk",unit="requests"\}') or batch.done()
        )
        server.process.terminate()
        assert len(batch.result().json()["results"]) == 150
        assert server.process.wait(60) == 0
        lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    assert len({line["request_id"] for line in lines if line["message"] == "request"}) == 31


def assert_one_line(result, cause):
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1), result.stderr
    assert cause in result.stderr


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_one_line(run_cli("serve", "--port", taken.getsockname()[1]), "choose another --port")


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"HF_HUB_CACHE": "{}/empty", "HF_HUB_OFFLINE": "1"}, "run `samestory download`"),
        ({"SAMESTORY_MODELS": "{}", "SAMESTORY_WORKERS": "2"}, "is damaged"),
        ({"SAMESTORY_MAX_PAIRS": "many"}, "SAMESTORY_MAX_PAIRS"),
    ],
)
def test_other_failures_to_start_are_one_line(tmp_path, env, cause):
    (tmp_path / "own/granular").mkdir(parents=True)
    env = {name: value.format(tmp_path) for name, value in env.items()}
    assert_one_line(run_cli("serve", "--port", free_port(), "--device", "cpu", env=env), cause)


def test_compare(tmp_path):
    a, b, blank = (tmp_path / name for name in ("a.txt", "b.txt", "blank.txt"))
    a.write_text(FERRY["text"], "utf-16")
    b.write_text(f"<p>{FERRY_RETOLD['text']}</p>")
    blank.write_text("?")
    assert run_cli("compare", a, b).stdout.startswith("same event: yes (probability")
    replies = json.loads(run_cli("compare", a, a, "--json").stdout)
    assert (replies["granular"]["relation"], replies["abstract"]["similar"]) == ("copy", True)
    assert_one_line(run_cli("compare", a, blank), "blank.txt: the article needs")
    assert_one_line(run_cli("compare", a, tmp_path / "absent.txt"), "absent.txt")


def test_the_openapi_document_tells_the_truth(tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    # Any other `wait` rightly holds its answer back, for longer than the fuzzer will wait.
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"query.wait" = 0\n')
    with running_server() as server:
        command = [
            Path(SAMESTORY).with_name("schemathesis"),
            "run",
            f"{server.url}/openapi.json",
            "--checks",
            checks,
        ]
        options = [
            "--seed",
            "1",
            "--max-examples",
            "10",
            "--phases",
            "examples,fuzzing",
            "--suppress-health-check",
            "all",
        ]
        result = subprocess.run(command + options, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
