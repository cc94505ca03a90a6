"""The routes by which a feed reader follows a collection or a watch."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from fastapi import Request, Response

from samestory.api.routes.collection_parts import (
    Limit,
    MinSize,
    Name,
    Sorted,
    Wanted,
    collection_router,
    without_body,
)
from samestory.api.schemas.atom import atom
from samestory.api.transport.problems import problems
from samestory.collection import Collection, Listing, results

_MEDIA_TYPE = "application/atom+xml"
_FEED: dict[str, Any] = {
    "response_class": Response,
    "responses": {
        200: {"content": {_MEDIA_TYPE: {}}},
        304: {"description": "It is as it was when it had the `ETag` in `If-None-Match`."},
        **problems(404),
    },
}
_ENTRIES = 1000  # a hundred busy feeds bring 300 in an hour, and a reader polls about that often
router = collection_router()


@router.get("/{name}/feed.atom", **_FEED)
async def collection_feed(
    request: Request,
    name: Name,
    wanted: Wanted,
    story: str | None = None,
    sort: Sorted = None,
    min_size: MinSize = 1,
    limit: Limit = _ENTRIES,
) -> Response:
    """One entry for each development. Without a `sort`, the newest come first."""
    listing = Listing(replace(wanted, story=story), sort, max(min_size, 1), limit)
    title = ": ".join(filter(None, (name, wanted.q, wanted.source)))
    return await _feed(request, name, title, lambda each: each.entries(listing))


@router.get("/{name}/watches/{watch}/feed.atom", **_FEED)
async def watch_feed(request: Request, name: Name, watch: Name, limit: Limit = _ENTRIES) -> Response:
    """The latest alerts."""
    return await _feed(request, name, f"{name}: {watch}", lambda each: each.alert_entries(watch, limit))


async def _feed(
    request: Request, name: str, title: str, entries: Callable[[Collection], Sequence[results.Entry]]
) -> Response:
    root, query = _root(request), request.scope["query_string"].decode("latin-1")
    path = f"{request.scope['path']}?{query}".removesuffix("?")
    known = request.headers.get("if-none-match", "")

    def work(collection: Collection) -> Response:
        page = f"{root}/#collections/{name}"
        body = atom(entries(collection), title, uuid5(NAMESPACE_URL, path).urn, root + path, page)
        tag = f'"{hashlib.sha256(body).hexdigest()[:32]}"'
        headers = {"ETag": tag, "Cache-Control": "private, no-cache"}
        if tag[:-1] in known or known == "*":  # a proxy that compresses adds to the tag, at either end
            return Response(status_code=304, headers=headers)
        return Response(body, media_type=f"{_MEDIA_TYPE}; charset=utf-8", headers=headers)

    return await without_body(request, name, work)


def _root(request: Request) -> str:
    """As the caller reaches it. No cache shares the reply, so a false header misleads only its sender."""
    scheme, host, prefix = (
        request.headers.get(f"x-forwarded-{each}", "").partition(",")[0].strip(" /")
        for each in ("proto", "host", "prefix")
    )
    scheme = "https" if "https" in (scheme, request.scope["scheme"]) else "http"
    return f"{scheme}://{host or request.base_url.netloc}/{prefix}".removesuffix("/")
