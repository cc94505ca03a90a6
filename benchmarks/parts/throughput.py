"""Pairs a second, for samestory and both peers, with eight clients each."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import orjson

from benchmarks.parts import processes
from benchmarks.parts.clients import Call, all_succeeded, drive
from benchmarks.parts.workload import Workload
from samestory.analysis.terms import Floats
from samestory.scoring.bundles.bundle import find_bundle, load_bundle
from samestory_training.reporting.summaries import Table

CLIENTS = 8
_WARM_SECONDS = 3
_CACHED_BATCH = 100
_PEER_TOLERANCE = 0.02  # a peer may choose a lower precision


def throughput(workload: Workload, seconds: float, infinity_environment: Path) -> Table:
    accuracy, cosines = workload.accuracy()
    rows: dict[str, tuple[float, float, float]] = {}  # pairs a second, median seconds, macro-F1
    peers: dict[str, tuple[Callable[[], AbstractContextManager[processes.Server]], str]] = {
        "sentence-transformers behind FastAPI": (processes.usual_stack, "/similarity"),
        "infinity": (partial(processes.infinity, infinity_environment), "/embeddings"),
    }
    for name, (start, path) in peers.items():
        with start() as server:
            call = partial(_peer_call, workload, path)
            _check_peer(name, server.port, call, cosines)
            rows[name] = *_rate(server.port, call, seconds), accuracy["cosine"]
    faster_peer = max(rate for rate, _, _ in rows.values())
    for method in ("paper", "hybrid", "fast"):
        with processes.samestory() as server:
            call = partial(workload.unseen, method=method)
            rows[f"`{method}`, unseen articles"] = *_rate(server.port, call, seconds), accuracy[method]
    with processes.samestory() as server:
        batches = [workload.batch(start * _CACHED_BATCH, _CACHED_BATCH) for start in range(CLIENTS)]
        for batch in batches:
            all_succeeded(drive(server.port, [partial(_nth, [batch])], 0)[0])
        rate, latency = _rate(server.port, partial(_nth, batches), seconds)
        rows[f"`hybrid`, cached, {_CACHED_BATCH} pairs a batch"] = (
            rate * _CACHED_BATCH,
            latency,
            accuracy["hybrid"],
        )
    return [["", "pairs a second", "times the faster peer", "median ms", "mean macro-F1"]] + [
        [name, f"{rate:,.1f}", f"{rate / faster_peer:,.1f}", f"{latency * 1000:,.0f}", f"{score:.3f}"]
        for name, (rate, latency, score) in rows.items()
    ]


def pairs(workload: Workload, seconds: float, model: str) -> Table:
    """The rates alone, against sentence-transformers with the model's own encoder."""
    with processes.usual_stack(load_bundle(find_bundle(model)).encoder.name) as server:
        peer = _rate(server.port, partial(_peer_call, workload, "/similarity"), seconds)
    rows = {"sentence-transformers behind FastAPI": peer}
    memory = {}
    for name, settings in {"defaults": {}, "one worker": {"workers": 1, "threads": 1}}.items():
        for method in ("hybrid", "fast"):
            with processes.samestory(preload=model, **settings) as server:
                call = partial(workload.unseen, method=method, model=model)
                rows[f"`{method}`, {name}"] = _rate(server.port, call, seconds)
                memory[f"`{method}`, {name}"] = f"{server.resident_megabytes():.0f}"
    return [[f"`{model}`, unseen articles", "pairs a second", "times the peer", "median ms", "MB"]] + [
        [name, f"{rate:,.1f}", f"{rate / peer[0]:,.1f}", f"{latency * 1000:,.0f}", memory.get(name, "")]
        for name, (rate, latency) in rows.items()
    ]


def scaling(workload: Workload) -> Table:
    """The time of ten times the usual size, over that of the usual size, with one client and no cache."""
    text = "\n".join(pair.a.text for pair in workload.pairs[:2000])

    def articles(chars: int) -> list[Call]:
        parts = [text[start : start + chars] for start in range(0, 80 * chars, chars)]
        return [
            ("/similarity/granular", orjson.dumps({"a": a, "b": b}))
            for a, b in zip(parts[::2], parts[1::2], strict=True)
        ]

    sizes = {
        "articles of 30,000 characters against 3,000": (articles(3000), articles(30_000)),
        "a batch of 1,000 pairs against 100": ([workload.batch(0, 100)] * 3, [workload.batch(0, 1000)]),
    }
    table = [["", "times as long"]]
    with processes.samestory(cache_bytes=0) as server:
        for name, calls in sizes.items():
            usual, large = (
                median(
                    all_succeeded(drive(server.port, [partial(_nth, [call])], 0)[0])[0].seconds
                    for call in each
                )
                for each in calls
            )
            table.append([name, f"{large / usual:.1f}"])
    return table


def start_up() -> Table:
    times = []
    for _ in range(5):
        with processes.samestory() as server:
            times.append(server.start_seconds)
    with processes.usual_stack() as peer:
        return [
            ["start to ready", "seconds"],
            ["samestory, median of 5", f"{median(times):.1f}"],
            ["sentence-transformers behind FastAPI", f"{peer.start_seconds:.1f}"],
        ]


def _nth(calls: list[Call], number: int) -> Call:
    return calls[number % len(calls)]


def _rate(port: int, make_call: Callable[[int], Call], seconds: float) -> tuple[float, float]:
    drive(port, [lambda number: make_call(-1 - number)] * CLIENTS, _WARM_SECONDS)
    answers, taken = drive(port, [make_call] * CLIENTS, seconds)
    return len(answers) / taken, median(answer.seconds for answer in all_succeeded(answers))


def _peer_call(workload: Workload, path: str, number: int) -> Call:
    pair = workload.pair(number)
    return path, orjson.dumps({"input": [pair.a.whole, pair.b.whole]})


def _check_peer(name: str, port: int, make_call: Callable[[int], Call], cosines: Floats) -> None:
    """The accuracy printed beside a peer is that of MiniLM's cosine, so the peer must return that cosine."""
    for answer in all_succeeded(drive(port, [make_call], 1, keep=True)[0]):
        reply = orjson.loads(answer.body)
        cosine = reply if isinstance(reply, float) else np.dot(*(each["embedding"] for each in reply["data"]))
        if abs(cosine - cosines[answer.number]) > _PEER_TOLERANCE:
            raise SystemExit(f"{name} gave a cosine of {cosine:.3f}, not {cosines[answer.number]:.3f}")
