"""Do two articles report the same event? Which stories are in a table? Only these names are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from samestory.errors import InputError, NotFoundError, SamestoryError, SetupError, UnavailableError

__all__ = [
    "Comparison",
    "InputError",
    "NotFoundError",
    "SamestoryError",
    "SetupError",
    "UnavailableError",
    "compare",
    "dedup",
]

if TYPE_CHECKING:
    from samestory.library.pairs import Comparison, compare
    from samestory.library.tables import dedup
else:

    def __getattr__(name: str) -> object:
        """These take a second or two to import, and most commands need none of them."""
        if name not in __all__:
            raise AttributeError(f"module 'samestory' has no attribute {name!r}")
        return getattr(import_module(f"samestory.library.{'tables' if name == 'dedup' else 'pairs'}"), name)

    def __dir__() -> list[str]:
        return __all__
