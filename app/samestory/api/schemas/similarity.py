"""Requests and replies of the similarity routes. The reply models only document; tests hold them true."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, WithJsonSchema

from samestory.api.schemas.common import (
    ARTICLE_SCHEMA,
    ArticleRecord,
    FailedItem,
    ModelIdentity,
    RequestBody,
    Threshold,
)
from samestory.scoring.evidence import DetailKind
from samestory.tasks import AUTO_MODEL, Method

_PAIR_SCHEMA = {
    "anyOf": [
        {
            "type": "object",
            "properties": {"id": {"type": ["string", "integer"]}, "a": ARTICLE_SCHEMA, "b": ARTICLE_SCHEMA},
            "required": ["a", "b"],
        },
        {"description": "Anything else gets an error in its place among the results."},
    ]
}
_EXAMPLE_A = "A gravel barge hit Tollan Bridge on Sunday night, closing it for two weeks."
_EXAMPLE_B = "Tollan Bridge is shut for a fortnight after a barge struck a pier on Sunday."


class Options(RequestBody):
    method: Method = "hybrid"
    model: str = Field(AUTO_MODEL, description="The name of a bundle. `auto` goes by the language.")
    threshold: Threshold = None
    explain: bool = Field(False, description="Adds `evidence`.")


class GranularRequest(Options):
    a: ArticleRecord = Field(examples=[_EXAMPLE_A])
    b: ArticleRecord = Field(examples=[_EXAMPLE_B])


class GranularBatchRequest(Options):
    pairs: list[Annotated[Any, WithJsonSchema(_PAIR_SCHEMA)]] = Field(
        examples=[[{"id": "p1", "a": _EXAMPLE_A, "b": _EXAMPLE_B}]]
    )


class AbstractRequest(GranularRequest):
    method: Literal["hybrid", "paper"] = "hybrid"


class AbstractBatchRequest(GranularBatchRequest):
    method: Literal["hybrid", "paper"] = "hybrid"


class PairScores(BaseModel):
    tfidf: float
    embedding: float | None = Field(description="Null where `fast` did not need the transformer.")
    interpolated: float | None = Field(description="`weight * tfidf + (1 - weight) * embedding`")
    weight: float


class PairWarning(BaseModel):
    code: str
    article: Literal["a", "b"]
    message: str


class Detail(BaseModel):
    text: str
    kind: DetailKind
    weight: float


class TextRead(BaseModel):
    title: str
    text: str


class Evidence(BaseModel):
    shared: list[Detail]
    only_a: list[Detail]
    only_b: list[Detail]
    contributions: dict[str, float] = Field(description="Signed shares; their absolute values add up to 1.")
    read: dict[Literal["a", "b"], TextRead] = Field(description="What was compared, without markup.")


class Verdict(BaseModel):
    similar: bool = Field(description="Always `probability >= threshold`.")
    probability: float = Field(ge=0, le=1)
    threshold: float
    scores: PairScores
    warnings: list[PairWarning]
    model: ModelIdentity
    evidence: Evidence | None


class GranularReply(Verdict):
    relation: Literal["different", "same_event", "copy"]
    redundant: Literal["a", "b", "both"] | None = Field(
        description="The side that adds nothing to the other. `relation` is `copy` exactly when there is one."
    )


class Topics(BaseModel):
    a: dict[str, float]
    b: dict[str, float]


class AbstractReply(Verdict):
    topics: Topics | None = Field(None, description="With `hybrid`; null for a bundle without topic labels.")


class GranularResult(GranularReply):
    id: str | int | None


class AbstractResult(AbstractReply):
    id: str | int | None


class GranularBatchReply(BaseModel):
    results: list[GranularResult | FailedItem]


class AbstractBatchReply(BaseModel):
    results: list[AbstractResult | FailedItem]
