"""What only PostgreSQL has: a limited pool of connections, and poolers."""

import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event

import pytest
from sqlalchemy import make_url, text

from samestory.collection import Collection
from samestory.collection.db.database import Database
from samestory.collection.store import Store
from samestory.errors import UnavailableError
from tests.calls import add, stored_stories
from tests.news import FEED, FERRY, STORIES, STRIKE
from tests.servers import free_port, wait_for

pytestmark = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)


@pytest.mark.parametrize("collections", [1, 24])
def test_queueing_writers_leave_connections_for_readers(store, collections):
    Collection(store, "other").add([STRIKE])
    database, released, entered = store.database, Event(), []

    def write(number):
        with database.writing(f"wire-{number % collections}"):
            entered.append(number)
            released.wait(120)

    with ThreadPoolExecutor(24) as threads:
        try:
            writes = [threads.submit(write, number) for number in range(24)]
            wait_for(lambda: len(database._writers._line) == 24 and len(entered) == min(collections, 10))
            assert Collection(store, "other").info().articles == 1
            assert database.engine.pool.checkedout() == min(collections, 10)
            if collections == 1:
                Collection(store, "other").add([FERRY])
        finally:
            released.set()
    assert [write.exception() for write in writes] == [None] * 24


def test_a_collections_writers_wait_without_a_connection(store, postgres_database):
    Collection(store, "wire").add([FERRY])
    with ThreadPoolExecutor(24) as threads, postgres_database.begin() as replica:
        replica.execute(text("SELECT * FROM samestory_collections FOR UPDATE"))
        writes = [threads.submit(Collection(store, "wire").add, [FERRY]) for _ in range(24)]
        wait_for(
            lambda: (
                len(store.database._drafters._line) == 24
                and store.database._writers._line
                and store.database.engine.pool.checkedout()
            )
        )
        assert store.database.engine.pool.checkedout() == 1
    assert {write.result().outcomes[0].status for write in writes} == {"unchanged"}


def test_a_database_that_refuses_writes_is_reported_until_it_takes_them(store, postgres_database):
    def set_read_only(state):
        with postgres_database.begin() as connection:
            name = postgres_database.url.database
            connection.execute(text("SET TRANSACTION READ WRITE"))
            connection.execute(text(f"ALTER DATABASE {name} SET default_transaction_read_only = {state}"))
        store.database.engine.dispose()

    Collection(store, "wire").add([FERRY])
    set_read_only("on")
    try:
        for use in (lambda: Collection(store, "wire").add([STRIKE]), store.database.check):
            with pytest.raises(UnavailableError, match="written"):
                use()
    finally:
        set_read_only("off")
    store.database.check()


@pytest.fixture
def pooled_url(database_url, tmp_path):
    """PgBouncer in transaction mode, with one server connection that all its clients get in turn."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pgbouncer is not installed")
    url, port = make_url(database_url), free_port()
    login = f"user={url.username}" + (f" password={url.password}" if url.password else "")
    (tmp_path / "pooler.ini").write_text(
        f"[databases]\n{url.database} = host={url.host} port={url.port or 5432} {login}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
    )

    def is_listening():
        assert pooler.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    user = ["--user", "nobody"] if os.geteuid() == 0 else []  # it refuses to run as root
    with subprocess.Popen([program, *user, tmp_path / "pooler.ini"]) as pooler:
        try:
            wait_for(is_listening)
            yield url.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
        finally:
            pooler.kill()


def test_replicas_work_through_pgbouncer(pooled_url, make_client, engine):
    client = make_client(database=pooled_url)
    with closing(Database(pooled_url)) as replica:
        for article in FEED * 3:
            add(client, article)
            assert Collection(Store(replica, engine), "wire").add([article]).outcomes[0].status == "unchanged"
    assert stored_stories(client) == STORIES
