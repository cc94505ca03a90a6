"""The page at `/`, and Swagger UI at `/docs`. Both load from this server alone."""

from functools import cache
from hashlib import sha256
from importlib.resources import files
from mimetypes import guess_type
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # with `no-referrer`, a browser may send `Origin: null` to us too
    "Cache-Control": "no-cache",  # revalidate, so that an upgrade never mixes old and new scripts
}
_WEB, _SWAGGER = ("samestory", "web"), ("fastapi_offline", "static")

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return _file(_WEB, "index.html", request)


@router.api_route("/static/{name:path}", methods=["GET", "HEAD"])
async def asset(name: str, request: Request) -> Response:
    return _file(_WEB, name, request)


@router.api_route("/docs", methods=["GET", "HEAD"])
async def reference(request: Request) -> Response:
    with_icons = _POLICY.replace("img-src 'self'", "img-src 'self' data:")  # its style sheet holds them
    return _file(_WEB, "reference.html", request, with_icons)


@router.api_route("/docs/{name}", methods=["GET", "HEAD"])
async def reference_asset(name: str, request: Request) -> Response:
    return _file(_SWAGGER, name, request)


def _file(folder: tuple[str, str], name: str, request: Request, policy: str = _POLICY) -> Response:
    if name not in _contents(*folder):
        raise HTTPException(404)
    content, tag = _contents(*folder)[name]
    headers = _HEADERS | {"Content-Security-Policy": policy, "ETag": tag}
    if tag in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=guess_type(name)[0])


@cache
def _contents(package: str, folder: str) -> dict[str, tuple[bytes, str]]:
    """With their tags. From disk, each of the page's many files would take several turns on a thread."""
    root = Path(str(files(package)), folder)
    found = {x.relative_to(root).as_posix(): x.read_bytes() for x in root.rglob("*") if x.is_file()}
    return {name: (content, f'"{sha256(content).hexdigest()[:32]}"') for name, content in found.items()}
