"""The parts of requests and replies that several routes share."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, model_validator

from samestory.tasks import Method

_MOST_FIELDS = 20
_TEXT = {"description": "Plain text or HTML; also an object with `value` or `content`, or a list of those."}
ARTICLE_SCHEMA: dict[str, Any] = {
    "title": "Article",
    "description": "A string, or a feed's own record. Usual other names of these fields are understood.",
    "anyOf": [
        {"type": "string", "minLength": 1},
        {
            "type": "object",
            "properties": {
                "title": _TEXT,
                "text": _TEXT,
                "id": {"description": "A string or an integer, up to 2,048 bytes."},
                "published": {"description": "ISO 8601, RFC 822 or Unix seconds."},
            },
        },
    ],
}
# Checked by Article.from_record, so that a faulty item of a list fails alone.
ArticleRecord = Annotated[Any, WithJsonSchema(ARTICLE_SCHEMA)]
Threshold = Annotated[float | None, Field(ge=0, le=1, description="Replaces the model's tuned threshold.")]


def _optional_fields_take_null(schema: dict[str, Any]) -> None:
    for name, field in schema["properties"].items():
        if name not in schema.get("required", ()) and "anyOf" not in field:
            notes = {key: field.pop(key) for key in ("title", "description", "default") if key in field}
            schema["properties"][name] = {"anyOf": [field, {"type": "null"}], **notes}


class RequestBody(BaseModel):
    """An unknown field is a misspelt option, so it is refused. `null` means the default."""

    model_config = ConfigDict(extra="forbid", strict=True, json_schema_extra=_optional_fields_take_null)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        if len(given) > _MOST_FIELDS:  # pydantic would build an error for each
            raise ValueError("too many unknown fields")
        absent = {name for name, field in cls.model_fields.items() if field.default is not None}
        return {name: value for name, value in given.items() if value is not None or name not in absent}


class ItemError(BaseModel):
    code: str
    detail: str


class FailedItem(BaseModel):
    id: str | int | None
    error: ItemError


class ModelIdentity(BaseModel):
    name: str
    version: str = Field(description="A hash of the bundle's content.")
    method: Method


def documented_body(schema: type[BaseModel], required: bool = True) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads its own body. The schema must not nest other models."""
    content = {"application/json": {"schema": schema.model_json_schema()}}
    return {"requestBody": {"required": required, "content": content}}
