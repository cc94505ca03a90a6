"""An article made ready for a collection. This is the slow part, so it is done before taking any lock."""

from dataclasses import dataclass, replace

from app.errors import InputError
from app.records.article import Article
from app.records.dates import Published, parse_published
from app.scoring.analysis import READ_CHARS, READ_TITLE_CHARS, Analysis, WarningCode
from app.scoring.scorer import Scorer
from app.stories.signature import digest_of
from app.text.content import Content, content_of

# One more than scoring reads, so that it still sees that the article was cut.
ANALYSED_TITLE_CHARS, ANALYSED_CHARS = READ_TITLE_CHARS + 1, READ_CHARS + 1


@dataclass(frozen=True)
class Arrival:
    id: str | None
    url: str | None
    content: Content
    digest: bytes
    updated: Published | None
    analysis: Analysis
    warnings: tuple[WarningCode, ...]

    @classmethod
    def from_record(cls, record: object, scorer: Scorer, max_chars: int) -> "Arrival":
        """Raises InputError."""
        article = Article.from_record(record, max_chars)
        content = content_of(article)
        stated = record.get("updated") if isinstance(record, dict) else None
        updated = parse_published(stated)
        has_bad_date = article.has_bad_date or (stated not in (None, "") and updated is None)
        # Analysed as it will be read back, so that it is in the cache when it becomes a candidate.
        analysis = scorer.analyse(_readable(content.title, content.text, article.published))
        warnings: tuple[WarningCode, ...] = (
            (*analysis.warnings, "bad_date") if has_bad_date else analysis.warnings
        )
        return cls(article.id, article.url, content, digest_of(content), updated, analysis, warnings)

    def span(self, now: float) -> Published:
        return self.analysis.published or Published(now, now)

    def dated(self, published: Published | None) -> "Arrival":
        return replace(self, analysis=replace(self.analysis, published=published))


def analyse_stored(scorer: Scorer, title: str, text: str, published: Published | None) -> Analysis | None:
    """None for an article that must not be linked to."""
    try:
        analysis = scorer.analyse(_readable(title, text, published))
    except InputError:  # stored by a release whose cleaning left more
        return None
    return None if analysis.is_generic else analysis


def _readable(title: str, text: str, published: Published | None) -> Article:
    return Article.of(title[:ANALYSED_TITLE_CHARS], text[:ANALYSED_CHARS], published)
