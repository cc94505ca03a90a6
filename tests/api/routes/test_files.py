import gzip
from pathlib import Path

import pytest

FORMS = Path(__file__).parents[2] / "files" / "forms"


def test_a_workbook_gives_articles_that_dedup_takes(client):
    reply = client.post("/files?name=feed.xlsx", content=(FORMS / "workbook.xlsx").read_bytes()).json()
    assert [(each["id"], each["title"], each["line"]) for each in reply["articles"]] == [
        ("1", "Café fire in Aldwick", 4),
        ("2", "Ferry aground", 5),
        ("3", "1984", 6),
    ]
    assert "feed.xlsx: reading the sheet `Articles`" in reply["warnings"][0]["message"]
    assert len(client.post("/dedup", json={"articles": reply["articles"]}).json()["stories"]) == 3


def test_columns_errors_and_warnings_are_named(client):
    content = "Kop,Article Body,Date Posted,Desk\nFog,<b>Ships</b> wait.,soon,a\n?,,,b\nRain,,5 May 2025,c\n"
    reply = client.post("/files?title=kop", content=content).json()
    assert reply["columns"] == {"title": "Kop", "text": "Article Body", "published": "Date Posted"}
    assert reply["ignored_columns"] == ["Desk"]
    assert (reply["articles"][0]["text"], reply["articles"][0]["record"]["Desk"]) == ("Ships wait.", "a")
    assert [(each["line"], each["error"]["code"]) for each in reply["errors"]] == [(3, "empty_article")]
    assert [(each["line"], each["code"]) for each in reply["warnings"]] == [(2, "bad_date")]


def test_a_long_file_is_read_in_parts_that_keep_its_failed_rows(make_client):
    client, content = make_client(max_articles=2), "title,desk\nFog,a\nRain,b\n?,c\nHail,d\n"
    first, second = (client.post(f"/files?start={start}", content=content).json() for start in (0, 2))
    assert (first["next_start"], second["next_start"]) == (2, None)
    assert [each["position"] for each in first["articles"] + second["articles"]] == [0, 1, 3]
    [failed] = second["errors"]
    assert (failed["position"], failed["record"]) == (2, {"title": "?", "desk": "c"})


def test_a_feeds_guid_is_still_one_when_posted_on(client):
    content = "<rss><channel><title>Post</title><item><guid>7</guid><title>Fog</title></item></channel></rss>"
    (article,) = client.post("/files", content=content).json()["articles"]
    assert (article["id"], article["guid"], article["source"]) == ("7", "7", "Post")


@pytest.mark.parametrize(
    ("query", "content", "status", "code"),
    [
        ("", b"title\n" + b"a" * 20_000, 413, "body_too_large"),
        ("", gzip.compress(b"title\n" + b"\n" * 20_000), 422, "file_too_large"),
        ("", b"title," + b"n" * 5000 + b"\na\nb\nc\n", 422, "file_too_large"),
        ("", b'{"title": "a", "b": ' + b"[" * 300 + b"]" * 300 + b"}", 422, "file_too_large"),
        ("", b"title\n" + b"Fog\n" * 6, 422, "too_many_articles"),
        ("", b"title,date\nFog,01/02/2025\n", 422, "ambiguous_date"),
        ("?text=Story", b"title\nFog\n", 422, "missing_column"),
        ("?encoding=hex", b"title\nFog\n", 422, "invalid_option"),
    ],
    ids=range(8),
)
def test_refusals(make_client, query, content, status, code):
    reply = make_client(max_body_bytes=10_000, max_articles=5).post(f"/files{query}", content=content)
    assert (reply.status_code, reply.json()["code"]) == (status, code)


def test_the_key_is_needed(make_client):
    assert make_client(api_key="secret").post("/files", content="title\nFog\n").status_code == 401


def test_a_table_without_a_known_column_can_be_looked_at(client):
    content = "Maandag\nKop;Wie\nMist sluit de haven;Kustbode\nBrand;Post\nRaad; nee;Blad\n"
    assert client.post("/files", content=content).json()["code"] == "no_header"
    reply = client.post("/files?any_header=true", content=content).json()
    assert (reply["articles"], reply["ignored_columns"]) == ([], ["Kop", "Wie"])
    assert reply["errors"][0]["record"] == {"Kop": "Mist sluit de haven", "Wie": "Kustbode"}
