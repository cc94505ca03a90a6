import math
import sqlite3
from contextlib import closing

import pytest

from samestory.collection import COLUMNS, Collection, Database, Store, exported
from samestory.collection.db.erasing import erase_deleted
from samestory.errors import SetupError
from tests.calls import WIRE, add, every, refusal
from tests.collection.test_identity import file_of, imported, item
from tests.news import FERRY, FERRY_RETOLD, FOSSIL, STRIKE, made_up_words, unrelated
from tests.servers import wait_for

URL = "https://post.example/2026/ferry-runs-aground"


def statuses(api, *records):
    return [each["status"] for each in add(api, *records)]


def test_a_takedown_refuses_the_id_the_address_and_the_text(api):
    add(api, FERRY | {"url": f"{URL}?utm_source=a"}, STRIKE)
    replies = [api.delete(f"{WIRE}/articles/ferry?suppress=true") for _ in range(2)]
    assert [each.headers["Samestory-Deleted"] for each in replies] == ["1", "0"]
    disguises = [
        FOSSIL | {"id": "ferry"},
        item(FERRY_RETOLD, link=f"{URL.replace('//', '//www.')}/?utm_source=b"),
        {"id": "shouted", "title": FERRY["title"].upper(), "text": f"<p>{FERRY['text']}</p>"},
        FERRY | {"id": "retitled", "title": "Drama at sea"},
    ]
    assert statuses(api, *disguises, FERRY_RETOLD) == [*["suppressed"] * 4, "created"]
    assert statuses(api, FERRY | {"id": "ferry-retold"}) == ["suppressed"]
    [listed] = every(api, f"{WIRE}/suppressions", limit=1)
    assert listed.keys() == {"id", "at"} and listed["id"] == "ferry"
    api.delete(f"{WIRE}/suppressions/ferry")
    assert statuses(api, *disguises[1:]) == ["created"] * 3


def test_a_url_can_be_taken_down_before_it_comes_and_a_misspelt_request_does_nothing(api):
    add(api, STRIKE)
    api.delete(f"{WIRE}/articles/{URL}?suppress=true")
    assert statuses(api, FERRY | {"url": f"{URL}?fbclid=1"}) == ["suppressed"]
    assert refusal(api.delete(f"{WIRE}/articles/strike?supress=true")) == (422, "invalid_request")
    assert refusal(api.delete(f"{WIRE}/articles/none")) == (404, "unknown_article")
    assert statuses(api, STRIKE) == ["unchanged"]


def test_a_takedown_spares_what_only_shares_a_front_page_or_a_generic_title(api):
    front = {"link": "https://post.example/"}
    add(api, item(FERRY, **front), {"id": "generic", "title": "Breaking news"})
    for each in ("https://post.example/", "generic"):
        assert api.delete(f"{WIRE}/articles/{each}?suppress=true").headers["Samestory-Deleted"] == "1"
    later = [item(FERRY, **front), item(STRIKE, **front), {"id": "other", "title": "Breaking news"}]
    assert statuses(api, *later) == ["suppressed", "created", "created"]


@pytest.mark.parametrize("others", [[], [STRIKE]], ids=["emptied", "with articles"])
@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_any_import_of_an_export_brings_its_takedowns(engine, tmp_path, others, suffix):
    with closing(Database(str(tmp_path / "a.db"))) as one, closing(Database(str(tmp_path / "b.db"))) as other:
        source, target = (Collection(Store(each, engine), "wire") for each in (one, other))
        source.add([FERRY, *others])
        source.delete_article("ferry", suppress=True)
        with exported(one, "wire") as export:
            path = file_of(
                tmp_path / f"wire.{suffix}", [{name: x[name] for name in COLUMNS} for x in export.rows]
            )
        assert imported(target.store, path).total() == len(others)
        assert target.add([FERRY | {"id": "again"}]).outcomes[0].status == "suppressed"
        assert target.suppressions(10) == source.suppressions(10)


@pytest.mark.parametrize("way", ["article", "collection", "retention"])
def test_deleted_words_leave_sqlites_files(make_client, tmp_path, monkeypatch, way):
    monkeypatch.setattr("samestory.collection.upkeep._ERASE_SECONDS", 0.05)
    monkeypatch.setattr("samestory.collection.upkeep._SWEEP_SECONDS", 0.05)
    client, secrets = make_client(), [f"{word}qzxsecret" for word in made_up_words(1, 900)]

    def traces():
        return sum(file.read_bytes().count(b"qzxsecret") for file in tmp_path.glob("stories.db*"))

    add(client, {"id": "secret", "title": secrets[0], "text": " ".join(secrets)})
    for each in unrelated(12):
        add(client, each, to="/collections/kept")
    assert traces() > len(secrets)
    if way == "retention":
        client.put(WIRE, json={"retention_days": 1e-9})
    else:
        client.delete(WIRE if way == "collection" else f"{WIRE}/articles/secret")
    wait_for(lambda: not traces(), 20)
    assert len(every(client, "/collections/kept/articles", q=unrelated(1)[0]["text"][:6])) == 1


def test_a_reader_only_puts_the_erasing_off(engine, tmp_path):
    with closing(Database(str(tmp_path / "a.db"))) as database:
        wire, log = Collection(Store(database, engine), "wire"), tmp_path / "a.db-wal"
        wire.add([FERRY, STRIKE])
        with exported(database, "wire"):
            wire.delete_article("ferry")
            erase_deleted(database, math.inf)
            assert b"Thorvald" in log.read_bytes()
        erase_deleted(database, math.inf)
        assert not any(b"thorvald" in file.read_bytes().lower() for file in tmp_path.iterdir())


def test_an_old_sqlite_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(SetupError, match=r"3\.35"):
        Database(str(tmp_path / "a.db"))
