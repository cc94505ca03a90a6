import json
from itertools import islice

import pytest

from samestory import collection
from samestory.collection import COLUMNS
from samestory.collection.transfer.importing import Import
from samestory.errors import InputError
from samestory.files import read_articles, write_rows
from tests.calls import WIRE, Mirror, add, alerts_of, every, merge, move, watch
from tests.news import FEED, FERRY, FERRY_RETOLD, FOSSIL, STRIKE, unrelated
from tests.servers import run_cli

AWKWARD = [
    {
        "id": "007",
        "title": "=SUM(A1:A9) is not a headline",
        "text": "NULL",
        "updated": "2025-03-07T10:00:00.5Z",
    },
    {"id": 8, "text": "Use &amp;lt;b&amp;gt; for bold, 'quoted\"\nand more.", "metadata": {"a": [1, None]}},
    {"id": "9", "title": "Schließung der Brücke", "published": "2025-03-07", "source": "-Tagblatt"},
]


def store_of(client):
    return client.app.state.service.collections.store


def exported(client):
    with collection.exported(store_of(client).database, "wire") as export:
        return list(export.rows)


def imported(store, path, **options):
    with read_articles([path]) as reading:
        return [outcome for _, outcome in Import(store, "wire", **options).run(reading)]


def written(path, rows, columns=()):
    with write_rows(path, columns) as write:
        for row in rows:
            write(row)
    return path


@pytest.fixture
def source(make_client, tmp_path):
    client = make_client(database=str(tmp_path / "source.db"))
    client.put(WIRE, json={"window_hours": 12, "threshold": 0.5})
    stories = [each["story"] for each in add(client, *FEED, *AWKWARD, FERRY | {"id": "twin"}, *unrelated(1))]
    add(client, *({"guid": "one", "title": each["title"] + " again"} for each in (FOSSIL, STRIKE)))
    merge(client, stories[3], stories[1], by="Ada")
    merge(client, stories[1], stories[6], note="=1")
    client.delete(f"{WIRE}/articles/other-0?suppress=true")
    kept = {"articles": [FERRY_RETOLD | {"id": "apart", "story": "apart"}], "keep_stories": True}
    client.post(f"{WIRE}/articles", json=kept)
    [suggestion] = every(client, f"{WIRE}/suggestions")
    client.delete(f"{WIRE}/suggestions/{suggestion['id']}")
    move(client, ["8"], None)
    client.delete(f"{WIRE}/corrections/{move(client, ['9'], None)['correction']}?by=Bo")
    client.delete(f"{WIRE}/articles/ferry")
    return client


@pytest.mark.parametrize(
    ("database_url", "suffix"),
    [("postgres", "jsonl"), ("sqlite", "csv"), ("sqlite", "parquet")],
    indirect=["database_url"],
)
def test_an_export_is_imported_whole(source, api, tmp_path, suffix):
    rows = exported(source)
    outcomes = imported(store_of(api), written(tmp_path / f"wire.{suffix}", rows, COLUMNS), keep_stories=True)
    assert [getattr(each, "status", each) for each in outcomes] == ["created"] * len(rows)
    assert exported(api) == rows
    assert api.get(WIRE).json() == source.get(WIRE).json()
    for listing in ("suggestions", "corrections", "suppressions"):
        assert every(api, f"{WIRE}/{listing}") == every(source, f"{WIRE}/{listing}")
    assert {each["status"] for each in add(api, *AWKWARD, *unrelated(1))} == {"unchanged", "suppressed"}
    for correction in every(source, f"{WIRE}/corrections"):
        for client in (source, api):
            assert client.delete(f"{WIRE}/corrections/{correction['id']}").status_code == 204
    assert every(api, f"{WIRE}/articles") == every(source, f"{WIRE}/articles")
    Mirror().assert_follows(api)


def test_a_stopped_import_carries_on_where_it_was(store, tmp_path, monkeypatch):
    monkeypatch.setattr("samestory.collection.ingest.writing._ARTICLES_PER_TURN", 4)
    monkeypatch.setattr("samestory.collection.ingest.writing._SECONDS_PER_TURN", 60)
    path = written(tmp_path / "feed.jsonl", [{"id": "wordless"}, *unrelated(9)])
    work = Import(store, "wire", fingerprint="the file")
    with read_articles([path]) as reading:
        assert len(list(islice(work.run(reading), 5))) == 5
    assert (work.rows_done(), Import(store, "wire", fingerprint="another").rows_done()) == (8, 0)
    with read_articles([path]) as reading:
        assert [(row.line, each.status) for row, each in work.run(reading, 8)] == [
            (9, "created"),
            (10, "created"),
        ]
    assert work.rows_done() == 0


def test_the_rows_before_a_files_damage_are_stored_and_the_damage_is_reported(store, tmp_path):
    def rows():
        with read_articles([written(tmp_path / "feed.jsonl", unrelated(3))]) as reading:
            yield from reading
        raise InputError("damaged_file", "it ends too soon")

    with pytest.raises(InputError, match="too soon"):
        list(Import(store, "wire").run(rows()))
    assert collection.Collection(store, "wire").info().articles == 3


def test_a_file_that_comes_again_is_not_embedded_ahead(store, tmp_path, monkeypatch):
    monkeypatch.setattr("samestory.collection.ingest.writing._ARTICLES_PER_TURN", 2)
    ahead = []
    monkeypatch.setattr(
        "samestory.collection.ingest.writing.vectors_to_store", lambda _, readings: ahead.append(readings)
    )
    path = written(tmp_path / "feed.jsonl", unrelated(8))
    imported(store, path)
    assert len(ahead) == 3
    assert {each.status for each in imported(store, path)} == {"unchanged"}
    assert len(ahead) == 4  # the first part cannot know


def test_the_commands_take_rows_without_ids_and_name_a_faulty_one(tmp_path, sqlite_url):
    path = tmp_path / "archive.csv"
    path.write_text(
        "Heading,Story\nFerry aground,Sea rescue\n...,1\nLifeboats out,Sea rescue\nTrams stop,2\n"
    )
    done = run_cli("import", "wire", path, "--keep-stories", "--database", sqlite_url)
    assert done.stdout == "created: 3, unusable rows: 1\n" and "line 3" in done.stderr, done.stderr
    rows = list(map(json.loads, run_cli("export", "wire", "--database", sqlite_url).stdout.splitlines()))
    assert rows[0]["story"] == rows[1]["story"] != rows[2]["story"] == "2"


def test_a_restored_watch_has_its_alerts_and_tells_nothing_again(api, make_client, tmp_path):
    source = make_client(database=str(tmp_path / "source.db"))
    add(source, FOSSIL)
    watch(source, "all")
    watch(source, "sure", min_sources=2, q="tram")
    watch(source, "later", source="Post")
    add(
        source,
        FERRY | {"source": "Wire"},
        FERRY | {"id": "twin", "source": "Post"},
        STRIKE | {"source": "Wire"},
    )
    source.delete(f"{WIRE}/articles/ferry")
    imported(store_of(api), written(tmp_path / "wire.jsonl", exported(source), COLUMNS), keep_stories=True)
    assert every(api, f"{WIRE}/watches") == every(source, f"{WIRE}/watches")
    for name in ("all", "sure", "later"):
        before, after = ([x | {"cursor": ""} for x in alerts_of(each, name)] for each in (source, api))
        assert before == after
    add(api, FERRY | {"id": "third", "source": "Post"}, STRIKE | {"id": "second", "source": "Times"})
    move(api, ["fossil"], None)
    assert [len(alerts_of(api, name)) for name in ("all", "sure", "later")] == [2, 1, 1]
