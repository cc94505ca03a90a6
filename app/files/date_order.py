"""Whether a file writes 01/02/2025 with the day or the month first."""

from collections.abc import Iterable

from app.errors import InputError
from app.records.numeric_dates import needs_order, proves_day_first


def detect_day_first(dates: Iterable[tuple[int, object]]) -> bool | None:
    """From each date and its line. None if it does not matter.

    Raises InputError, with the line, if the dates contradict each other or leave it open.
    """
    proofs: dict[bool | None, tuple[int, str]] = {}
    for line, value in dates:
        if isinstance(value, str) and ((order := proves_day_first(value)) is not None or needs_order(value)):
            proofs.setdefault(order, (line, " ".join(value.split())[:40]))
    if True in proofs and False in proofs:
        raise InputError(
            "ambiguous_date",
            "line {}: the date {} has its day first, but on line {} the date {} has its month first; "
            "write them one way".format(*proofs[True], *proofs[False]),
        )
    if True in proofs or False in proofs:
        return True in proofs
    if proofs:
        raise InputError(
            "ambiguous_date",
            "line {}: the date {} may have its day or its month first; "
            "pass --day-first or --month-first (to a server, day_first=true or false)".format(*proofs[None]),
        )
    return None
