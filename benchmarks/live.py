"""A feed into a live collection, against the usual stack: `python -m benchmarks.live DATA`."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import psutil
import typer

from benchmarks.parts import processes, usual_grouping
from samestory.files import read_records
from samestory_training.reporting.summaries import markdown

Records = Sequence[dict[str, Any]]
_PATH = "/collections/live-benchmark"
_SMALL_CACHE = 8 << 20  # soon full, so that any growth after that is the import's own


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with stream/uci.")],
    headlines: Annotated[int, typer.Option(min=1000)] = 20_000,
    peer: Annotated[bool, typer.Option(help="Its cost grows with the square of the headlines.")] = True,
    at_once: Annotated[int, typer.Option(min=1, help="Headlines in each call.")] = 100,
    auto_merge: bool = True,
    database: Annotated[str | None, typer.Option(help="Instead of a temporary SQLite file.")] = None,
    by_import: Annotated[
        bool, typer.Option("--import", help="The memory of `samestory import` only.")
    ] = False,
) -> None:
    stream = islice(read_records(data / "stream/uci/articles.jsonl.gz"), headlines)
    records = [{name: x.fields.get(name) for name in ("id", "title", "published", "source")} for x in stream]
    if by_import:
        sizes = (len(records) // 10, len(records))
        rows = [[f"{size:,}", f"{_import_megabytes(records[:size]):.0f}"] for size in sizes]
        print(markdown([["headlines imported", "peak MB"], *rows]))
        return
    table, started = [["headlines", "ms each", "CPU ms each", "peak MB"]], time.perf_counter()
    with processes.samestory(**({"database": database} if database else {})) as server:
        peak = 0.0
        before, seconds, cpu = 0, time.perf_counter(), server.cpu_seconds()
        for sent in _send(server.port, records, at_once, auto_merge):
            ended = time.perf_counter()
            if 10 * sent // len(records) > 10 * (sent - at_once) // len(records):
                peak = max(peak, server.resident_megabytes())
                spent = (ended - seconds, server.cpu_seconds() - cpu)
                each_ms = (f"{1000 * each / (sent - before):.2f}" for each in spent)
                table.append([f"{before:,} to {sent:,}", *each_ms, f"{peak:.0f}"])
                before, seconds, cpu = sent, ended, cpu + spent[1]
    print(markdown(table), f"\nsamestory, start-up included: {ended - started:.1f} s", sep="\n", flush=True)
    if peer:
        theirs = usual_grouping.seconds_for([str(each["title"]) for each in records])
        ratio = theirs / (ended - started)
        print(f"sentence-transformers: {theirs:.1f} s, so samestory is {ratio:.2f}× as fast")


def _send(port: int, records: Records, at_once: int, auto_merge: bool) -> Iterator[int]:
    """Yields how many have been stored. The collection is deleted afterwards."""
    with closing(HTTPConnection(processes.HOST, port)) as connection:

        def call(method: str, path: str, body: object = None) -> Any:
            connection.request(method, path, json.dumps(body), {"Content-Type": "application/json"})
            reply = connection.getresponse()
            if reply.status >= 300:
                raise SystemExit(f"{method} {path} got {reply.status}: {reply.read()!r}")
            return json.loads(reply.read() or "null")

        if call("PUT", _PATH, {"auto_merge": auto_merge})["articles"]:
            raise SystemExit(f"the database already has {_PATH}; delete that first")
        for start in range(0, len(records), at_once):
            yield start + len(
                call("POST", f"{_PATH}/articles", {"articles": records[start : start + at_once]})["results"]
            )
        call("DELETE", _PATH)


def _import_megabytes(records: Records) -> float:
    with TemporaryDirectory() as folder:
        source = Path(folder, "headlines.jsonl")
        source.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        command = [str(Path(sys.executable).with_name("samestory")), "import", "feed", str(source)]
        settings = {"SAMESTORY_DATABASE": f"{folder}/feed.sqlite", "SAMESTORY_CACHE_BYTES": str(_SMALL_CACHE)}
        child, peak = psutil.Popen(command, env={**os.environ, **settings}, stdout=sys.stderr), 0
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, child.memory_info().rss)
            time.sleep(0.05)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, command)
    return peak / 1e6


if __name__ == "__main__":
    typer.run(main)
