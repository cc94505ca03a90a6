import asyncio
import inspect
import uuid
from collections.abc import AsyncIterator

import pytest
from samestory_client import AsyncClient, AsyncCollection, Client


class Awaited:
    """Gives an async client or collection the look of a blocking one, so that a test runs on both."""

    def __init__(self, target, loop):
        self._target, self._loop = target, loop

    def __getattr__(self, name):
        member = getattr(self._target, name)
        return (
            (lambda *args, **options: self._settle(member(*args, **options))) if callable(member) else member
        )

    def _settle(self, result):
        if isinstance(result, AsyncCollection):
            return Awaited(result, self._loop)
        if isinstance(result, AsyncIterator):
            return iter(lambda: self._loop.run_until_complete(anext(result, None)), None)
        assert inspect.iscoroutine(result)
        return self._loop.run_until_complete(result)


@pytest.fixture(params=["sync", "async"])
def connect(request):
    loop, closers = asyncio.new_event_loop(), []

    def connect(*args, **options):
        is_sync = request.param == "sync"
        client = Client(*args, **options) if is_sync else Awaited(AsyncClient(*args, **options), loop)
        closers.append(client.close if is_sync else client.aclose)
        return client

    yield connect
    for close in closers:
        close()
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()


@pytest.fixture
def client(connect, server):
    return connect(server.url)


@pytest.fixture
def wire(client):
    return client.collection(f"wire.{uuid.uuid4().hex}")
