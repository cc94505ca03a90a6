"""A client for a samestory server. Only these names, and the classes in `replies`, are public."""

from samestory_client import replies
from samestory_client._client import AsyncClient, Client
from samestory_client._collection import AsyncCollection, Collection
from samestory_client._errors import (
    ConflictError,
    CursorExpiredError,
    InvalidRequestError,
    NotFoundError,
    SamestoryError,
    UnavailableError,
)

__all__ = [
    "AsyncClient",
    "AsyncCollection",
    "Client",
    "Collection",
    "ConflictError",
    "CursorExpiredError",
    "InvalidRequestError",
    "NotFoundError",
    "SamestoryError",
    "UnavailableError",
    "replies",
]
