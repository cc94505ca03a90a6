"""Runs the stages as Ray tasks."""

import logging
import os
import secrets
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any
from unittest.mock import patch

from samestory.cpus import usable_cpus
from samestory.errors import SamestoryError, SetupError, UnavailableError
from samestory.progress import progress
from samestory.stories.archive.runner import Ref

LOCAL = "local"
_CONNECT_SECONDS = 10
_RETRIES = 5  # of a task whose worker or machine died
# Ray reads these as it is imported, and the processes that it starts inherit them.
_LOCAL_ENVIRONMENT = {
    "RAY_AUTH_MODE": "token",  # or any user of this machine could run code through it
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_worker_niceness": "0",  # at its default of 15, any other program starves the run
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this is what keeps Ray on loopback
}


class RayRunner:
    def __init__(self) -> None:
        import ray

        self._ray: Any = ray
        self._remote = cache(ray.remote)
        self._given: list[Ref] = []  # Ray can redo a lost machine's tasks only while their inputs exist

    def put(self, value: object) -> Ref:
        self._given.append(self._ray.put(value))
        return self._given[-1]

    def run(self, task: Callable[..., object], *args: object, results: int = 1, gpus: float = 0) -> list[Ref]:
        remote: Any = self._remote(task)
        refs = remote.options(num_returns=results, num_gpus=gpus, max_retries=_RETRIES).remote(*args)
        return refs if isinstance(refs, list) else [refs]

    def get(self, ref: Ref) -> Any:
        try:
            return self._ray.get(ref)
        except self._ray.exceptions.RayError as error:
            cause = error
            while isinstance(cause, self._ray.exceptions.RayTaskError):
                cause = cause.cause
            if isinstance(cause, SamestoryError):
                raise cause from None
            raise UnavailableError(
                "cluster_failed",
                f"a task on Ray failed ({type(cause).__name__}); see Ray's logs, and check that every "
                "machine has this version of samestory and memory for a part, or lower --part-size",
            ) from error

    def wait(self, refs: Sequence[Ref], description: str) -> None:
        # Only a task that takes a result can tell whether it is an error without bringing it here.
        receipts = [self.run(_receive, ref)[0] for ref in refs]
        with progress(description) as report:
            for done, receipt in enumerate(receipts):
                report(done, len(refs))
                self.get(receipt)


@contextmanager
def connected(address: str) -> Iterator[RayRunner]:
    """To the cluster at `address`, or to a new one on this machine alone. Raises SetupError."""
    if address == LOCAL:
        os.environ.update(_LOCAL_ENVIRONMENT, RAY_AUTH_TOKEN=secrets.token_hex())
    try:
        import ray
    except ImportError:
        raise SetupError("ray_missing", "--ray needs Ray: pip install 'samestory[ray]'") from None
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}  # rows go to stdout
    try:
        if address == LOCAL:
            # Even with the dashboard and statistics off, that server would ask clouds' metadata services.
            # Ray has no setting against that. If the name goes, this fails before anything has started.
            with patch("ray._private.node.Node.start_api_server"):
                ray.init(LOCAL, num_cpus=usable_cpus(), include_dashboard=False, **quiet)
        else:
            _knock(address)
            ray.init(address, **quiet)
    except (OSError, RuntimeError, ValueError, ImportError, AttributeError, ray.exceptions.RayError) as error:
        raise SetupError("ray_unreachable", f"cannot use Ray at {address}: {error}") from None
    try:
        yield RayRunner()
    finally:
        ray.shutdown()


def _knock(address: str) -> None:
    """Ray itself goes on trying a mistyped address for minutes."""
    host, _, port = address.rpartition("//")[2].rpartition(":")
    if host and port.isdecimal():
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()


def _receive(_: object) -> None:
    pass
