from datetime import UTC, datetime

import feedparser
import pytest

from samestory.errors import InputError
from samestory.records.article import Article
from samestory.records.dates import DAY, parse_published
from samestory.text.content import Content, content_of

NOON = datetime(2024, 3, 5, 12, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "record",
    [
        {"title": "Fog", "text": "Ships wait."},
        {"headline": "Fog", "body": "Ships wait.", "source": {"name": "ignored"}},
        {"title": "Fog", "content_html": "<p>Ships wait.</p>", "summary": "not this"},
        {"title": "Fog", "content": None, "description": "Ships wait."},
        {"title": "Fog", "summary": {"content": "Ships wait."}},
        {"title": "Fog", "content": [{"type": "text/html", "value": "Ships <b>wait</b>."}]},
        {"title": " ", "headline": "Fog", "text": "<p> </p>", "maintext": "Ships wait."},
    ],
)
def test_feed_records_are_read_as_they_come(record):
    assert content_of(Article.from_record(record)) == Content("Fog", "Ships wait.")


def test_a_feedparser_entry_is_read():
    item = "<guid>7</guid><title>Fog</title><description>Ships wait.</description>"
    date = "<pubDate>Tue, 05 Mar 2024 12:00:00 GMT</pubDate>"
    article = Article.from_record(
        dict(feedparser.parse(f"<rss><channel><item>{item}{date}</item>").entries[0])
    )
    assert (article.id, article.published.start, content_of(article)) == (
        "7",
        NOON,
        Content("Fog", "Ships wait."),
    )


@pytest.mark.parametrize(
    ("record", "code"),
    [
        ("", "empty_article"),
        (" ?!… \0", "empty_article"),
        ({"text": "<script>x = 1</script>"}, "empty_article"),
        (7, "invalid_article"),
        ({"text": 7}, "invalid_article"),
        ({"text": "x", "id": 1.5}, "invalid_id"),
        ({"text": "x", "id": "é" * 1025}, "invalid_id"),
        ({"text": "x", "id": "\ud800"}, "invalid_id"),
        ({"title": "x", "text": "x" * 500_000}, "article_too_long"),
    ],
    ids=range(9),
)
def test_unusable_articles_name_their_fault(record, code):
    with pytest.raises(InputError) as caught:
        content_of(Article.from_record(record))
    assert caught.value.code == code


def test_ids_are_strings_and_fall_back_to_links():
    assert Article.from_record({"id": 42}).id == "42"
    assert Article.from_record({"id": "", "link": "https://news.example/1"}).id == "https://news.example/1"


def test_the_digest_tells_a_title_from_a_text():
    articles = [Article.of("ab", ""), Article.of("", "ab"), Article.of("a", "b"), Article.of("ab", "c")]
    assert len({article.digest() for article in articles}) == 4


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-05T12:00:00Z",
        "2024-03-05 12:00",
        "2024-03-05T07:00:00-05:00",
        "Tue, 05 Mar 2024 07:00 EST",
        NOON,
        "1709640000",
    ],
)
def test_date_spellings(value):
    assert parse_published(value).start == NOON


def test_a_bare_date_covers_its_day():
    day = parse_published("2024-03-05")
    assert day.gap(parse_published(NOON)) == 0
    assert day.gap(parse_published("2024-03-08")) == 2 * DAY


@pytest.mark.parametrize(
    "value", [0, "1970-01-01T00:00:00Z", "0001-01-01", "2999-01-01", "soon", 10**400, True, []], ids=range(8)
)
def test_absurd_dates_are_flagged_and_not_refused(value):
    article = Article.from_record({"text": "Fog", "published": value})
    assert (article.published, article.warnings) == (None, ("bad_date",))
