"""Runs the application under uvicorn, in one process or several."""

import os
import signal
import socket
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context, parent_process
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import uvicorn
from fastapi import FastAPI
from pydantic import SecretStr
from uvicorn.supervisors import Multiprocess

from app.api.factory import create_app
from app.api.transport.interpreter import keep_the_loop_free
from app.api.transport.logs import configure_logging
from app.errors import SetupError
from app.metrics import SHARED_FOLDER_VARIABLE
from app.scoring.engine import Engine
from app.settings import Settings, read_settings

_KEEP_ALIVE_SECONDS = 75  # longer than a proxy's usual 60, so that the proxy closes first


def run_server(settings: Settings) -> None:
    """Raises SetupError before it listens, so that a failed start is one line."""
    _check_address(settings.host, settings.port)
    # uvicorn finishes what is in flight and then raises the signal again; that is a clean exit.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    configure_logging(settings.log_level)
    options: dict[str, Any] = {
        "host": settings.host,
        "port": settings.port,
        "workers": settings.workers,
        "log_config": None,
        "access_log": False,
        "server_header": False,
        "ws": "none",
        "timeout_keep_alive": _KEEP_ALIVE_SECONDS,
        "timeout_graceful_shutdown": int(settings.deadline_seconds) + 1,
    }
    if settings.workers == 1:
        uvicorn.run(_load(settings), **options)
        return
    # A trial start in a process of its own downloads the encoder once and leaves no model in this one.
    with ProcessPoolExecutor(1, get_context("spawn"), _stop_with_parent) as trial:
        trial.submit(_try_start, settings).result()
    with TemporaryDirectory(prefix="samestory-metrics-") as folder:
        os.environ.update({SHARED_FOLDER_VARIABLE: folder, **_as_environment(settings)})
        config = uvicorn.Config(
            f"{__name__}:worker_app", factory=True, timeout_worker_healthcheck=60, **options
        )
        _Supervisor(config, sockets=[config.bind_socket()]).run()


class _Supervisor(Multiprocess):
    def terminate_all(self) -> None:
        # While any process holds the socket, the kernel accepts connections that nobody will answer.
        for listener in self.sockets:
            listener.close()
        super().terminate_all()


def worker_app() -> FastAPI:
    _stop_with_parent()
    settings = read_settings()
    configure_logging(settings.log_level)
    return _load(settings)


def _stop_with_parent() -> None:
    """A parent that is killed cannot stop its workers, and they would keep the port."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    Thread(target=watch, name="parent-watch", daemon=True).start()


def _load(settings: Settings) -> FastAPI:
    app = create_app(settings, Engine.from_settings(settings, wait=False))
    keep_the_loop_free()
    return app


def _try_start(settings: Settings) -> None:
    with closing(Engine.from_settings(settings)) as engine:
        create_app(settings, engine)


def _as_environment(settings: Settings) -> dict[str, str]:
    return {
        f"SAMESTORY_{name.upper()}": str(value)
        for name, value in settings
        if value is not None and not isinstance(value, SecretStr)  # the key has no flag, so it is there
    }


def _check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise SetupError(
            "address_unusable", f"cannot listen on {host}:{port} ({cause}); choose another --port or --host"
        ) from error
