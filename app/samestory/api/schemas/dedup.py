"""The request and reply of /dedup."""

from pydantic import BaseModel, Field

from samestory.analysis.article import WARNING_MESSAGES, WarningCode
from samestory.api.schemas.common import ArticleRecord, FailedItem, ModelIdentity, RequestBody, Threshold
from samestory.errors import InputError
from samestory.records.article import record_id
from samestory.tasks import AUTO_MODEL, Method

EXAMPLE_ARTICLES = [
    {"id": "n1", "title": "Kirkwall ferry runs aground off Shapinsay with 84 aboard"},
    {"id": "n2", "title": "Lisbon tram drivers call a strike over night shifts"},
    {"id": "n3", "title": "84 passengers rescued after Kirkwall ferry runs aground near Shapinsay"},
]


class DedupRequest(RequestBody):
    articles: list[ArticleRecord] = Field(
        description="Either all have ids, or none has and they are known by position from 0.",
        examples=[EXAMPLE_ARTICLES],
    )
    method: Method = "fast"
    model: str = AUTO_MODEL
    threshold: Threshold = None
    development_threshold: Threshold = Field(
        None, description="Replaces the tuned one. Higher swallows less news, and lets more repeats through."
    )


class BatchLink(BaseModel):
    match: str
    probability: float


class BatchDevelopment(BaseModel):
    id: str
    title: str
    articles: list[str] = Field(description="Earliest first. That one is news, and the others repeat it.")


class BatchStory(BaseModel):
    id: str = Field(description="Made from its earliest article, as `story` is by `samestory dedup`.")
    title: str
    articles: list[str]
    representative: str = Field(description="The fullest of the story's most typical articles.")
    copies: list[list[str]] = Field(description="Each is an article and those that add nothing to it.")
    copy_of: dict[str, str] = Field(description="For each copy, an article that covers it and is no copy.")
    links: dict[str, BatchLink] = Field(
        description="For each article but the representative, the one that linked it to the story."
    )
    developments: list[BatchDevelopment] = Field(description="Its pieces of news, earliest first.")


class FailedArticle(FailedItem):
    position: int = Field(description="In the request's list, from 0.")


class ArticleWarning(BaseModel):
    code: WarningCode
    message: str


class BatchWarning(ArticleWarning):
    id: str


class DedupReply(BaseModel):
    stories: list[BatchStory]
    errors: list[FailedArticle]
    warnings: list[BatchWarning]
    model: ModelIdentity
    threshold: float
    development_threshold: float


def usable_id(record: object) -> str | None:
    try:
        return record_id(record)
    except InputError:
        return None


def failed_article(article_id: str | None, position: int, error: InputError) -> dict[str, object]:
    return {"id": article_id, "position": position, "error": error.as_dict()}


def described(codes: tuple[WarningCode, ...]) -> list[dict[str, str]]:
    return [{"code": code, "message": WARNING_MESSAGES[code]} for code in codes]
