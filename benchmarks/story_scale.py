"""The speed of `samestory dedup`: `python -m benchmarks.story_scale DATA`. Run it on an idle machine."""

import json
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import typer

from benchmarks.parts import usual_grouping
from samestory.files import read_records
from samestory.scoring.bundles.bundle import ENGLISH_MODEL, find_bundle, load_bundle
from samestory.tasks import AUTO_MODEL
from samestory_training.reporting.summaries import markdown

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_HEADER = ["headlines", "seconds", "ms each", "CPU ms each", "peak MB"]


class Run(NamedTuple):
    headlines: int
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    @property
    def row(self) -> list[str]:
        each = (f"{1000 * seconds / self.headlines:.2f}" for seconds in (self.seconds, self.cpu_seconds))
        return [f"{self.headlines:,}", f"{self.seconds:.1f}", *each, f"{self.peak_bytes / 1e6:.0f}"]


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with stream/uci.")],
    headlines: Annotated[int, typer.Option(min=10)] = 20_000,
    model: Annotated[str, typer.Option(help="The peer uses this model's encoder.")] = AUTO_MODEL,
    growth: Annotated[bool, typer.Option(help="Against a tenth of the headlines, not the peer.")] = False,
) -> None:
    stream = islice(read_records(data / "stream/uci/articles.jsonl.gz"), headlines)
    records = [{name: x.fields.get(name) for name in ("id", "title", "published", "source")} for x in stream]
    sizes = [len(records) // 10, len(records)] if growth else [len(records)]
    runs = [_timed(records[:size], model) for size in sizes]
    print(markdown([_HEADER, *(run.row for run in runs)]), flush=True)
    if growth:
        small, large = (run.seconds / run.headlines for run in runs)
        print(f"\neach headline takes {large / small:.2f} times as long")
        return
    encoder = load_bundle(find_bundle(ENGLISH_MODEL if model == AUTO_MODEL else model)).encoder.name
    theirs = usual_grouping.seconds_for([str(each["title"]) for each in records], encoder)
    print(f"\n{encoder}: {theirs:.1f} s, so samestory is {theirs / runs[0].seconds:.2f}× as fast")


def _timed(records: list[dict[str, object]], model: str) -> Run:
    """Start-up included."""
    with TemporaryDirectory() as folder:
        source, out = Path(folder, "headlines.jsonl"), Path(folder, "stories.jsonl")
        source.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        program = Path(sys.executable).with_name("samestory")
        command = [str(program), "dedup", str(source), "--out", str(out), "--model", model]
        started = time.perf_counter()
        process = subprocess.Popen(command)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(len(records), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_UNIT)


if __name__ == "__main__":
    typer.run(main)
