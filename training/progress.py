"""Progress and messages, on standard error."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich import progress
from rich.console import Console

Item = TypeVar("Item")
_console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


def say(message: str) -> None:
    _console.print(message)


def track(items: Sequence[Item], description: str) -> Iterable[Item]:
    hidden = len(items) < 2 or not _console.is_terminal
    return progress.track(items, description, console=_console, transient=True, disable=hidden)
