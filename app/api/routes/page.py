"""The page at `/` and its static files."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, Request, Response

from app.errors import NotFoundError

_WEB = Path(__file__).parents[2] / "web"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # revalidate, so that an upgrade never mixes old and new scripts
}

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return _reply("index.html", request)


@router.api_route("/static/{name:path}", methods=["GET", "HEAD"])
async def asset(name: str, request: Request) -> Response:
    if name not in _files():
        raise NotFoundError("not_found", "there is no such static file")
    return _reply(name, request)


@cache
def _files() -> dict[str, tuple[bytes, str]]:
    """Content and ETag by name. A request's path is only ever a key here, never a path on disk."""
    paths = (path for path in _WEB.rglob("*") if path.suffix in _MEDIA_TYPES)
    contents = {path.relative_to(_WEB).as_posix(): path.read_bytes() for path in paths}
    return {name: (data, f'"{sha256(data).hexdigest()[:16]}"') for name, data in contents.items()}


def _reply(name: str, request: Request) -> Response:
    content, tag = _files()[name]
    headers = {**_HEADERS, "ETag": tag}
    if tag in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, media_type=_MEDIA_TYPES[Path(name).suffix], headers=headers)
