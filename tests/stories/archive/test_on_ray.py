"""`samestory dedup --ray`, on one cluster that these tests start."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from ipaddress import ip_address
from unittest.mock import patch

import psutil
import pytest
from typer.testing import CliRunner

from samestory.cli.main import build_cli
from samestory.errors import InputError, SetupError, UnavailableError
from samestory.scoring.engine import Engine
from samestory.stories.archive import on_ray
from tests.news import FEED, FERRY, reprints, unrelated
from tests.servers import SAMESTORY

ROWS = [
    *FEED,
    '{"id": "cut',
    *unrelated(20),
    {"id": "blank", "title": "?", "match": "A v B"},
    *reprints(FERRY | {"story": "mine"}, 3),
]


@pytest.fixture(scope="module")
def cluster(own_environment):
    others = psutil.Process().children(recursive=True)
    with patch.dict(os.environ), on_ray.connected("local") as runner:
        runner.processes = lambda: [each for each in psutil.Process().children(True) if each not in others]
        runner.address = sys.modules["ray"].get_runtime_context().gcs_address
        yield runner


def titles(cluster):
    found = {}
    for process in cluster.processes():
        with suppress(psutil.Error):
            found[process] = " ".join(process.cmdline()).strip()
    return found


def invoke(*args):
    return CliRunner().invoke(build_cli("dedup"), ["dedup", *map(str, args)], catch_exceptions=False)


def test_the_rows_are_those_of_one_process_though_a_worker_is_killed(cluster, engine, tmp_path, monkeypatch):
    source, out, log = tmp_path / "in.jsonl", tmp_path / "out.jsonl", tmp_path / "log"
    source.write_text("".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in ROWS))
    command = [SAMESTORY, "dedup", source, "--ray", cluster.address, "--part-size", "8", "--out", out]
    wanted = ["sketch", "group_part"]
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as driver:
        while driver.poll() is None and wanted:
            time.sleep(0.005)
            for process, title in titles(cluster).items():
                if wanted and title.startswith("ray::") and title.endswith(wanted[0]):
                    process.kill()
                    wanted.pop(0)
    assert (driver.returncode, wanted) == (0, []), log.read_text()
    monkeypatch.setattr(Engine, "for_stories", lambda settings: engine)
    monkeypatch.setattr(Engine, "close", lambda self: None)
    alone = invoke(source)
    assert out.read_text() == alone.stdout
    assert set(alone.stderr.splitlines()) <= set(log.read_text().splitlines())
    assert "parts: 4, articles in the largest: 8" in log.read_text()


def test_a_local_cluster_listens_on_loopback_alone_and_has_no_server_of_statistics(cluster):
    found = titles(cluster)
    hosts = [
        ip_address(each.laddr.ip.removeprefix("::ffff:"))
        for each in psutil.net_connections()
        if each.status == psutil.CONN_LISTEN and each.pid in {process.pid for process in found}
    ]
    assert hosts and all(host.is_loopback for host in hosts)
    assert not [title for title in found.values() if "dashboard.py" in title]


def test_a_tasks_error_is_ours_or_names_the_cluster(cluster):
    def refuse():
        raise InputError("invalid_request", "no such method")

    def crash():
        raise KeyError("a line of an article")

    with pytest.raises(InputError, match=r"^no such method$"):
        cluster.wait(cluster.run(refuse), "Waiting")
    with pytest.raises(UnavailableError, match=r"failed \(KeyError\)") as failure:
        cluster.get(cluster.run(crash)[0])
    assert "article" not in failure.value.detail


def test_options_that_cannot_work_are_refused(cluster, tmp_path, monkeypatch):
    (source := tmp_path / "in.jsonl").write_text(json.dumps(FERRY))
    for options in (["--part-size", "5"], ["--ray", ""]):
        with pytest.raises(InputError, match="give --ray an address"):
            invoke(source, *options)
    with socket.socket() as silent:  # ours, and not listening
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(SetupError, match=r"cannot use Ray at 127\.0\.0\.1:\d+: .*refused"):
            invoke(source, "--ray", f"127.0.0.1:{silent.getsockname()[1]}")
    monkeypatch.setitem(sys.modules, "ray", None)
    with patch.dict(os.environ), pytest.raises(SetupError, match=r"samestory\[ray\]"):
        invoke(source, "--ray", "local")
