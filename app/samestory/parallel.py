"""Runs the steps of one large job on several cores. Each has the result that it would have alone."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

_MOST_THREADS = 4  # more would only queue for the GIL
_Step = TypeVar("_Step")
_Result = TypeVar("_Result")
_pools = cache(ThreadpoolController)


def side_by_side(
    function: Callable[[_Step], _Result], steps: Sequence[_Step], threads: int
) -> Generator[_Result]:
    """`map`, for trees and array code, which run outside the GIL."""
    if threads == 1 or len(steps) < 2:
        yield from map(function, steps)
        return
    with _pools().limit(limits=1):  # BLAS's own threads would spin on the same cores
        pool = ThreadPoolExecutor(min(threads, _MOST_THREADS))
        try:
            yield from pool.map(function, steps)
        finally:
            pool.shutdown(cancel_futures=True)
