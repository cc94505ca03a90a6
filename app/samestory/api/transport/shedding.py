"""Refuses a request for which there is no room before it is routed, which is most of what a refusal costs."""

from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from samestory.api.transport.admission import Ticket
from samestory.api.transport.problems import problem
from samestory.api.transport.service import Service
from samestory.errors import UnavailableError


class Shedding:
    """Only for `routes` with a fixed path. Every route still takes its own ticket."""

    def __init__(self, app: ASGIApp, service: Service, routes: Iterable[BaseRoute]) -> None:
        self._app, self._service = app, service
        self._routes = {route.path: route for route in routes if isinstance(route, Route)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = self._routes.get(scope["path"]) if scope.get("method") == "POST" else None
        if route and (refusal := self._refusal(int(Headers(scope=scope).get("content-length", 0)))):
            scope["route"], scope.setdefault("state", {})["error_code"] = route, refusal.code
            await problem(429, refusal.code, refusal.detail)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _refusal(self, size: int) -> UnavailableError | None:
        try:
            if size <= self._service.settings.max_body_bytes:  # else the route says that it is too large
                Ticket(self._service.admission, size).release()
        except UnavailableError as error:
            return error.with_traceback(None)
        return None
