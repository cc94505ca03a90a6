"""What the routes share, and the check of the key."""

import secrets
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import Request, Security
from fastapi.security import HTTPBearer
from pydantic import SecretStr

from samestory.api.transport.admission import Admission
from samestory.api.transport.store_access import StoreAccess
from samestory.api.transport.waiting_room import WaitingRoom
from samestory.api.workers.pool import Workers
from samestory.errors import InputError
from samestory.scoring.engine import Engine
from samestory.settings import Settings

_bearer = HTTPBearer(auto_error=False, description="Needed only where SAMESTORY_API_KEY is set.")
_READING_POSTS = ("/similarity/", "/dedup", "/files", "/collections/{name}/search")


@dataclass(frozen=True)
class Service:
    settings: Settings
    engine: Engine
    workers: Workers
    admission: Admission
    collections: StoreAccess
    waiting_room: WaitingRoom


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def require_key(request: Request, _: Annotated[object, Security(_bearer)]) -> None:
    settings = service_of(request).settings
    if settings.api_key is None:
        return
    sent = _key_in(request.headers.get("authorization", ""))
    if _is(sent, settings.api_key):
        return
    if not _is(sent, settings.read_key):
        raise InputError("unauthorized", "send this server's key as `Authorization: Bearer KEY`")
    route = request.scope["route"].path
    if request.method != "GET" and not (request.method == "POST" and route.startswith(_READING_POSTS)):
        raise InputError("read_only", "this key allows only what changes nothing")


def _key_in(authorization: str) -> bytes:
    # Headers arrive decoded as Latin-1, so these are the bytes that were sent.
    scheme, _, credentials = authorization.encode("latin-1").partition(b" ")
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            return b64decode(credentials).partition(b":")[2]
    return credentials.strip() if scheme.lower() == b"bearer" else b""


def _is(sent: bytes, key: SecretStr | None) -> bool:
    return key is not None and secrets.compare_digest(sent, key.get_secret_value().encode())
