"""Gives each request an id, a log line and its metrics, and turns an unforeseen error into a problem."""

import logging
import re
import time
import uuid

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samestory import metrics
from samestory.api.transport.problems import problem
from samestory.logs import request_id

logger = logging.getLogger("samestory")
_SAFE_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_KNOWN_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "DELETE"))
PROBES = frozenset(("/health", "/ready", "/metrics"))
_CLIENT_GONE = 499  # as nginx logs it


class Observed:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        given = Headers(scope=scope).get("x-request-id", "")
        identifier = given if _SAFE_ID.fullmatch(given) else uuid.uuid4().hex
        token, started, status = request_id.set(identifier), time.perf_counter(), 0

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", identifier.encode())]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except Exception:
            logger.exception("unexpected error")
            if not status:
                detail = f"an unexpected error; the server's log has it under request id {identifier}"
                await problem(500, "internal_error", detail)(scope, receive, send_with_id)
        finally:
            _record(scope, status, time.perf_counter() - started)
            request_id.reset(token)


def _record(scope: Scope, status: int, seconds: float) -> None:
    # The route's template and not the path, which holds callers' own ids.
    route = getattr(scope.get("route"), "path", "other")
    method = scope["method"] if scope["method"] in _KNOWN_METHODS else "other"
    code = scope.get("state", {}).get("error_code")
    status = _CLIENT_GONE if code == "client_gone" else status
    metrics.REQUESTS.labels(route, method, status).inc()
    metrics.REQUEST_SECONDS.labels(route).observe(seconds)
    fields = {"method": method, "route": route, "status": status, "code": code, "ms": round(seconds * 1e3, 1)}
    level = logging.DEBUG if route in PROBES and status == 200 else logging.INFO
    logger.log(level, "request", extra={"fields": fields})
