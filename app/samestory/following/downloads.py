"""Many downloads at once, on a thread of their own, so that none times out while articles are stored."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager

from anyio.from_thread import start_blocking_portal
from yarl import URL

from samestory.following.fetching import Limits, Page, fetch

_AT_ONCE = 64
_AT_ONCE_FROM_A_SITE = 6
_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5"

Download = Callable[[URL, Mapping[str, str]], Future[Page]]


@contextmanager
def downloading(limits: Limits) -> Iterator[Download]:
    """Gives a function of a feed that the user named, and of its validators."""
    slots = asyncio.Semaphore(_AT_ONCE)
    sites = defaultdict[URL, asyncio.Semaphore](lambda: asyncio.Semaphore(_AT_ONCE_FROM_A_SITE))

    @asynccontextmanager
    async def turn(url: URL, _: URL | None) -> AsyncIterator[None]:
        async with sites[url.origin()], slots:
            yield

    with start_blocking_portal() as portal:
        # asyncio has few threads for looking up names, and a few dead name servers would hold them all.
        portal.call(lambda: asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_AT_ONCE)))
        yield lambda url, validators: portal.start_task_soon(
            fetch, url, url, {"Accept": _ACCEPT, **validators}, limits, turn
        )
