"""Long polls, through a route that exists only here."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from fastapi import Request

from samestory.api.transport.exchange import respond_when_ready
from samestory.api.transport.waiting_room import Wait
from samestory.errors import NotFoundError
from tests.calls import refusal
from tests.news import FERRY
from tests.servers import wait_for


@pytest.fixture
def feed(make_client, monkeypatch):
    client = make_client(max_small_requests=1, max_waiting_requests=3)
    monkeypatch.delattr(type(client.app.state.service.workers), "run")  # these jobs share the test's state
    feed = SimpleNamespace(client=client, items=[], works=0, room=client.app.state.service.waiting_room)

    def mark(store):
        if feed.items is None:
            raise NotFoundError("unknown_collection", "it was deleted")
        return len(feed.items)

    def work(backend):
        feed.works += 1
        return {"items": feed.items[: mark(backend.store)]}

    @client.app.get("/feed")
    async def poll(request: Request, wait: float):
        return await respond_when_ready(request, work, lambda page: page["items"], Wait("feed", mark, wait))

    with ThreadPoolExecutor(3) as readers:

        def start():
            expected = feed.room.waiters + 1
            reply = readers.submit(client.get, "/feed?wait=30")
            wait_for(lambda: feed.room.waiters == expected, 30)
            return reply

        feed.start = start
        yield feed
        feed.items = None


def test_a_wait_ends_with_the_change(feed):
    reply = feed.start()
    feed.items.append("news")
    assert reply.result(20).json() == {"items": ["news"]}
    assert (feed.works, feed.room.waiters) == (2, 0)


@pytest.mark.parametrize("wait", [0, 0.5])
def test_a_quiet_wait_ends_with_the_empty_answer_and_works_once(feed, wait):
    assert feed.client.get(f"/feed?wait={wait}").json() == {"items": []}
    assert feed.works == 1
    wait_for(lambda: not feed.room.waiters, 5)


def test_waiters_hold_no_place_in_a_lane_and_are_bounded(feed):
    for _ in range(3):
        feed.start()
    assert feed.client.post("/similarity/granular", json={"a": FERRY, "b": FERRY}).status_code == 200
    assert refusal(feed.client.get("/feed?wait=30")) == (429, "overloaded")
    assert feed.client.get("/feed?wait=0").status_code == 200


def test_a_fault_during_the_wait_is_reported(feed):
    reply = feed.start()
    feed.items = None
    assert refusal(reply.result(20)) == (404, "unknown_collection")
