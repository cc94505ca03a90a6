"""Real `samestory` processes for tests."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

SAMESTORY = str(Path(sys.executable).with_name("samestory"))
ROOT = Path(__file__).parents[1]


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path

    def connect(self):
        return socket.create_connection(("127.0.0.1", int(self.url.rpartition(":")[2])), timeout=60)

    def family(self):
        """The processes under it."""
        return list(filter(is_running, psutil.Process(self.process.pid).children(recursive=True)))


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def run_cli(*args, env=None):
    command = [SAMESTORY, *map(str, args)]
    return subprocess.run(command, env=os.environ | (env or {}), capture_output=True, text=True, timeout=300)


@contextmanager
def running_server(*args, env=None, command=(SAMESTORY,), port=None):
    """`samestory serve`, ready, with a database of its own unless one is named."""
    with tempfile.TemporaryDirectory() as folder:
        port, log = port or free_port(), Path(folder, "server.log")
        environment = os.environ | {"SAMESTORY_DATABASE": f"sqlite:///{folder}/stories.db"} | (env or {})
        with log.open("w") as output:
            command = [*command, "serve", "--port", str(port), *map(str, args)]
            process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        server = Server(f"http://127.0.0.1:{port}", process, log)
        try:
            _wait_until_ready(server)
            yield server
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def _wait_until_ready(server):
    def is_ready():
        assert server.process.poll() is None, server.log.read_text()
        try:
            return httpx.get(f"{server.url}/ready", timeout=30).status_code == 200
        except httpx.TransportError:
            return False

    wait_for(is_ready, 300)
