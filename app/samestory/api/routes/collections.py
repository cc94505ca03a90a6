"""The routes of collections, which remember articles so that a feed can be checked as it arrives."""

from fastapi import Request, Response

from samestory.api.routes.collection_parts import (
    READ,
    WRITE,
    Name,
    PageWanted,
    collection_router,
    with_body,
    without_body,
)
from samestory.api.schemas import collections as schemas
from samestory.api.schemas.common import documented_body
from samestory.api.transport.exchange import respond
from samestory.collection import (
    Collection,
    Page,
    results,
)

router = collection_router()


@router.get("", response_model=Page[results.CollectionInfo])
async def list_collections(request: Request, paging: PageWanted) -> Response:
    """In order of creation."""
    return await respond(request, lambda backend: backend.store.collections(paging))


@router.put(
    "/{name}",
    response_model=results.CollectionInfo,
    openapi_extra=documented_body(schemas.CollectionSettings, required=False),
    **WRITE,
)
async def configure_collection(request: Request, name: Name) -> Response:
    """Create the collection, or change the settings that are given."""

    def work(collection: Collection, body: schemas.CollectionSettings) -> object:
        return collection.configure(**body.model_dump(exclude_unset=True))

    return await with_body(request, name, schemas.CollectionSettings, work, empty_body=b"{}")


@router.get("/{name}", response_model=results.CollectionInfo, **READ)
async def get_collection(request: Request, name: Name) -> Response:
    """Its settings and counts."""
    return await without_body(request, name, lambda collection: collection.info())


@router.delete("/{name}", status_code=204, **READ)
async def delete_collection(request: Request, name: Name) -> Response:
    """Delete it with all its articles and stories."""
    return await without_body(request, name, lambda collection: collection.delete())
