"""The process that workers are forked from. The server has threads and connections, so it cannot be."""

import logging
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from threading import Lock

from samestory.api.workers import child
from samestory.api.workers.models import Stock
from samestory.api.workers.process import Process, WorkerGoneError
from samestory.errors import SamestoryError
from samestory.logs import configure_logging

logger = logging.getLogger("samestory")


class Nursery:
    def __init__(self, stock: Stock) -> None:
        """Make it before this process has a connection."""
        self._settings, self._catalogue, self._names = stock.settings, stock.catalogue, list(stock.bundles)
        self._turns = os.memfd_create("samestory-turns")
        self._lock, self._restocking = Lock(), Lock()
        # The last one forks. The others stay, since they are the parents that reap their workers.
        self._processes = [Process(child.start(stock, self._turns))]
        self._processes[0].call(child.Child.load)
        self.generation = 0
        self.is_broken = False  # it has ended, and no other would start

    def fork(self) -> tuple[Process, int]:
        """With the generation that it is of."""
        with self._lock:
            with suppress(WorkerGoneError):
                return self._processes[-1].fork(), self.generation
            logger.error("the process that starts workers has ended; starting another")
            try:
                self._processes.append(self._started_afresh())
            except (SamestoryError, OSError):
                self.is_broken = True
                raise
            self.is_broken = False
            return self._processes[-1].fork(), self.generation

    def restock(self, name: str) -> None:
        """Later workers have this model too. A child loads it, so that forking goes on meanwhile."""
        with self._restocking:
            successor = _prepared(self.fork()[0], lambda each: each.load(name))
            with self._lock:
                self._processes.append(successor)
                self._names.append(name)
                self.generation += 1

    def close(self) -> None:
        for process in self._processes:
            process.close()
        os.close(self._turns)

    def _started_afresh(self) -> Process:
        stock, names, turns = Stock(self._settings, self._catalogue), self._names, self._turns

        def prepare(fresh: child.Child) -> None:
            configure_logging(stock.settings.log_level)
            fresh.stock, fresh.turns = stock, turns
            fresh.load(*names)

        ours, theirs = socket.socketpair()
        with closing(theirs):
            command = [sys.executable, "-P", "-m", child.__name__, str(theirs.fileno())]
            self._fresh = subprocess.Popen(command, pass_fds=(theirs.fileno(), turns))
        return _prepared(Process(ours), prepare)


def _prepared(process: Process, prepare: Callable[[child.Child], None]) -> Process:
    try:
        process.call(prepare).outcome.result()
    except BaseException:
        process.close()
        raise
    return process
