"""Memory over a long run, and behaviour under far more load than the server can take."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import orjson

from benchmarks.parts import processes
from benchmarks.parts.clients import Call, all_succeeded, drive
from benchmarks.parts.throughput import CLIENTS
from benchmarks.parts.workload import Workload, record
from samestory.settings import Settings
from samestory_training.reporting.summaries import Table

_READINGS = 10
_CROWD, _EACH_WORST = 200, 4


def soak(workload: Workload, seconds: float) -> Table:
    """Every article is new, to the default cache and to the memory of words."""
    table, pairs = [["seconds", "pairs so far", "resident MB"]], 0
    with processes.samestory() as server:
        for reading in range(1, _READINGS + 1):
            method = ("hybrid", "fast")[reading % 2]
            client = partial(_unseen, workload, method, pairs)
            pairs += len(all_succeeded(drive(server.port, [client] * CLIENTS, seconds / _READINGS)[0]))
            table.append(
                [f"{reading * seconds / _READINGS:.0f}", f"{pairs:,}", f"{server.resident_megabytes():.0f}"]
            )
    return table


def overload(workload: Workload, seconds: float) -> Table:
    worst = [partial(_same, call) for call in _worst_calls(workload)] * _EACH_WORST
    ordinary = [partial(_unseen, workload, "hybrid", 0)] * (_CROWD - len(worst))
    # The probe has its own process, so that it does not wait for this one's 200 threads.
    with ProcessPoolExecutor(1) as prober, ThreadPoolExecutor(1) as crowd:
        prober.submit(int).result()  # forked while this process has few threads
        with processes.samestory() as server:
            load = crowd.submit(drive, server.port, [*worst, *ordinary], seconds)
            probes = prober.submit(drive, server.port, [partial(_same, ("/health", None))], seconds, 0.05)
            health = [answer.seconds * 1000 for answer in all_succeeded(probes.result()[0])]
    statuses = Counter(answer.status or "in flight at the end, or failed" for answer in load.result()[0])
    return [
        [f"{_CROWD} clients for {seconds:.0f} s, {len(worst)} of them sending the worst requests", ""],
        ["statuses", ", ".join(f"{status}: {count:,}" for status, count in statuses.most_common())],
        ["`/health` p50 and p99, ms", "{:.0f} and {:.0f}".format(*np.percentile(health, [50, 99]))],
        [f"the slowest of {len(health):,} probes, ms", f"{max(health):.0f}"],
    ]


def _same(call: Call, _: int) -> Call:
    return call


def _unseen(workload: Workload, method: str, start: int, number: int) -> Call:
    return workload.unseen(start + number, method)


def _worst_calls(workload: Workload) -> list[Call]:
    limits = Settings()
    chars = limits.max_article_chars - 10
    nested, unbroken = "<div>" * (chars // 5 - 1) + "news", "x" * chars
    as_many_as_fit = range(limits.max_body_bytes // (2 * limits.max_article_chars))
    articles = [record(workload.pair(number).a, f"{number} ") for number in range(limits.max_articles)]
    bodies = [
        ("/similarity/granular", {"a": nested, "b": unbroken}),
        (
            "/similarity/granular",
            {"a": {"text": "news", "tags": [[]] * (limits.max_json_values // 2 - 9)}, "b": "news"},
        ),
        (
            "/similarity/granular/batch",
            {"pairs": [{"a": f"{n}{nested}", "b": f"{n}{unbroken}"} for n in as_many_as_fit]},
        ),
        ("/dedup", {"articles": articles}),
    ]
    return [
        *((path, orjson.dumps(body)) for path, body in bodies),
        workload.batch(0, limits.max_pairs, method="paper", explain=True),
    ]
