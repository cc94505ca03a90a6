from concurrent.futures import ThreadPoolExecutor

import pytest

from samestory.collection.db.backends.write_queue import WriteQueue
from samestory.errors import UnavailableError
from tests.servers import wait_for


def test_a_writer_that_comes_straight_back_goes_to_the_end_of_the_line():
    queue, order = WriteQueue(5), []

    def write(number):
        with queue.turn("wire"):
            order.append(number)

    with ThreadPoolExecutor(3) as threads:
        with queue.turn("wire"):
            for number in range(3):
                threads.submit(write, number)
                wait_for(lambda waiting=number + 2: len(queue._line) == waiting)
        write("again")
    assert order == [0, 1, 2, "again"]


def test_a_writer_that_gives_up_leaves_the_line(monkeypatch):
    monkeypatch.setattr("samestory.collection.db.backends.write_queue.LOCK_SECONDS", 0.01)
    queue = WriteQueue(1)
    with queue.turn("wire"), pytest.raises(UnavailableError, match="busy"), queue.turn("other"):
        pass
    with queue.turn("other"):
        pass
