"""What the server counts. A worker process keeps a list of its counts, and sends that with each reply."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)

REQUESTS = Counter("samestory_requests", "Finished requests.", ["route", "method", "status"])
REQUEST_SECONDS = Histogram("samestory_request_seconds", "Request latency.", ["route"], buckets=_SECONDS)
IN_FLIGHT = Gauge("samestory_in_flight", "Admitted and not yet finished.", ["lane", "unit"])

Name = Literal["stage", "batch", "queue", "lookups", "cache", "pairs", "transformer_pairs"]
Count = tuple[Name, float, tuple[str, ...]]
OF_WORK: dict[Name, Counter | Gauge | Histogram] = {
    "stage": Histogram("samestory_stage_seconds", "Latency by stage.", ["stage"], buckets=_SECONDS),
    "batch": Histogram(
        "samestory_encoder_batch_texts", "Texts in an encoder batch.", buckets=[2**n for n in range(9)]
    ),
    "queue": Gauge("samestory_encoder_queue_texts", "Texts waiting for the encoder."),
    "lookups": Counter("samestory_cache_lookups", "Cache look-ups.", ["kind", "result"]),
    "cache": Gauge("samestory_cache_bytes", "Size of the caches."),
    "pairs": Counter("samestory_pairs", "Pairs scored.", ["task", "method"]),
    "transformer_pairs": Counter(
        "samestory_transformer_pairs", "Pairs that needed the transformer.", ["task", "method"]
    ),
}
_kept: list[Count] | None = None


def count(name: Name, amount: float, *labels: str) -> None:
    if _kept is not None:
        _kept.append((name, amount, labels))
        return
    metric = OF_WORK[name].labels(*labels) if labels else OF_WORK[name]
    (metric.observe if isinstance(metric, Histogram) else metric.inc)(amount)


@contextmanager
def timed(stage: str) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    finally:
        count("stage", time.perf_counter() - started, stage)


def take_counts() -> list[Count]:
    """Those since the last call. From the first call on, this process only keeps them."""
    global _kept
    taken, _kept = _kept or [], []
    return taken


def add_counts(counts: Iterable[Count]) -> None:
    for name, amount, labels in counts:
        count(name, amount, *labels)
