"""A misspelt filter would silently return everything, so a reply names the parameters that it ignored."""

import asyncio
import json
from collections.abc import Iterator
from typing import Any, Literal

from fastapi.dependencies.models import Dependant
from pydantic import BaseModel
from starlette.datastructures import MutableHeaders, QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.transport.json_codec import encode_json

_MOST_NAMED = 20
_LONGEST_NAME = 100
# A program may read these from every item of a reply's own `warnings`.
_NO_ARTICLE = {"id": None, "article": None}


class UnknownParameter(BaseModel):
    code: Literal["unknown_parameter"] = "unknown_parameter"
    parameter: str
    message: str


class UnknownParameters:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start: Message = {}
        warnings: list[UnknownParameter] = []

        async def warning_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                if MutableHeaders(scope=message).get("content-type") == "application/json":
                    warnings.extend(_warnings(scope))
                if warnings:
                    start.update(message)
                    return
            elif warnings:  # JSON replies come in one piece
                message["body"] = await asyncio.to_thread(_with_warnings, message["body"], warnings)
                MutableHeaders(scope=start)["content-length"] = str(len(message["body"]))
                await send(start)
            await send(message)

        await self._app(scope, receive, warning_send if scope.get("query_string") else send)


def document_warning(document: dict[str, Any]) -> None:
    """Adds the warning to every reply of an OpenAPI document that is a JSON object."""
    schemas = document["components"]["schemas"]
    schemas["UnknownParameter"] = UnknownParameter.model_json_schema()
    warning = {"$ref": "#/components/schemas/UnknownParameter"}
    replies = [
        operation["responses"].get("200", {}).get("content", {}).get("application/json", {}).get("schema", {})
        for path in document["paths"].values()
        for operation in path.values()
    ]
    shapes = [shape for reply in replies for shape in reply.get("anyOf", [reply])]
    for name in {shape["$ref"].rpartition("/")[2] for shape in shapes if "$ref" in shape}:
        field = schemas[name]["properties"].setdefault("warnings", {"type": "array"})
        field["items"] = {"anyOf": [field["items"], warning]} if "items" in field else warning


def _warnings(scope: Scope) -> list[UnknownParameter]:
    dependant = getattr(scope.get("route"), "dependant", None)
    if dependant is None:  # the OpenAPI document
        return []
    known = sorted(set(_parameters(dependant)))
    unknown = [name[:_LONGEST_NAME] for name in QueryParams(scope["query_string"]) if name not in known]
    takes = f"takes {', '.join(known)}" if known else "takes no query parameter"
    return [
        UnknownParameter(parameter=name, message=f"`{name}` was ignored; this route {takes}")
        for name in unknown[:_MOST_NAMED]
    ]


def _parameters(dependant: Dependant) -> Iterator[str]:
    for parameter in dependant.query_params:
        model = parameter.field_info.annotation
        if isinstance(model, type) and issubclass(model, BaseModel):
            yield from (field.alias or name for name, field in model.model_fields.items())
        else:
            yield parameter.alias
    for dependency in dependant.dependencies:
        yield from _parameters(dependency)


def _with_warnings(body: bytes, warnings: list[UnknownParameter]) -> bytes:
    reply = json.loads(body)
    padding = _NO_ARTICLE if "warnings" in reply else {}
    reply["warnings"] = [*reply.get("warnings", ()), *(each.model_dump() | padding for each in warnings)]
    return encode_json(reply)
