"""One line, instead of a traceback, when an optional dependency is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from samestory.errors import SetupError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise SetupError(
            "missing_extra",
            f'this needs `{error.name}`: run `pip install ".[{extra}]"` in the samestory checkout',
        ) from error
