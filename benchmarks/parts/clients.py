"""Closed-loop HTTP clients, light enough to share the cores with the server."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from itertools import count

from benchmarks.parts.processes import HOST

Call = tuple[str, bytes | None]  # a path, and a body to POST
CONNECTION_FAILED = 0
_TIMEOUT_SECONDS = 400
_PAUSE_AFTER_429 = 0.25  # less than Retry-After asks for, as impatient clients do


@dataclass(frozen=True, slots=True)
class Answer:
    number: int
    status: int
    seconds: float
    body: bytes


def drive(
    port: int, clients: Sequence[Callable[[int], Call]], seconds: float, pause: float = 0, keep: bool = False
) -> tuple[list[Answer], float]:
    """Each client sends its next call when the last is answered, at least once and until time is up.

    Calls are numbered across clients. Returns the answers, with their bodies if `keep`, and the time taken.
    """
    numbers, started = count(), time.perf_counter()

    def run(make_call: Callable[[int], Call]) -> list[Answer]:
        answers: list[Answer] = []
        with closing(HTTPConnection(HOST, port, timeout=_TIMEOUT_SECONDS)) as connection:
            while not answers or time.perf_counter() - started < seconds:
                number = next(numbers)
                call, sent = make_call(number), time.perf_counter()
                status, body = _send(connection, *call)
                answers.append(Answer(number, status, time.perf_counter() - sent, body if keep else b""))
                time.sleep(pause if status == 200 else _PAUSE_AFTER_429)
        return answers

    with ThreadPoolExecutor(len(clients)) as threads:
        answers = [answer for each in threads.map(run, clients) for answer in each]
    return answers, time.perf_counter() - started


def all_succeeded(answers: Sequence[Answer]) -> Sequence[Answer]:
    """A refusal is quick, and must never count as speed."""
    if failed := {answer.status for answer in answers} - {200}:
        raise SystemExit(f"a timed run got the statuses {sorted(failed)}")
    return answers


def _send(connection: HTTPConnection, path: str, body: bytes | None) -> tuple[int, bytes]:
    try:
        connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, response.read()
    except (OSError, HTTPException):
        connection.close()
        return CONNECTION_FAILED, b""
