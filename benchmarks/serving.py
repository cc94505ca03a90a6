"""The serving benchmark: python -m benchmarks.serving DATA. Run it on an otherwise idle machine."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_cache_path

from benchmarks.parts import endurance, throughput
from benchmarks.parts.workload import Workload
from samestory.cpus import usable_cpus
from samestory.scoring.bundles.bundle import ENGLISH_MODEL
from samestory_training.reporting.summaries import Table, markdown


class Part(StrEnum):
    PAIRS = "pairs"
    THROUGHPUT = "throughput"
    SCALING = "scaling"
    START = "start"
    OVERLOAD = "overload"
    SOAK = "soak"


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds events/.")],
    only: Annotated[list[Part] | None, typer.Option(help="Run just these parts.")] = None,
    seconds: Annotated[float, typer.Option(help="Of each throughput row.")] = 20,
    model: Annotated[str, typer.Option(help="For the part `pairs`.")] = ENGLISH_MODEL,
    overload_seconds: float = 60,
    soak_seconds: float = 600,
    infinity: Annotated[Path | None, typer.Option(help="The virtual environment for infinity.")] = None,
) -> None:
    workload = Workload(data)
    environment = infinity or user_cache_path("samestory") / "infinity"
    parts: dict[Part, Callable[[], Table]] = {
        Part.PAIRS: lambda: throughput.pairs(workload, seconds, model),
        Part.THROUGHPUT: lambda: throughput.throughput(workload, seconds, environment),
        Part.SCALING: lambda: throughput.scaling(workload),
        Part.START: throughput.start_up,
        Part.OVERLOAD: lambda: endurance.overload(workload, overload_seconds),
        Part.SOAK: lambda: endurance.soak(workload, soak_seconds),
    }
    typer.echo(f"{usable_cpus()} CPUs, shared by the server and its clients")
    for part in only or parts:
        typer.echo(f"\n{markdown(parts[part]())}")


if __name__ == "__main__":
    typer.run(main)
