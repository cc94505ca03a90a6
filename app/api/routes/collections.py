"""The routes of collections, which remember articles so that a feed can be checked as it arrives."""

from fastapi import Request, Response

from app.api.routes import collections_schemas as schemas
from app.api.routes.collection_parts import (
    READ,
    WRITE,
    Name,
    PageWanted,
    collection_router,
    with_body,
    without_body,
)
from app.api.routes.schemas import documented_body
from app.store import views
from app.store.queries import Queries
from app.store.store import Store

router = collection_router()


@router.get("", response_model=schemas.Page[schemas.Collection])
async def list_collections(request: Request, paging: PageWanted) -> Response:
    """In order of creation."""
    return await without_body(request, lambda store: vars(Queries(store).collections(paging)))


@router.put(
    "/{name}",
    response_model=schemas.Collection,
    openapi_extra=documented_body(schemas.CollectionSettings, required=False),
    **WRITE,
)
async def configure_collection(request: Request, name: Name) -> Response:
    """Create the collection, or change the settings that are given."""

    def work(store: Store, body: schemas.CollectionSettings) -> object:
        return views.collection_view(store.configure(name, body.model_dump(exclude_unset=True)), store.engine)

    return await with_body(request, schemas.CollectionSettings, work, empty_body=b"{}")


@router.get("/{name}", response_model=schemas.Collection, **READ)
async def get_collection(request: Request, name: Name) -> Response:
    """Its settings and counts."""
    return await without_body(request, lambda store: Queries(store).collection(name))


@router.delete("/{name}", status_code=204, **READ)
async def delete_collection(request: Request, name: Name) -> Response:
    """Delete it with all its articles and stories."""
    return await without_body(request, lambda store: store.delete(name))
