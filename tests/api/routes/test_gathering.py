"""Requests that wait for a turn together."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.api.routes.gathering import Gatherer
from app.errors import InputError
from app.work import FairLock, Work
from tests.news import FEED


def queued(items, kind_of=lambda item: "one"):
    """Each item's outcome and each call's items, when all wait for a turn at once."""
    gatherer, turn, calls, works = Gatherer(), FairLock(), [], {}

    def work(some):
        calls.append(some)
        if min(some) < 0:
            raise InputError("negative", str(min(some)))
        return [10 * each for each in some]

    def request(item):
        with Work([turn]).running():
            return gatherer.answer(kind_of(item), item, work)

    turn.acquire()
    with ThreadPoolExecutor(len(items)) as threads:
        for count, item in enumerate(items, 2):
            works[item] = threads.submit(request, item)
            while len(turn._line) < count:
                time.sleep(0.001)
        turn.release()
    assert not gatherer._lines
    return [each.exception() or each.result() for each in works.values()], calls


def test_each_gets_its_own_answer_from_few_calls():
    assert queued([1, 2, 3, 4, 5]) == ([10, 20, 30, 40, 50], [[1, 2, 3, 4], [5]])


def test_kinds_stay_apart():
    assert queued([1, 2, 3, 4], lambda item: item % 2)[1] == [[1, 3], [2, 4]]


@pytest.mark.parametrize("items", [[-1, 2, 3], [2, -1, 3]])
def test_a_faulty_one_fails_alone(items):
    outcomes = dict(zip(items, queued(items)[0], strict=True))
    assert (outcomes[-1].code, outcomes[2], outcomes[3]) == ("negative", 20, 30)


def test_replies_do_not_depend_on_other_requests(client):
    def ask(pair):
        return client.post("/similarity/granular", json={"a": pair[0], "b": pair[1]}).json()

    pairs = [(a, b) for a in FEED for b in (*FEED[:3], " ")]
    with ThreadPoolExecutor(8) as threads:
        together = list(threads.map(ask, pairs))
    for reply, alone in zip(together, map(ask, pairs), strict=True):
        for field in ("relation", "code", "detail"):
            assert reply.get(field) == alone.get(field)
        assert reply.get("probability") == pytest.approx(alone.get("probability"), abs=1e-4)
