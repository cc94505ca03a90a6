"""Whether a file writes 01/02/2025 with the day or the month first."""

from collections.abc import Iterable

from samestory.errors import InputError
from samestory.records.numeric_dates import needs_order, proves_day_first


def detect_day_first(dates: Iterable[tuple[int, object]], place: str = "") -> bool | None:
    """From each date and its line. None if it does not matter.

    Raises InputError, with `place` and the line, if the dates contradict each other or leave it open.
    """
    proofs: dict[bool | None, tuple[int, str]] = {}
    for line, value in dates:
        if isinstance(value, str) and ((order := proves_day_first(value)) is not None or needs_order(value)):
            proofs.setdefault(order, (line, " ".join(value.split())[:40]))
    if True in proofs and False in proofs:
        cause = "line {}: the date {} has its day first, but on line {} the date {} has its month first"
        raise InputError(
            "ambiguous_date", f"{place}{cause.format(*proofs[True], *proofs[False])}; write them one way"
        )
    if True in proofs or False in proofs:
        return True in proofs
    if proofs:
        line, date = proofs[None]
        raise InputError(
            "ambiguous_date",
            f"{place}line {line}: the date {date} may have its day or its month first; "
            "pass --day-first or --month-first (to a server, day_first=true or false)",
        )
    return None
