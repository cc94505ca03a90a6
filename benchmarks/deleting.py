"""What it costs to delete the original of many copies: `python -m benchmarks.deleting`."""

import time
from contextlib import closing
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from samestory.collection import Collection, Database, Store
from samestory.scoring.engine import Engine
from samestory.settings import read_settings
from samestory_training.reporting.summaries import markdown

_TITLE = "Kirkwall ferry runs aground off Shapinsay with 84 aboard"
_REPEATS = 3


def main(
    copies: Annotated[int, typer.Option(min=100, help="The larger number.")] = 9000,
    database: Annotated[str | None, typer.Option(help="Instead of a temporary SQLite file.")] = None,
) -> None:
    sizes = (copies // 10, copies)
    with (
        TemporaryDirectory() as folder,
        closing(Engine.for_stories(read_settings())) as engine,
        closing(Database(database or f"{folder}/collections.sqlite")) as opened,
    ):
        small, large = (
            _seconds(Collection(Store(opened, engine), f"deleting-{size}"), size) for size in sizes
        )
    figures = ["seconds", f"{small:.3f}", f"{large:.3f}", f"{large / small:.1f}"]
    print(markdown([["copies", *(f"{size:,}" for size in sizes), "ratio"], figures]))


def _seconds(collection: Collection, copies: int) -> float:
    """The best of a few. Each deletion makes the next article the original."""
    collection.add([{"id": number, "title": _TITLE} for number in range(copies + 1)])
    taken = []
    for number in range(_REPEATS):
        started = time.perf_counter()
        collection.delete_article(str(number))
        taken.append(time.perf_counter() - started)
    collection.delete()
    return min(taken)


if __name__ == "__main__":
    typer.run(main)
