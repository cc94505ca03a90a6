"""What only real server processes can show."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from threading import Barrier
from urllib.parse import quote

import httpx
import psutil
import pytest
from sqlalchemy import func, select

from samestory.collection.db.schema import postings
from tests.calls import WIRE, Mirror, add, every, refusal, stored_stories
from tests.news import FERRY, reprints, unrelated
from tests.servers import running_server, wait_for


def connect(server):
    return httpx.Client(base_url=server.url, timeout=120)


def test_sigkill_loses_no_acknowledged_article(database_url, make_client, store):
    articles, acknowledged = unrelated(2000), []

    def ingest(client):
        with suppress(httpx.TransportError):
            for start in range(0, len(articles), 10):
                acknowledged.extend(add(client, *articles[start : start + 10]))

    with (
        running_server("--database", database_url) as server,
        connect(server) as client,
        ThreadPoolExecutor(1) as background,
    ):
        sending = background.submit(ingest, client)
        wait_for(lambda: len(acknowledged) >= 30 or sending.done())
        server.process.kill()
        sending.result()
    assert 30 <= len(acknowledged) < len(articles)
    client = make_client(database=database_url)
    stored = every(client, f"{WIRE}/articles")
    assert [each["story"] for each in stored][: len(acknowledged)] == [each["story"] for each in acknowledged]
    assert [each["text"] for each in stored] == [each["text"] for each in articles[: len(stored)]]
    assert client.get(WIRE).json()["stories"] == len({each["story"] for each in stored})
    with store.database.reading() as connection:
        terms = connection.scalars(select(func.count(postings.c.term)).group_by(postings.c.article)).all()
    assert terms == [31] * len(stored)  # its words, and the key by which a reprint finds it
    Mirror().assert_follows(client)
    resent = add(client, *articles[: len(stored) + 1])
    assert [each["status"] for each in resent] == ["unchanged"] * len(stored) + ["created"]


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_a_server_recovers_when_its_disk_has_room_again(sqlite_url):
    with running_server("--database", sqlite_url) as server, connect(server) as client:
        add(client, FERRY)
        room = psutil.Process().rlimit(psutil.RLIMIT_FSIZE)

        def limit_files(limits):
            for process in (psutil.Process(server.process.pid), *server.family()):
                process.rlimit(psutil.RLIMIT_FSIZE, limits)

        limit_files((50_000, room[1]))
        reply = client.post(f"{WIRE}/articles", json={"articles": unrelated(5)})
        assert refusal(reply)[0] == 503 and "full" in reply.json()["detail"]
        assert stored_stories(client) == [["ferry"]]
        wait_for(lambda: "full" in (client.get("/ready").json()["database"]["detail"] or ""), 30)
        limit_files(room)
        wait_for(lambda: client.get("/ready").json()["database"]["status"] == "ok", 30)
        assert [each["status"] for each in add(client, *unrelated(5))] == ["created"] * 5
        assert unrelated(1)[0]["text"][:13] not in server.log.read_text()


def test_a_url_is_decoded_once_as_an_id(server):
    """The test client decodes a path twice, so only a real server can show this."""
    url = "https://example.org/caf%C3%A9%2Fb?c=1#d"
    with connect(server) as client:
        add(client, {"url": url, "title": FERRY["title"]}, to="/collections/urls")
        assert client.get(f"/collections/urls/articles/{quote(url, safe='')}").json()["id"] == url


def test_two_replicas_put_simultaneous_copies_in_one_story(postgres_url):
    events, together = (
        [reprints(each | {"text": f"{each['text']}."}, 2) for each in unrelated(20, words=70)],
        Barrier(2, timeout=120),
    )

    def replica(number):
        with ExitStack() as stack:
            client = stack.enter_context(
                connect(stack.enter_context(running_server("--database", postgres_url)))
            )
            results = []
            for copies in events:
                together.wait()
                results += add(client, copies[number])
            return results

    with ThreadPoolExecutor(2) as replicas:
        first, second = replicas.map(replica, range(2))
    for one, other in zip(first, second, strict=True):
        assert one["story"] == other["story"]
        assert {one["relation"], other["relation"]} == {"new", "copy"}
    assert len({each["story"] for each in first}) == len(events)
