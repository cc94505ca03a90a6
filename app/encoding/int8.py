"""Whether 8-bit integers pay on this processor. Some run them no faster than floats."""

import time
from functools import cache
from timeit import repeat

import numpy as np

from app.encoding.graphs import Graph

_LEAST_GAIN = 1.2
_TOKENS, _NARROW, _WIDE = 64, 384, 1536
_TRIES = 7


@cache
def int8_is_faster() -> bool:
    return _seconds(int8=False) > _LEAST_GAIN * _seconds(int8=True)


def _seconds(int8: bool) -> float:
    """The least CPU time of a layer's two largest products, so that a busy machine chooses the same."""
    graph, matrix = Graph(int8), np.ones((_NARROW, _WIDE), dtype=np.float32)
    graph.products(graph.products("input", matrix)[0], matrix.T)
    session, inputs = graph.session(), {"input": np.ones((1, _TOKENS, _NARROW), dtype=np.float32)}
    return min(repeat(lambda: session.run(None, inputs), timer=time.thread_time, repeat=_TRIES, number=1))
