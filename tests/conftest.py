import os
import pickle
from contextlib import ExitStack, closing

import cloudpickle
import pytest
from fastapi.testclient import TestClient
from hypothesis import settings

from samestory.api.factory import create_app
from samestory.api.workers.pool import Workers
from samestory.scoring.engine import Engine
from samestory.settings import Settings
from tests.servers import running_server

pytest_plugins = ["tests.databases", "tests.sites", "tests.slow"]
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


class ThreadsThatPickle(Workers):
    """Quicker to start than processes, and open to patching. What could not travel to one fails here too."""

    def run(self, kind, job):
        cloudpickle.dumps(job)
        return pickle.loads(cloudpickle.dumps(super().run(kind, job)))


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """A developer's own settings and caches neither steer the tests nor are touched by them."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("SAMESTORY_") and not name.startswith("SAMESTORY_TEST_"):
                patch.delenv(name)
        patch.setenv("SAMESTORY_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def engine(own_environment):
    """The shipped bundle on the real encoder."""
    with closing(Engine.from_settings(Settings(device="cpu"))) as engine:
        yield engine


@pytest.fixture
def make_client(request, tmp_path):
    """Builds clients of an app with the given settings, on the shipped bundle unless given an engine."""
    with ExitStack() as stack:

        def make(engine=None, **overrides):
            chosen = Settings(**{"database": f"sqlite:///{tmp_path}/stories.db", **overrides})
            app = create_app(chosen, ThreadsThatPickle(chosen, engine or request.getfixturevalue("engine")))
            return stack.enter_context(TestClient(app))

        yield make


@pytest.fixture
def client(make_client):
    return make_client()


@pytest.fixture(scope="session")
def server(own_environment):
    with running_server() as server:
        yield server
