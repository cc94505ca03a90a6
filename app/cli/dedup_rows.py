"""The rows that `samestory dedup` writes, and what it says of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from app.errors import InputError
from app.files import Row
from app.progress import say

if TYPE_CHECKING:
    from app.scoring.analysis import WarningCode
    from app.stories.outcomes import Outcome

# A user's column of one of these names keeps it, and ours gets a prefix.
_YIELDING = ("copy_of", "match", "probability")
_OUTCOME = ("story", "relation", "representative", *_YIELDING)


class Report:
    """Sees every row as it is read, and again with its outcome."""

    def __init__(self) -> None:
        self.first_file: str | None = None
        self._taken_names: set[str] = set()
        self._relations: Counter[str | None] = Counter()
        self._warnings: Counter[WarningCode] = Counter()

    def see(self, row: Row) -> Row:
        self.first_file = self.first_file or row.file
        self._taken_names.update(name for name in row.fields if name.endswith(_YIELDING))
        if row.error:
            say_fault(row, row.error)
        return row

    def goes_by_ids(self, usable: int, with_ids: int) -> bool:
        """Raises InputError if there are rows, and none is usable."""
        if self.first_file and not usable:
            raise InputError(
                "no_articles",
                f"{self.first_file} has no usable article; name a column with --column text=NAME",
            )
        if 0 < with_ids < usable:
            say(
                "not every article has an id, so `representative`, `copy_of` and `match` are positions from 0"
            )
        return with_ids == usable

    def write(
        self, rows: Iterable[tuple[Row, "Outcome | None"]], write: Callable[[Mapping[str, Any]], None]
    ) -> None:
        for row, outcome in rows:
            added: dict[str, Any]
            if outcome:
                added = dict(zip(self._names, outcome, strict=False))
                self._warnings.update(outcome.warnings)
            else:
                error = cast(InputError, row.error)
                failure = {"code": error.code, "detail": error.detail, "line": row.line, "file": row.file}
                added = dict.fromkeys(self._names) | {"error": failure}
            self._relations[outcome.relation if outcome else None] += 1
            write(_with_outcome(row.fields, added))

    def summarise(self) -> None:
        from app.scoring.analysis import WARNING_MESSAGES

        for code, count in self._warnings.items():
            say(f"warning, for {count:,} of the articles: {WARNING_MESSAGES[code]}")
        relations = self._relations
        say(
            f"articles: {relations.total() - relations[None]:,}, stories: {relations['new']:,}, "
            f"copies: {relations['copy']:,}, unusable rows: {relations[None]:,}"
        )

    @cached_property
    def _names(self) -> list[str]:
        """The same for every row, so not asked for until all have been seen."""
        return [self._free(name) if name in _YIELDING else name for name in _OUTCOME]

    def _free(self, name: str) -> str:
        return self._free(f"samestory_{name}") if name in self._taken_names else name


def say_fault(row: Row, error: InputError) -> None:
    say(f"{row.file}: line {row.line}: {error.detail}")


def _with_outcome(fields: dict[str, Any], outcome: dict[str, Any]) -> dict[str, Any]:
    """A field of the user's that has one of our names is kept, with `input_` before it."""
    merged = dict(fields)
    for name in filter(fields.__contains__, outcome):
        kept = f"input_{name}"
        while kept in merged:
            kept = f"input_{kept}"
        merged[kept] = merged.pop(name)
    return merged | outcome
