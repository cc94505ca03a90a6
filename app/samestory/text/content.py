"""An article's plain-text content."""

from collections.abc import Sequence
from dataclasses import dataclass

from samestory.errors import InputError
from samestory.records.article import Article
from samestory.text.cleaning import has_words, plain_text


@dataclass(frozen=True, slots=True)
class Content:
    """Title and text without markup. Either may be empty, never both."""

    title: str
    text: str

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.text}".strip()


def content_of(article: Article) -> Content:
    """The first title and text that still have words after cleaning. Raises InputError."""
    content = Content(_first_with_words(article.titles), _first_with_words(article.texts))
    if not content.title and not content.text:
        raise InputError(
            "empty_article", "the article needs a title or a text with at least one letter or digit"
        )
    return content


def _first_with_words(candidates: Sequence[str]) -> str:
    return next(filter(has_words, map(plain_text, candidates)), "")
