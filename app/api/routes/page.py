"""The page at `/` and its static files."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, Request, Response

from app.errors import NotFoundError

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_WEB = Path(__file__).parents[2] / "web"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # revalidate, so that an upgrade never mixes old and new scripts
}

router = APIRouter(include_in_schema=False)


class StaticFile:
    def __init__(self, name: str, content: bytes) -> None:
        self._content, self._media_type = content, _MEDIA_TYPES[Path(name).suffix]
        self._tag = f'"{sha256(content).hexdigest()[:16]}"'

    def reply(self, request: Request, policy: str = POLICY) -> Response:
        headers = {**_HEADERS, "Content-Security-Policy": policy, "ETag": self._tag}
        if self._tag in request.headers.get("If-None-Match", ""):
            return Response(status_code=304, headers=headers)
        return Response(self._content, media_type=self._media_type, headers=headers)


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return web_files()["index.html"].reply(request)


@router.api_route("/static/{name:path}", methods=["GET", "HEAD"])
async def asset(name: str, request: Request) -> Response:
    if name not in web_files():
        raise NotFoundError("not_found", "there is no such static file")
    return web_files()[name].reply(request)


@cache
def web_files() -> dict[str, StaticFile]:
    """A request's path is only ever a key here, never a path on disk."""
    paths = (path for path in _WEB.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {path.relative_to(_WEB).as_posix(): StaticFile(path.name, path.read_bytes()) for path in paths}
