import json
import unicodedata
from pathlib import Path

import pytest

from samestory.files import read_articles
from samestory.text.content import content_of
from tests.files.test_articles import rows_of, texts_of

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))


def case(name):
    with read_articles([CASES / name]) as reading:
        return list(reading), reading.columns


@pytest.mark.parametrize("name", EXPECTED)
def test_cases(name):
    articles = [row.article_or_raise() for row in case(name)[0]]
    first = articles[0]
    found = {"title": content_of(first).title, "published": first.published and first.published.isoformat()}
    assert len({content_of(each) for each in articles}) == EXPECTED[name]["rows"]
    assert found.items() >= EXPECTED[name]["first"].items()


def test_a_sitemaps_entry_has_its_address_outlet_and_line():
    row = case("news_sitemap.xml")[0][1]
    assert (row.line, row.article.url) == (4, "https://post.example/news/4472")
    assert (row.article.source, row.article.language) == ("Harbour Post", "en")


def test_a_monitoring_tools_opening_text_and_time_are_read():
    rows, columns = case("date_and_time_columns.csv")
    assert "212 passengers" in content_of(rows[0].article).text
    assert columns.ignored == ["Hit Sentence"]


@pytest.mark.parametrize(
    "header",
    [
        "Überschrift;Inhalt;Datum;Uhrzeit;Quelle",
        "TÍTULO;DESCRIÇÃO;DATA;HORA;FONTE",
        unicodedata.normalize("NFD", "Titre;Résumé;Date;Heure;Source"),
        "Заголовок;Текст;Дата;Время;Источник",
        "标题;正文;日期;时间;来源",
        "Tytuł;Treść;Data;Godzina;Źródło",
    ],
    ids=["de", "pt", "fr", "ru", "zh", "pl"],
)
def test_headers_in_other_languages(header):
    (row,) = rows_of(f"{header}\nFog;Ships wait.;25.03.2025;14:35;Post\n")
    assert (row.article.titles, row.article.texts, row.article.source) == (("Fog",), ("Ships wait.",), "Post")
    assert row.article.published.isoformat() == "2025-03-25T14:35:00+00:00"


@pytest.mark.parametrize(
    ("date", "time", "published"),
    [
        ("3/25/2025", "2:35 PM", "2025-03-25T14:35:00+00:00"),
        ("25 March 2025", "14h35 CET", "2025-03-25T13:35:00+00:00"),
        ("2025-03-25 00:00:00", "14:35:10", "2025-03-25T14:35:10+00:00"),
        ("2025-03-25T09:00Z", "14:35", "2025-03-25T09:00:00+00:00"),
        ("2025-03-25", "5 min", "2025-03-25"),
        ("2025-03-25", "45:10", "2025-03-25"),
        ("2025-03-25", "", "2025-03-25"),
    ],
)
def test_a_time_completes_only_a_bare_day(date, time, published):
    (row,) = rows_of(f"title,date,time\nFog,{date},{time}\n")
    assert (row.article.published.isoformat(), row.article.warnings) == (published, ())


@pytest.mark.parametrize(
    "labels",
    [
        "Title:,Ferry coverage,Date:,2026-03-03\n",
        "Source,All,Language,English\nDate,2026-03-03\n\n",
        "Title,Ferry coverage\nDescription,Last week\n\n",
        "".join(f"Filter {number},on\n" for number in range(60)),
    ],
    ids=["colons", "details", "content", "long"],
)
def test_a_block_of_labels_is_not_the_header(labels):
    assert texts_of(f"{labels}Headline,Reach,Tone\nFog,12,bad\n") == [("Fog", "")]


def test_a_page_with_a_foreign_name_of_its_own_is_still_a_page():
    assert texts_of('{"desc": "ok", "titulo": "Feed", "news": [{"titulo": "Fog"}]}') == [("Fog", "")]
