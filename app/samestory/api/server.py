"""Runs the application under uvicorn."""

import gc
import os
import signal
import socket
import sys

import uvicorn

from samestory.api.factory import create_app
from samestory.api.workers.pool import ForkedWorkers, Workers
from samestory.encoding.backends import choose_device
from samestory.errors import SetupError
from samestory.logs import configure_logging
from samestory.scoring.engine import Engine
from samestory.settings import Settings

_KEEP_ALIVE_SECONDS = 75  # longer than a proxy's usual 60, so that the proxy closes first


def run_server(settings: Settings) -> None:
    """Raises SetupError before it listens, so that a failed start is one line."""
    _check_address(settings.host, settings.port)
    # uvicorn finishes what is in flight and then raises the signal again; that is a clean exit.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    configure_logging(settings.log_level)
    settings = settings.model_copy(update={"device": choose_device(settings.device)})
    if sys.platform == "linux":
        workers: Workers = ForkedWorkers(settings)
    else:  # Windows has no fork, and the libraries of macOS do not survive one
        workers = Workers(settings, Engine.from_settings(settings, wait=False))
    app = create_app(settings, workers)
    gc.freeze()  # or each full collection would walk the routes, while probes wait
    uvicorn.run(
        app,
        host=settings.host,
        port=settings.port,
        workers=1,  # whatever WEB_CONCURRENCY says
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=int(settings.deadline_seconds) + 1,
    )


def _check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise SetupError(
            "address_unusable", f"cannot listen on {host}:{port} ({cause}); choose another --port or --host"
        ) from error
