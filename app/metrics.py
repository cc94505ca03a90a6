"""What the process counts. With several workers, prometheus-client adds them up through files."""

import os
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess

SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)

REQUESTS = Counter("samestory_requests", "Finished requests.", ["route", "method", "status"])
REQUEST_SECONDS = Histogram("samestory_request_seconds", "Request latency.", ["route"], buckets=_SECONDS)
STAGE_SECONDS = Histogram("samestory_stage_seconds", "Latency by stage.", ["stage"], buckets=_SECONDS)
BATCH_TEXTS = Histogram(
    "samestory_encoder_batch_texts", "Texts in an encoder batch.", buckets=(1, 2, 4, 8, 16, 32, 64, 128, 256)
)
QUEUE_DEPTH = Gauge(
    "samestory_encoder_queue_texts", "Texts waiting for the encoder.", multiprocess_mode="livesum"
)
IN_FLIGHT = Gauge(
    "samestory_in_flight", "Admitted and not yet finished.", ["lane", "unit"], multiprocess_mode="livesum"
)
CACHE_LOOKUPS = Counter("samestory_cache_lookups", "Cache look-ups.", ["kind", "result"])
CACHE_BYTES = Gauge("samestory_cache_bytes", "Size of the cache.", multiprocess_mode="livesum")
PAIRS = Counter("samestory_pairs", "Pairs scored.", ["task", "method"])
TRANSFORMER_PAIRS = Counter(
    "samestory_transformer_pairs", "Pairs that needed the transformer.", ["task", "method"]
)


def exposition() -> bytes:
    folder = os.environ.get(SHARED_FOLDER_VARIABLE)
    if not folder:
        return generate_latest()
    _forget_dead_workers(Path(folder))
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def _forget_dead_workers(folder: Path) -> None:
    """A killed worker cannot take back what it had in flight."""
    for file in folder.glob("gauge_live*.db") if os.name == "posix" else ():
        try:
            os.kill(int(file.stem.rpartition("_")[2]), 0)
        except ProcessLookupError:
            file.unlink(missing_ok=True)
