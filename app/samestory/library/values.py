"""A caller's Python values as the JSON values that records are read from."""

import math
from collections.abc import Mapping
from datetime import date
from typing import Any


def json_value(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' empty cells; the second is a datetime
        return None
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Mapping) or type(value).__name__ == "Series":  # as a pandas row is
        return {str(name): json_value(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        is_vector = len(value) > 0 and isinstance(value[0], float)  # long, and never a field
        return [] if is_vector else list(map(json_value, value))
    if type(value).__name__ == "datetime64":  # whose `tolist` may count nanoseconds
        return json_value(value.astype("datetime64[us]").tolist())
    return json_value(value.tolist()) if hasattr(value, "tolist") else str(value)
