"""The API's reference at `/docs`: Swagger UI, from this server alone."""

from functools import cache
from importlib.resources import files

from fastapi import APIRouter, Request, Response

from app.api.routes.page import POLICY, StaticFile, web_files
from app.errors import NotFoundError

_ASSETS = ("swagger-ui-bundle.js", "swagger-ui.css")
_POLICY = POLICY.replace("img-src 'self'", "img-src 'self' data:")  # its style sheet holds its icons

router = APIRouter(include_in_schema=False)


@router.api_route("/docs", methods=["GET", "HEAD"])
async def reference(request: Request) -> Response:
    return web_files()["reference.html"].reply(request, _POLICY)


@router.api_route("/docs/{name}", methods=["GET", "HEAD"])
async def reference_asset(name: str, request: Request) -> Response:
    if name not in _ASSETS:
        raise NotFoundError("not_found", "there is no such static file")
    return _asset(name).reply(request)


@cache
def _asset(name: str) -> StaticFile:
    return StaticFile(name, files("fastapi_offline").joinpath("static", name).read_bytes())
