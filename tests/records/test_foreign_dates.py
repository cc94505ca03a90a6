from datetime import date

import pytest
from babel.dates import format_date

from samestory.records import foreign_dates
from samestory.records.dates import parse_published


@pytest.mark.parametrize("locale", foreign_dates._LOCALES)
def test_every_month_as_a_language_writes_it(locale):
    for day in (date(2025, month, 13 + month) for month in range(1, 13)):
        for style in ("long", "full"):
            written = format_date(day, style, locale)
            assert (found := parse_published(written)) and found.isoformat() == day.isoformat(), written


@pytest.mark.parametrize(
    "value",
    [
        "Mar, 03 Feb 2026 10:00:00 GMT", "mar., 03 févr. 2026 11:00:00 +0100", "Ter, 03 Fev 2026 10:00:00 Z",
        "Вт, 03 фев 2026 13:00:00 MSK", "Di, 03 Feb 2026 11:00 MEZ", "3 de febrero de 2026 a las 10:00",
        "Dienstag, 3. Februar 2026 um 10.00 Uhr", "le 3 fevrier 2026 à 10h00",
        "3 lutego 2026 r., godz. 10:00", "3 ŞUBAT 2026 Salı 10:00", "mar 03.02.2026 10:00",
        "3 февраля 2026 года в 10:00", "2026.02.03. 오전 10:00", "2026年2月3日(火) 10:00",
        "2026年2月3日 星期二 下午6:00 +0800",
    ],
)  # fmt: skip
def test_spellings_of_an_instant(value):
    assert parse_published(value).isoformat() == "2026-02-03T10:00:00+00:00"


@pytest.mark.parametrize(
    "value",
    [
        "3 jui 2025",
        "3 marzo",
        "marzo 2026",
        "hace 2 horas y 10 minutos",
        "vor 3. März 2026",
        "3 mars 2026 10:00 IST",
    ],
)
def test_a_doubtful_date_is_not_guessed(value):
    assert parse_published(value) is None


@pytest.mark.parametrize(
    "value", ["Tue, 03 Mar 2026 10:00:00 GMT", "March 3rd, 2026 at 3:30 p.m. IST", "2 hours ago", "soon"]
)
def test_english_does_not_load_the_names(value, monkeypatch):
    monkeypatch.setattr(foreign_dates, "_names", lambda: pytest.fail("loaded"))
    parse_published(value)
