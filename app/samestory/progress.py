"""Progress and messages of long commands, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

Step = TypeVar("Step")
_SECONDS_BETWEEN_LINES = 10


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int | None], None]]:
    """Gives a function of work done and total. A terminal gets a bar, and a log a line now and then."""
    console = Console(stderr=True)
    if console.is_terminal:
        with Progress(console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(description, total=None)
            yield lambda done, total: bar.update(
                task,
                completed=done,
                total=total,
                description=description if total else f"{description}: {done:,}",
            )
        return
    due = time.monotonic() + _SECONDS_BETWEEN_LINES

    def log(done: int, total: int | None) -> None:
        nonlocal due
        if time.monotonic() >= due:
            say(f"{description}: {done / total:.0%}" if total else f"{description}: {done:,}")
            due = time.monotonic() + _SECONDS_BETWEEN_LINES

    yield log


def track(steps: Sequence[Step], description: str) -> Iterator[Step]:
    with progress(description) as report:
        for done, step in enumerate(steps):
            report(done, len(steps))
            yield step
