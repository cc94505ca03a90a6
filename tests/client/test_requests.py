"""What the client sends and retries, against a stand-in that fails to order."""

import json
import pickle
import time
from email.utils import formatdate
from types import SimpleNamespace

import httpx
import pytest
from samestory_client import Client, CursorExpiredError, NotFoundError, SamestoryError, UnavailableError
from samestory_client._session import Session


def problem(status, code, retry_after=None):
    headers = {"Retry-After": retry_after} if retry_after else {}
    return httpx.Response(status, json={"code": code, "detail": "why"}, headers=headers)


@pytest.fixture
def peer(connect, monkeypatch):
    """Gives its `replies` in turn, and then succeeds."""
    peer = SimpleNamespace(replies=[], requests=[], pauses=[])

    def answer(request):
        peer.requests.append(request)
        if not peer.replies:
            articles = json.loads(request.content or "{}").get("articles", ())
            return httpx.Response(200, json={"results": [{"later": {"field": 1}} for _ in articles]})
        if isinstance(reply := peer.replies.pop(0), Exception):
            raise reply
        return httpx.Response(reply.status_code, headers=reply.headers, content=reply.content)

    async def pause(_, seconds):
        peer.pauses.append(seconds)

    monkeypatch.setattr(Session, "_sleep", pause)
    client = connect("http://127.0.0.1/behind/proxy", retries=4, transport=httpx.MockTransport(answer))
    peer.wire = client.collection("wire")
    return peer


def test_retries_wait_as_told_and_otherwise_ever_longer(peer):
    date = formatdate(time.time() + 100, usegmt=True)
    peer.replies = [problem(429, "overloaded", "7"), httpx.ReadError(""), httpx.Response(502, text="<html>")]
    peer.replies.append(problem(503, "not_ready", date))
    [result] = peer.wire.add([{"id": 1}])
    assert result.later == {"field": 1} and not hasattr(result, "misspelt")
    for pause, (least, most) in zip(peer.pauses, [(7, 8.75), (1, 1.25), (2, 2.5), (60, 125)], strict=True):
        assert least <= pause <= most
    sent = {(request.url.path, request.content) for request in peer.requests}
    assert sent == {("/behind/proxy/collections/wire/articles", b'{"articles": [{"id": 1}]}')}


@pytest.mark.parametrize(
    ("reply", "kind", "code", "attempts"),
    [
        (problem(503, "database_full"), UnavailableError, "database_full", 5),
        (httpx.ConnectError("refused"), UnavailableError, "connection_failed", 5),
        (problem(503, "not_ready", "86400"), UnavailableError, "not_ready", 1),
        (problem(410, "cursor_expired"), CursorExpiredError, "cursor_expired", 1),
        (problem(500, "internal_error"), SamestoryError, "internal_error", 1),
        (httpx.Response(200, html="Sign in"), SamestoryError, "unexpected_reply", 1),
        (httpx.UnsupportedProtocol(""), SamestoryError, "bad_setting", 1),
    ],
)
def test_a_lasting_failure_is_raised_with_its_code(peer, reply, kind, code, attempts):
    peer.replies = [reply] * 9
    with pytest.raises(kind) as caught:
        peer.wire.info()
    assert (pickle.loads(pickle.dumps(caught.value)).code, len(peer.requests)) == (code, attempts)


@pytest.mark.parametrize("doubt", [httpx.ReadTimeout(""), problem(503, "deadline_exceeded")])
def test_a_correction_that_may_have_been_made_is_not_sent_again(peer, doubt):
    peer.replies = [httpx.ConnectError(""), problem(429, "overloaded"), doubt]
    with pytest.raises(UnavailableError):
        peer.wire.move("ferry", None)
    assert len(peer.requests) == 3


def test_a_delete_whose_reply_was_lost_has_worked(peer):
    peer.replies = [httpx.ReadError(""), problem(404, "unknown_article")]
    peer.wire.delete_article("ferry")
    peer.replies = [problem(429, "overloaded"), problem(404, "unknown_article")]
    with pytest.raises(NotFoundError):
        peer.wire.delete_article("ferry")


def test_batches_are_bounded_by_count_and_by_bytes(peer):
    records = [{"text": "é" * size} for size in (1, 1, 1, 1, 200, 200, 200, 900, 1)]
    assert [each.position for each in peer.wire.add(records, batch_size=3, batch_bytes=1000)] == [*range(9)]
    batches = [json.loads(request.content)["articles"] for request in peer.requests]
    assert [len(batch) for batch in batches] == [3, 3, 1, 1, 1]
    assert [record for batch in batches for record in batch] == records


def test_slips_are_caught_before_anything_is_sent(peer):
    with pytest.raises(TypeError, match="in a list"):
        peer.wire.add({"id": 1, "text": "One record"})
    with pytest.raises(TypeError, match="islice"):
        next(peer.wire.stories(limit=10))
    with pytest.raises(ValueError, match="empty"):
        peer.wire.delete_article("")
    assert peer.requests == []


def test_results_that_nobody_reads_are_a_warning():
    with Client(transport=httpx.MockTransport(pytest.fail)) as client, pytest.warns(match="sent nothing"):
        client.collection("wire").add([{"id": 1}])


def test_a_follower_outlasts_any_outage_once_the_server_has_answered(peer):
    def page(*ids):
        return httpx.Response(
            200, json={"items": [{"id": x} for x in ids], "next_cursor": ids[-1], "more": False}
        )

    outage = [httpx.ConnectError("refused")] * 9
    peer.replies = list(outage)
    with pytest.raises(UnavailableError):
        next(peer.wire.alerts("all", follow=True))
    peer.replies = [page("1", "2"), *outage, page("3"), problem(404, "unknown_watch")]
    alerts = peer.wire.alerts("all", follow=True)
    assert [next(alerts).id for _ in range(3)] == ["1", "2", "3"]
    assert {each.url.params["cursor"] for each in peer.requests[6:]} == {"2"}
    with pytest.raises(NotFoundError):
        next(alerts)
