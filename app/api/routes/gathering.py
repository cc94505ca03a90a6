"""Answers the requests that wait for a turn together. There is no timer, so a lone one loses nothing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from threading import Lock
from typing import Generic, TypeVar

from app.work import waiting

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_MOST_TOGETHER = 4  # more would save little, and leave the encoder idle while they are read


class Gatherer(Generic[Item, Answer]):
    def __init__(self) -> None:
        self._lines: dict[Hashable, dict[Future[Answer | None], Item]] = defaultdict(dict)
        self._lock = Lock()

    def answer(self, kind: Hashable, item: Item, work: Callable[[list[Item]], Sequence[Answer]]) -> Answer:
        """`work([item])[0]`. Any caller's `work` must do for every item of its kind."""
        own: Future[Answer | None] = Future()
        with self._lock:
            self._lines[kind][own] = item
        with waiting():  # whoever is in line for a turn joins now
            pass
        taken = self._take(kind, own)
        if not taken:
            with waiting():
                own.result()
        elif len(taken) > 1:
            _answer_all(taken, work)
        shared = own.result() if own.done() else None
        return work([item])[0] if shared is None else shared

    def _take(self, kind: Hashable, own: Future[Answer | None]) -> dict[Future[Answer | None], Item]:
        """Nothing if another request has taken this one."""
        with self._lock:
            line = self._lines[kind]
            taken = {own: line.pop(own)} if own in line else {}
            if taken:
                taken |= {other: line.pop(other) for other in list(line)[: _MOST_TOGETHER - 1]}
            if not line:
                del self._lines[kind]
            return taken


def _answer_all(
    taken: dict[Future[Answer | None], Item], work: Callable[[list[Item]], Sequence[Answer]]
) -> None:
    """After a failure each tries alone, so that none gets another's error or is abandoned with it."""
    answers: Sequence[Answer | None] = [None] * len(taken)
    try:
        with suppress(Exception):
            answers = work(list(taken.values()))
    finally:
        for future, answer in zip(taken, answers, strict=True):
            future.set_result(answer)
