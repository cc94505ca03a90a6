"""A server of an earlier release that is still running when today's upgrades its database."""

import subprocess

import httpx
import pytest

from tests.calls import WIRE, add, refusal
from tests.compatibility.newsroom import read_collections
from tests.compatibility.processes import samestory_in, unpack
from tests.news import FERRY, FERRY_RETOLD, STRIKE
from tests.servers import running_server, wait_for


@pytest.fixture(scope="session")
def released_command(release, tmp_path_factory):
    try:
        return samestory_in(unpack(release.read("surface")["commit"], tmp_path_factory.mktemp("release")))
    except (subprocess.CalledProcessError, FileNotFoundError):
        pytest.skip("this checkout has no history back to the release")


def test_its_writes_fail_cleanly_and_store_nothing(released_command, database_url, make_client):
    with (
        running_server("--database", database_url, command=released_command) as server,
        httpx.Client(base_url=server.url, timeout=120) as old,
    ):
        ferry, strike = add(old, FERRY, STRIKE)
        new = make_client(database=database_url)
        version = new.app.state.service.engine.bundle().version
        wait_for(lambda: new.get(WIRE).json()["model_version"] == version)  # taken over in the background
        before = read_collections(new)
        assert [each["story"] for each in before["wire"]["articles"]] == [ferry["story"], strike["story"]]
        for reply in (
            old.post(f"{WIRE}/articles", json={"articles": [FERRY_RETOLD]}),
            old.post("/collections/fresh/articles", json={"articles": [FERRY]}),
            old.put(WIRE, json={"threshold": 0.1}),
            old.post(f"{WIRE}/moves", json={"article": "strike", "story": ferry["story"]}),
            old.post(f"{WIRE}/stories/{strike['story']}/merge", json={"into": ferry["story"]}),
            old.delete(f"{WIRE}/articles/ferry"),
            old.delete(WIRE),
        ):
            assert refusal(reply)[0] == 503 and "Retry-After" in reply.headers
        assert old.post("/similarity/granular", json={"a": FERRY, "b": FERRY_RETOLD}).json()["similar"]
    assert read_collections(new) == before
