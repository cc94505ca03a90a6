"""Every failure as an RFC 9457 problem."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.routing import Match

from samestory.api.transport.json_codec import encode_json
from samestory.errors import ConflictError, InputError, NotFoundError, SamestoryError

MEDIA_TYPE = "application/problem+json"
_STATUSES = {InputError: 422, NotFoundError: 404, ConflictError: 409}
_STATUSES_BY_CODE = {
    "cursor_expired": 410,
    "invalid_json": 400,
    "unauthorized": 401,
    "read_only": 403,
    "body_too_large": 413,
    "overloaded": 429,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "5"}}
_ASK_FOR_PASSWORD = {"WWW-Authenticate": 'Basic realm="samestory", charset="UTF-8"'}
_MEANINGS = {
    400: "The body is not JSON, is nested too deeply, or has too many values.",
    401: "The server has a key, and the request did not give it.",
    403: "The request came from another site's page or under a foreign name, or its key only reads.",
    404: "No such model, collection, article, story or watch.",
    409: "What is stored does not allow it: another version of the model, or another editor's change.",
    410: "The cursor is too old to serve. Start again without one.",
    413: "The body is too large.",
    422: "The request has the wrong shape, or is over a limit.",
    429: "Too much work is in flight. Retry after `Retry-After` seconds.",
    503: "Not ready, past the deadline, or the encoder or database failed. See `Retry-After`.",
}
_LONGEST_FIELD_NAME = 30
_MOST_FAULTS = 3


class Problem(BaseModel):
    status: int
    title: str
    detail: str = Field(description="What is wrong, where, and the limit if one applies.")
    code: str = Field(description="Stable, for programs.")


def problem(status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    body = {"status": status, "title": HTTPStatus(status).phrase, "detail": detail, "code": code}
    return Response(encode_json(body), status, {**_HEADERS.get(status, {}), **(headers or {})}, MEDIA_TYPE)


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route, for the OpenAPI document."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def invalid_request(faults: Any) -> InputError:
    """From pydantic's errors, leaving out the values that they quote."""
    causes = [
        f"{'.'.join(map(field_name, fault['loc'])) or 'body'}: {_message(fault)}"
        for fault in faults[:_MOST_FAULTS]
    ]
    return InputError("invalid_request", "; ".join(causes))


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(SamestoryError)
    async def known_error(request: Request, error: SamestoryError) -> Response:
        status = _STATUSES_BY_CODE.get(error.code) or next(
            (status for kind, status in _STATUSES.items() if isinstance(error, kind)), 503
        )
        request.state.error_code = error.code
        # Feed readers wait to be asked. Anywhere else, a browser would open its own dialog over the page.
        is_feed = status == 401 and request.scope["path"].endswith(".atom")
        return problem(status, error.code, error.detail, _ASK_FOR_PASSWORD if is_feed else None)

    @app.exception_handler(RequestValidationError)
    async def bad_parameter(request: Request, error: RequestValidationError) -> Response:
        return await known_error(request, invalid_request(error.errors()))

    @app.exception_handler(HTTPException)
    async def bad_route(request: Request, error: HTTPException) -> Response:
        if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
            allowed = ", ".join(_allowed_methods(request))
            return problem(405, "method_not_allowed", f"this route takes {allowed}", {"Allow": allowed})
        if error.status_code == HTTPStatus.NOT_FOUND:
            return problem(404, "unknown_route", "no such route; /docs lists them")
        return problem(error.status_code, "bad_request", error.detail, error.headers)


def _allowed_methods(request: Request) -> list[str]:
    """Starlette names only those of the path's first route."""
    return [
        method
        for method in ("GET", "HEAD", "POST", "PUT", "DELETE")
        if any(
            route.matches({**request.scope, "method": method})[0] is Match.FULL
            for route in request.app.routes
        )
    ]


def field_name(part: object) -> str:
    """Safe to quote: what does not look like a name may be an article's text."""
    name = str(part)
    return name if len(name) <= _LONGEST_FIELD_NAME and name.replace("-", "_").isidentifier() else "(field)"


def _message(fault: Mapping[str, Any]) -> str:
    plainer = {"extra_forbidden": "unknown field", "model_type": "must be a JSON object"}
    return plainer.get(fault["type"], str(fault["msg"]))
