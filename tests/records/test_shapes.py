import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from samestory.records.article import Article
from samestory.records.dates import parse_published
from samestory.text.content import content_of

CASES = [
    json.loads(line) for line in Path(__file__).with_name("records.jsonl").read_text("utf-8").splitlines()
]
TITLE, TEXT = "Ferry runs aground", "The ferry Solveig ran aground in fog with 212 passengers aboard."
URL, WHEN = "https://post.example/news/1", "2026-03-03T10:00:00+00:00"


def fields_of(record):
    article = Article.from_record(record)
    content, published = content_of(article), article.published and article.published.isoformat()
    found = {"title": content.title, "text": content.text, "published": published}
    return found | {"url": article.url, "source": article.source}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_cases(case):
    fields = fields_of(case["record"])
    assert all(part in fields[name] for name, part in case["expect"].items()), fields


@pytest.mark.parametrize(
    "record",
    [
        {"title": TITLE, "content": TEXT, "url": URL, "published_at": WHEN, "feed": {"title": "Post"}},
        {"webTitle": TITLE, "webUrl": URL, "webPublicationDate": WHEN,
         "fields": {"bodyText": TEXT, "publication": "Post"}},
        {"headline": {"main": TITLE}, "abstract": TEXT, "web_url": URL, "pub_date": WHEN, "source": "Post"},
        {"headline": TITLE, "articleBody": TEXT, "url": URL, "datePublished": WHEN,
         "publisher": {"@type": "Organization", "name": "Post"}},
        {"title": TITLE, "body": TEXT, "url": URL, "date": "2026-03-03", "dateTimePub": WHEN,
         "source": {"uri": "post.example", "title": "Post"}},
        {"title": TITLE, "description": TEXT, "content": "ONLY AVAILABLE IN PAID PLANS", "link": URL,
         "pubDate": "2026-03-03 10:00:00", "source_id": "post", "source_name": "Post"},
        {"title": TITLE, "content:encoded": TEXT, "content": "The ferry…", "link": URL, "isoDate": WHEN,
         "source": {"href": "https://post.example", "title": "Post"}},
        {"title": TITLE, "summary": {"content": TEXT}, "published": 1772532000000,
         "origin": {"title": "Post"},
         "alternate": [{"rel": "enclosure", "href": "https://post.example/a.mp3"}, {"href": URL}]},
        {"_source": {"Title": TITLE, "Text": TEXT, "URL": URL, "Source": "Post",
                     "Date": {"$date": {"$numberLong": "1772532000000"}}}},
    ],
    ids=["miniflux", "guardian", "nyt", "schema", "eventregistry", "newsdata", "rss", "feedly", "elastic"],
)  # fmt: skip
def test_other_tools(record):
    assert fields_of(record) == {
        "title": TITLE,
        "text": TEXT,
        "published": WHEN,
        "url": URL,
        "source": "Post",
    }


def test_content_that_is_the_news_stays():
    content = "Lifeboats took 212 passengers off the Solveig, which sat on rocks in fog… [+680 chars]"
    assert fields_of({"title": TITLE, "description": TEXT, "content": content})["text"] == content


def test_a_name_that_was_ignored_cannot_fail_a_record_or_change_its_id():
    article = Article.from_record({"text": TEXT, "html": "x" * 600_000, "article": 7, "ID": 1.5, "url": URL})
    assert (article.texts, article.id) == ((TEXT,), URL)


def test_the_source_is_the_host_unless_named():
    article = Article.from_record({"text": TEXT, "url": "https://www.post.example/1", "source": {"id": None}})
    assert (article.source, article.source_is_host, article.warnings) == ("post.example", True, ())


@pytest.mark.parametrize(
    "language", ["de", "DE-at", "de_DE", "deu", "ger", "German.", "ｄｅ", {"code": "de"}]
)
def test_spellings_of_a_language(language):
    assert Article.from_record({"text": TEXT, "language": language}).language == "de"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("source", each) for each in (7, "x" * 300, "a\0")),
        *(("language", each) for each in (7, "xx", "not a language", "?")),
        *(("metadata", each) for each in ("x", [1], {"a": "é" * 9000}, {"a": "\ud800"})),
    ],
    ids=range(11),
)
def test_an_unusable_detail_is_a_warning(name, value):
    article = Article.from_record({"text": TEXT, name: value})
    assert (getattr(article, name), article.warnings) == (None, (f"bad_{name}",))


@pytest.mark.parametrize(
    ("record", "is_guid"),
    [({"id": 7}, False), ({"url": URL}, False), ({"guid": 7}, True), ({"id": 7, "guidislink": False}, True)],
)
def test_a_feeds_guid_is_told_from_the_callers_id(record, is_guid):
    assert Article.from_record(record).id_is_guid == is_guid


@pytest.mark.parametrize(
    "value",
    [
        "Tue, 03 Mar 2026 21:00:00 AEDT", "Tue, 03 Mar 2026 10:00:00 -0000", "3 Mar 26 02:00 PST",
        "March 3, 2026 5:00 a.m. ET", "2026-03-03 11:00:00 +0100 CET", "2026-03-03T11:00+01:00[Europe/Paris]",
        "2026-03-03 10:00 AM", "3 March 2026 11:00 (CET)", "3 March 2026, 10.00", "03.03.2026 12:00 GMT+2",
        "2026年3月3日 10:00", "2026/03/03T10:00:00Z", "Tue Mar 03 10:00:00 +0000 2026", "202603031000",
        20260303100000, "1772532000000000", "2026-03-03t10:00:00.000z", "2026-03-03 10.00",
    ],
)  # fmt: skip
def test_spellings_of_an_instant(value):
    assert parse_published(value).isoformat() == WHEN


@pytest.mark.parametrize(
    "value",
    [
        "25-03-07", "25/03/07", "01/02/2025", "2025-13-05", "202513071030", "3 Mar 2026 10:00 IST",
        "3 Mar 2026 10:00 XYZT", "Tuesday", "3 March", "2 hours ago", "1e999", float("nan"), 1234567,
        "3 Mar 2026 10:00 +9999",
    ],
)  # fmt: skip
def test_a_doubtful_date_is_not_guessed(value):
    assert parse_published(value) is None


def test_tomorrow_is_believed_and_next_month_is_not():
    now = datetime.now(UTC)
    assert parse_published((now + timedelta(days=1)).isoformat())
    assert parse_published((now + timedelta(days=30)).isoformat()) is None


def test_a_summary_that_only_repeats_the_title_does_not_replace_the_content():
    content = "Chef O'Halloran said that all of it was new, and that costs had risen."
    record = {"title": "Café Zoltán reopens in Øresby", "content": content, "summary": "A café reopens."}
    assert Article.from_record(record).texts[0] == content


def test_another_languages_name_yields_to_the_usual_ones():
    article = Article.from_record({"title": TITLE, "summary": TEXT, "texto": "Outro", "data": {"a": 1}})
    assert (article.texts, article.warnings, article.earlier) == ((TEXT,), (), None)


@pytest.mark.parametrize(
    ("read", "unread"),
    [
        ({}, {"desc": TEXT}),
        ({}, {"enlace": URL, "fuente": "Post"}),
        ({}, {"published": "3 de marzo de 2026"}),
        ({"date": "2026-03-03"}, {"time": "10:00"}),
    ],
    ids=["text", "details", "date", "time"],
)
def test_what_earlier_releases_stored_can_be_told(read, unread):
    article, stored = (Article.from_record({"title": TITLE} | each) for each in (read | unread, read))
    assert article != stored == replace(article.earlier, warnings=())
