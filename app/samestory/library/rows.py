"""Groups a table's rows, and names the columns that they gain. The command and the library share it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from operator import eq
from typing import Any

from samestory.progress import progress, track
from samestory.records.article import Article
from samestory.scoring.judge import Judge
from samestory.stories.batch.grouping import group_readings
from samestory.stories.batch.outcomes import GroupedRow, outcomes_of
from samestory.stories.batch.preparing import prepared

ADDED = tuple(name for name in GroupedRow._fields if name != "warnings")


def group_rows(
    articles: Iterable[Article | None],
    make_judge: Callable[[], Judge],
    goes_by_ids: Callable[[int, int], bool] = eq,
    total: int | None = None,
) -> list[GroupedRow | None]:
    """One outcome for each row, None if it has no article. The encoder starts with the first rows.

    Articles are named by their positions, unless `goes_by_ids(usable, with_ids)`.
    """
    given: list[str | None] = []
    is_usable: list[bool] = []

    def usable() -> Iterator[Article]:
        with progress("Analysing") as show:
            for article in articles:
                is_usable.append(article is not None)
                if article:
                    given.append(article.id)
                    show(len(is_usable), total)
                    yield article

    unread = usable()
    if not (first := list(islice(unread, 1))):  # which needs no model to tell
        goes_by_ids(0, 0)
        return [None] * len(is_usable)
    judge = make_judge()
    readings = prepared(judge.scorer, chain(first, unread), track)
    ids = [each for each in given if each is not None]
    if not goes_by_ids(len(given), len(ids)):
        ids = [str(place) for place, has_article in enumerate(is_usable) if has_article]
    outcomes = iter(outcomes_of(group_readings(judge, readings, ids, track), ids))
    return [next(outcomes) if has_article else None for has_article in is_usable]


def with_outcome(
    fields: Mapping[str, Any], outcome: GroupedRow | None, error: Mapping[str, Any] | None
) -> dict[str, Any]:
    renamed = renamed_columns(fields)
    own = {renamed.get(name, name): value for name, value in fields.items()}
    return (
        own
        | {name: outcome and getattr(outcome, name) for name in ADDED}
        | ({"error": error} if error else {})
    )


def renamed_columns(names: Collection[str]) -> dict[str, str]:
    """A column of the user's that has one of our names is kept, with `input_` before it."""
    renamed = {}
    for name in (*ADDED, "error"):
        if name in names:
            renamed[name] = name
            while renamed[name] in names:
                renamed[name] = f"input_{renamed[name]}"
    return renamed
