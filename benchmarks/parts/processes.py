"""Starts samestory and its peers on loopback."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path

import psutil

from samestory.encoding.encoder import DEFAULT_ENCODER

HOST = "127.0.0.1"
_PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    start_seconds: float
    _cpu: dict[int, float] = field(default_factory=dict)

    def resident_megabytes(self) -> float:
        """Of all its processes. On Linux, a page that they share counts once."""
        sizes = self._of_each(lambda each: getattr(size := each.memory_full_info(), "pss", size.rss))
        return sum(sizes.values()) / 1e6

    def cpu_seconds(self) -> float:
        """A process that has ended counts as it was when last seen."""
        self._cpu.update(self._of_each(lambda each: sum(each.cpu_times()[:2])))
        return sum(self._cpu.values())

    def _of_each(self, measure: Callable[[psutil.Process], float]) -> dict[int, float]:
        found, server = {}, psutil.Process(self.pid)
        for process in (server, *server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                found[process.pid] = measure(process)
        return found


def samestory(**settings: object) -> AbstractContextManager[Server]:
    environment = {f"SAMESTORY_{name.upper()}": str(value) for name, value in settings.items()}
    return _serving([str(Path(sys.executable).with_name("samestory")), "serve"], "/ready", environment)


def usual_stack(encoder: str = DEFAULT_ENCODER.name) -> AbstractContextManager[Server]:
    command = [sys.executable, "-m", "uvicorn", "--factory", "benchmarks.parts.usual_stack:create_app"]
    return _serving(command, "/health", {"PEER_ENCODER": encoder})


def infinity(environment: Path) -> AbstractContextManager[Server]:
    """Its pins clash with ours, so it lives in an environment of its own, made on first use."""
    program = environment / "bin" / "infinity_emb"
    if not program.exists():
        import torch

        same_torch = f"torch=={torch.__version__.partition('+')[0]}"
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        install = [
            str(environment / "bin" / "pip"),
            "install",
            "--quiet",
            same_torch,
            "infinity-emb[server,torch]",
        ]
        subprocess.run(install, check=True, stdout=sys.stderr)
    command = [str(program), "v2", "--model-id", DEFAULT_ENCODER.name, "--no-bettertransformer"]
    return _serving(command, "/health", {"DO_NOT_TRACK": "1", "INFINITY_HOME": str(environment / "home")})


@contextmanager
def _serving(command: Sequence[str], probe: str, environment: Mapping[str, str]) -> Iterator[Server]:
    with socket.create_server((HOST, 0)) as listener:
        port = listener.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        variables = {**os.environ, "SAMESTORY_DATABASE": f"sqlite:///{folder}/stories.db", **environment}
        started = time.perf_counter()
        process = subprocess.Popen(
            [*command, "--host", HOST, "--port", str(port)], env=variables, stdout=log, stderr=log
        )
        try:
            while not _answers(port, probe):
                if process.poll() is not None or time.perf_counter() - started > _PATIENCE_SECONDS:
                    raise SystemExit(
                        f"{command[0]} did not start:\n{Path(folder, 'log').read_text()[-2000:]}"
                    )
                time.sleep(0.02)
            yield Server(port, process.pid, time.perf_counter() - started)
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in (
                    psutil.Process(process.pid),
                    *psutil.Process(process.pid).children(recursive=True),
                ):
                    each.kill()
            process.wait()


def _answers(port: int, path: str) -> bool:
    with suppress(OSError), closing(HTTPConnection(HOST, port, timeout=5)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    return False
