"""The rows that `samestory dedup` writes, and what it says of them."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from samestory.analysis.article import WARNING_MESSAGES, WarningCode
from samestory.errors import InputError
from samestory.files import Row
from samestory.library.rows import with_outcome
from samestory.progress import say
from samestory.records.article import Article
from samestory.stories.batch.outcomes import GroupedRow
from samestory.text.content import content_of


class WaitingRows:
    """The users' own fields wait on this machine's disk, since grouping does not need them."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._count = 0
        self.first_file: str | None = None
        self._relations: Counter[str | None] = Counter()
        self._developments = 0
        self._warnings: Counter[WarningCode] = Counter()

    def set_aside(self, row: Row, check_words: bool) -> Article | None:
        """Gives the row's article, if it is usable."""
        self.first_file = self.first_file or row.file
        error = row.error
        try:
            if row.article and check_words:
                content_of(row.article)
        except InputError as fault:
            error = fault
        if error:
            _say_fault(row.file, row.line, error)
        pickle.dump((row.file, row.line, row.fields, error), self._file)
        self._count += 1
        return None if error else row.article

    def say_faults(self, faults: Mapping[int, InputError]) -> None:
        """Of the rows, by position, that were found to have no words after they were set aside."""
        for place, (file, line, _, _) in enumerate(self._rows() if faults else ()):
            if place in faults:
                _say_fault(file, line, faults[place])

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

    def joined(
        self, outcomes: Iterable[GroupedRow | None], faults: Mapping[int, InputError]
    ) -> Iterator[dict[str, Any]]:
        for place, (outcome, (file, line, fields, error)) in enumerate(
            zip(outcomes, self._rows(), strict=True)
        ):
            error = faults.get(place, error)
            failure = {**error.as_dict(), "line": line, "file": file} if error else None
            self._relations[outcome.relation if outcome else None] += 1
            self._developments += bool(outcome and outcome.repeats is None)
            self._warnings.update(outcome.warnings if outcome else ())
            yield with_outcome(fields, outcome, failure)

    def summarise(self) -> None:
        for code, count in self._warnings.items():
            say(f"warning, for {count:,} of the articles: {WARNING_MESSAGES[code]}")
        relations = self._relations
        say(
            f"articles: {relations.total() - relations[None]:,}, stories: {relations['new']:,}, "
            f"copies: {relations['copy']:,}, unusable rows: {relations[None]:,}, "
            f"developments: {self._developments:,}"
        )

    def _rows(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))


def _say_fault(file: str, line: int, error: InputError) -> None:
    say(f"{file}: line {line}: {error.detail}")
