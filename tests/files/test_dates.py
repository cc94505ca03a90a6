import json

import pytest

from samestory.errors import InputError
from samestory.files import read_articles
from samestory.files.source import Source


def articles(*dates, day_first=None):
    lines = "".join(f"\n{json.dumps({'text': 'a', 'Date': date})}" for date in dates)
    with read_articles([Source("a.jsonl", lines.encode())], day_first=day_first) as reading:
        return [row.article for row in reading]


def article(date, day_first=None):
    return articles(date, day_first=day_first)[0]


def days(*dates):
    return [each.published.isoformat() for each in articles(*dates)]


@pytest.mark.parametrize(
    "date",
    [
        "2025-W10-3",
        "2025-03-05+01:00",
        "2025/03/05",
        "2025-3-5",
        "05.03.2025",
        "5 March 2025",
        "March 5th, 2025",
        "5-Mar-25",
        20250305,
        45721,
    ],
)
def test_spellings_of_a_day(date):
    assert article(date).published.isoformat() == "2025-03-05"


@pytest.mark.parametrize(
    "date",
    [
        "2025-03-25 15:30:00 UTC",
        "March 25, 2025 3:30 PM",
        "Mar 25, 2025 at 11:30 am EDT",
        "Tue, 25 Mar 2025 16:30:00 +0100",
        "Tue Mar 25 2025 17:30:00 GMT+0200 (Eastern European Time)",
        "25/03/2025 15:30",
        "3/25/2025 3:30:00 PM",
        "1742916600",
        1742916600000,
        45741.6458333333,
    ],
)
def test_spellings_of_an_instant(date):
    assert article(date).published.isoformat() == "2025-03-25T15:30:00+00:00"


@pytest.mark.parametrize("date", ["yesterday", "March 2025", "2025", "31/02/2025", "15:30", True, "9" * 400])
def test_an_unreadable_date_is_flagged_not_guessed(date):
    assert (article(date).published, article(date).warnings) == (None, ("bad_date",))


@pytest.mark.parametrize("date", ["", "N/A", "NULL", None])
def test_a_missing_date_is_not_a_bad_one(date):
    assert (article(date).published, article(date).warnings) == (None, ())


def test_the_option_settles_the_order():
    assert article("01/02/2025", day_first=True).published.isoformat() == "2025-02-01"
    assert article("01/02/2025", day_first=False).published.isoformat() == "2025-01-02"


def test_one_date_settles_the_order_for_the_file():
    assert days("01/02/2025", "13/02/2025") == ["2025-02-01", "2025-02-13"]
    assert days("01/02/2025", "02/13/2025") == ["2025-01-02", "2025-02-13"]
    assert days("2025-02-01", "02/02/2025") == ["2025-02-01", "2025-02-02"]


def test_an_open_order_names_the_line_and_the_fix():
    with pytest.raises(InputError, match=r"line 3: the date 01/02/2025 .* --day-first"):
        days("2025-02-01", "01/02/2025")


def test_contradicting_dates_name_both_lines():
    with pytest.raises(InputError, match=r"line 2: the date 13/02/2025 .* line 3 the date 02/13/2025"):
        days("13/02/2025", "02/13/2025")
