"""A misspelt filter would return everything, and a misspelt switch would do nothing, so both are refused."""

from collections.abc import Iterator
from difflib import get_close_matches

from fastapi import Request
from fastapi.dependencies.models import Dependant
from pydantic import BaseModel

from samestory.api.transport.problems import field_name
from samestory.errors import InputError


async def refuse_unknown_parameters(request: Request) -> None:
    if not request.query_params:
        return
    known = sorted(set(_parameters(request.scope["route"].dependant)))
    for name in request.query_params:
        if name not in known:
            shown = field_name(name)
            hint = "".join(f"did you mean `{each}`? " for each in get_close_matches(shown, known, 1, 0))
            takes = f"This route takes {', '.join(known)}" if known else "this route takes none"
            raise InputError("invalid_request", f"{shown}: unknown query parameter; {hint}{takes}")


def _parameters(dependant: Dependant) -> Iterator[str]:
    for parameter in dependant.query_params:
        model = parameter.field_info.annotation
        if isinstance(model, type) and issubclass(model, BaseModel):
            yield from (field.alias or name for name, field in model.model_fields.items())
        else:
            yield parameter.alias
    for dependency in dependant.dependencies:
        yield from _parameters(dependency)
