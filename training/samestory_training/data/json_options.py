"""The small JSON files that flags name."""

from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from samestory.errors import InputError

Value = TypeVar("Value")


def read_json_option(path: Path, shape: type[Value], example: str) -> Value:
    try:
        return TypeAdapter(shape).validate_json(path.read_bytes())
    except ValidationError:
        raise InputError("invalid_option", f"{path} must be JSON like {example}") from None
