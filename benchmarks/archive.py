"""`samestory dedup --ray local` against one process: python -m benchmarks.archive DATA"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import psutil
import typer

from benchmarks.parts.story_sets import EventSet
from samestory.files import read_records
from samestory_training.reporting.summaries import markdown

_COLUMNS = ("input", "articles", "parts", "B-cubed", "ms, one process", "ms, Ray", "ms, driver", "MB, driver")
_FEW = 40


class Run(NamedTuple):
    stories: list[str]
    cpu_seconds: float  # of the command and all that it started
    own_seconds: float
    own_megabytes: float  # the command's peak, without the object store's shared pages
    log: str


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with events/ and stream/uci.")],
    headlines: Annotated[int, typer.Option(min=0, help="Grouped with their dates, and without.")] = 10_000,
    articles: Annotated[int, typer.Option(min=0, help="Full articles, from the event sets.")] = 2000,
    parts: Annotated[int, typer.Option(min=1, help="Sets --part-size to this share of the input.")] = 8,
) -> None:
    dated = [each.fields for each in islice(read_records(data / "stream/uci/articles.jsonl.gz"), headlines)]
    full = chain.from_iterable(
        map(read_records, sorted(data.glob("events/*/articles.jsonl.gz"), reverse=True))
    )
    inputs = {
        "headlines": dated,
        "headlines without dates": [each | {"published": None} for each in dated],
        "full articles": [each.fields | {"id": str(at)} for at, each in enumerate(islice(full, articles))],
    }
    table = [list(_COLUMNS)]
    idle_alone, idle_on_ray = _both(dated[:_FEW] or inputs["full articles"][:_FEW], parts)
    for name, records in inputs.items():
        if records:
            alone, on_ray = _both(records, parts)
            agreement = EventSet(name, [], alone.stories).b_cubed(on_ray.stories)
            made = on_ray.log.partition("parts: ")[2].partition(", ")[0]
            seconds = (
                alone.cpu_seconds - idle_alone.cpu_seconds,
                on_ray.cpu_seconds - idle_on_ray.cpu_seconds,
                on_ray.own_seconds - idle_on_ray.own_seconds,
            )
            costs = [
                *(f"{1000 * each / len(records):.2f}" for each in seconds),
                f"{on_ray.own_megabytes:.0f}",
            ]
            table.append([name, f"{len(records):,}", made, f"{agreement:.3f}", *costs])
            typer.echo(table[-1], err=True)
    typer.echo(markdown(table))
    typer.echo(
        "Milliseconds are of CPU for each article, without start-up. That took "
        f"{idle_alone.cpu_seconds:.0f} s of CPU in one process and {idle_on_ray.cpu_seconds:.0f} s on Ray."
    )


def _both(records: list[dict[str, Any]], parts: int) -> tuple[Run, Run]:
    with TemporaryDirectory() as folder:
        source = Path(folder, "articles.jsonl")
        source.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        return _run(source), _run(source, "--ray", "local", "--part-size", str(max(2, len(records) // parts)))


def _run(source: Path, *options: str) -> Run:
    out, log = source.with_name("out.jsonl"), source.with_name("log")
    command = [str(Path(sys.executable).with_name("samestory")), "dedup", str(source), "--out", str(out)]
    seconds: dict[int, float] = {}
    peak = 0
    with log.open("w") as errors, subprocess.Popen([*command, *options], stderr=errors) as process:
        driver = psutil.Process(process.pid)
        while process.poll() is None:  # Ray's workers are not waited for, so the kernel adds nothing up
            with suppress(psutil.Error):
                memory = driver.memory_info()
                peak = max(peak, memory.rss - getattr(memory, "shared", 0))
                for each in (driver, *driver.children(recursive=True)):
                    seconds[each.pid] = sum(each.cpu_times()[:2])
            time.sleep(0.25)
    if process.returncode:
        raise SystemExit(log.read_text())
    stories = [each.fields["story"] for each in read_records(out)]
    return Run(
        [story for story in stories if story],
        sum(seconds.values()),
        seconds[process.pid],
        peak / 1e6,
        log.read_text(),
    )


if __name__ == "__main__":
    typer.run(main)
