"""What can happen to a SQLite file under a running server."""

import shutil
from types import SimpleNamespace

import pytest
from sqlalchemy import event, text

from samestory.errors import UnavailableError
from tests.calls import WIRE, add, refusal, stored_stories
from tests.news import FERRY, STRIKE, unrelated

LONG = STRIKE | {"text": STRIKE["text"] * 1000}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "data" / "stories.db"


@pytest.fixture
def client(make_client, file):
    client = make_client(database=str(file))
    add(client, FERRY)
    return client


def database_of(client):
    return client.app.state.service.collections.store.database


def health(client):
    """Not through /ready, which on a busy machine may not wait for the answer."""
    return client.app.state.service.collections._check()


def post(client, article):
    return client.post(f"{WIRE}/articles", json={"articles": [article]})


@pytest.mark.parametrize(
    "accident",
    [
        pytest.param(lambda file: file.unlink(), id="deleted"),
        pytest.param(lambda file: file.with_name("stories.db-wal").unlink(), id="log deleted"),
        pytest.param(lambda file: file.parent.rename(file.parent.with_name("old")), id="folder moved"),
        pytest.param(lambda file: shutil.copy(file, file.with_name("copy")).replace(file), id="replaced"),
    ],
)
def test_no_write_is_acknowledged_once_the_file_is_gone(client, file, accident):
    accident(file)
    assert refusal(post(client, STRIKE)) == refusal(client.get(WIRE)) == (503, "database_unavailable")
    assert "moved, replaced or deleted" in health(client).detail


def test_a_moved_file_is_left_whole_and_can_be_put_back(client, file, make_client, tmp_path):
    moved = file.rename(tmp_path / "moved.db")
    assert refusal(post(client, STRIKE))[0] == 503 and not file.exists()
    assert stored_stories(make_client(database=str(shutil.copy(moved, tmp_path / "copy.db")))) == [["ferry"]]
    moved.rename(file)
    assert add(client, STRIKE)[0]["status"] == "created" and health(client).status == "ok"


def test_a_move_in_the_middle_of_a_write_is_noticed(client, file, tmp_path):
    with pytest.raises(UnavailableError, match="moved"), database_of(client).writing() as connection:
        connection.execute(text("UPDATE samestory_collections SET threshold = 0.5"))
        file.rename(tmp_path / "moved.db")


@pytest.fixture
def disk(client):
    """SQLite answers this limit exactly as it answers ENOSPC. It never sets it below the present size."""
    disk = SimpleNamespace(pages=1)

    @event.listens_for(database_of(client).engine, "checkout")
    def limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {disk.pages}")

    return disk


def test_a_full_disk_is_named_and_reported_until_it_has_room(client, disk):
    reply = post(client, LONG)
    assert refusal(reply) == (503, "database_full") and "Retry-After" in reply.headers
    assert stored_stories(client) == [["ferry"]]
    assert "full" in health(client).detail
    assert client.get("/ready").json()["database"]["status"] == "unavailable"
    disk.pages = 1_000_000
    assert health(client).status == "ok"
    assert [each["status"] for each in add(client, *unrelated(20))] == ["created"] * 20


def test_a_full_disk_is_reported_before_any_write_has_failed(client, disk, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    assert "full" in health(client).detail
