"""The server's problems as exceptions."""

import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

import httpx


class SamestoryError(Exception):
    """`code` is stable, and `detail` is for people. `status` is None if no reply came."""

    def __init__(
        self,
        code: str,
        detail: str,
        status: int | None = None,
        request_id: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(code, detail, status, request_id, retry_after)
        self.code = code
        self.detail = detail
        self.status = status
        self.request_id = request_id
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"


class InvalidRequestError(SamestoryError):
    """400, 413 or 422: the same request will fail again."""


class NotFoundError(SamestoryError):
    """404: no such model, collection, article, story, watch or route."""


class ConflictError(SamestoryError):
    """409: what is stored does not allow the request."""


class CursorExpiredError(SamestoryError):
    """410: read the changes or alerts again from no cursor."""


class UnavailableError(SamestoryError):
    """429, 502, 503, 504 or no reply, after every retry that was safe."""


_KINDS: dict[int, type[SamestoryError]] = {
    404: NotFoundError,
    409: ConflictError,
    410: CursorExpiredError,
    **dict.fromkeys((400, 413, 422), InvalidRequestError),
    **dict.fromkeys((429, 502, 503, 504), UnavailableError),
}


def error_of(response: httpx.Response) -> SamestoryError:
    status, headers = response.status_code, response.headers
    code, detail = "unexpected_reply", f"status {status}, with a body that is not samestory's; check the URL"
    with suppress(ValueError, KeyError, TypeError):  # a proxy's own page
        problem = response.json()
        code, detail = problem["code"], problem["detail"]
    wait = _seconds(headers.get("Retry-After", ""))
    return _KINDS.get(status, SamestoryError)(code, detail, status, headers.get("X-Request-ID"), wait)


def _seconds(retry_after: str) -> float | None:
    if retry_after.isdecimal():
        return float(retry_after)
    moment = parsedate_tz(retry_after)
    return max(0.0, mktime_tz(moment) - time.time()) if moment else None
