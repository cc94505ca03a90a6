"""Every setting. Each is read from the environment variable SAMESTORY_<NAME>."""

from pathlib import Path
from typing import Any, Literal

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from samestory.errors import SetupError
from samestory.records.article import MAX_ARTICLE_CHARS

MEBIBYTE = 1 << 20
_DEFAULT_PORT = 8000


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SAMESTORY_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=_DEFAULT_PORT, ge=0, le=65535)
    workers: PositiveInt | None = None  # that score small requests at once; None is one for each CPU
    api_key: SecretStr | None = None
    read_key: SecretStr | None = None  # allows only what changes nothing
    allowed_hosts: str = ""  # public names that a server without a key answers to, separated by commas
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    models: Path | None = None
    preload: str = ""  # shipped models to load at start and not on first use, separated by commas
    database: str | None = None  # None means SQLite in the user's data folder
    device: str = "auto"
    half_precision: bool = False
    int8: Literal["auto", "on", "off"] = "auto"
    threads: PositiveInt | None = None  # that one large job may use; None is the usable CPUs
    cache_bytes: NonNegativeInt = 96 * MEBIBYTE

    max_body_bytes: PositiveInt = 32 * MEBIBYTE
    max_json_values: PositiveInt = 500_000
    max_article_chars: PositiveInt = MAX_ARTICLE_CHARS
    max_pairs: PositiveInt = 1000
    max_articles: PositiveInt = 5000

    max_small_requests: PositiveInt = 64
    max_bulk_requests: PositiveInt = 16
    max_bulk_bytes: PositiveInt = 64 * MEBIBYTE
    max_bulk_articles: PositiveInt = 16_000
    max_collection_requests: PositiveInt = 48  # under max_small_requests, so that pairs always have room
    max_waiting_requests: PositiveInt = 500  # for a change; each holds only its socket
    body_timeout_seconds: PositiveFloat = 60
    deadline_seconds: PositiveFloat = 300

    @field_validator("port", mode="before")
    @classmethod
    def _not_a_service_link(cls, port: object) -> object:
        """Kubernetes sets SAMESTORY_PORT=tcp://... in every pod beside a service named samestory."""
        return _DEFAULT_PORT if str(port).startswith(("tcp://", "udp://", "sctp://")) else port

    @field_validator("api_key", "read_key")
    @classmethod
    def _protects(cls, given: SecretStr | None, field: ValidationInfo) -> SecretStr | None:
        if given is None:
            return None
        key = SecretStr(given.get_secret_value().strip())
        if not key:
            raise ValueError("it is only white space")
        if field.field_name == "read_key" and field.data.get("api_key") in (None, key):
            raise ValueError("SAMESTORY_API_KEY must be set too, and to another key")
        return key


def read_settings(**flags: Any) -> Settings:
    """The environment, overridden by the flags that were given."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        raise SetupError("bad_setting", f"{name} (SAMESTORY_{name.upper()}): {first['msg']}") from None
