"""What the routes share, and the check of the key."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import Request, Security
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.api.transport.admission import Admission
from app.api.transport.store_access import StoreAccess
from app.api.transport.waiting_room import WaitingRoom
from app.errors import InputError
from app.scoring.engine import Engine
from app.settings import Settings

_bearer = HTTPBearer(auto_error=False, description="Needed only where SAMESTORY_API_KEY is set.")


@dataclass(frozen=True)
class Service:
    settings: Settings
    engine: Engine
    admission: Admission
    collections: StoreAccess
    waiting_room: WaitingRoom


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def require_key(
    request: Request, given: Annotated[HTTPAuthorizationCredentials | None, Security(_bearer)]
) -> None:
    key = service_of(request).settings.api_key
    # Headers arrive decoded as Latin-1, so this compares the bytes that were sent.
    sent = given.credentials.encode("latin-1") if given else b""
    if key and not secrets.compare_digest(sent, key.get_secret_value().strip().encode()):
        raise InputError("unauthorized", "send this server's key as `Authorization: Bearer KEY`")
