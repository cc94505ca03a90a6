"""The default model, which gives each article to `news` or to `world`."""

from contextlib import closing

import pytest

import samestory
from samestory.collection import Collection, Database, Store
from samestory.collection.reindexing import catch_up
from samestory.encoding.backends import open_encoder
from samestory.errors import SetupError
from samestory.scoring import late_model
from samestory.scoring.bundles.bundle import shipped_models
from samestory.scoring.engine import Engine
from samestory.scoring.foreign import is_foreign
from samestory.text.content import Content

QUAKE = "Magnitude 6.2 earthquake strikes Tarvela, killing 14 people"
QUAKE_AGAIN = "Tarvela earthquake kills 14 as magnitude 6.2 tremor hits"
POLISH = "Trzęsienie ziemi o magnitudzie 6.2 w Tarvela, zginęło 14 osób"
POLISH_AGAIN = "14 osób zginęło w trzęsieniu ziemi w Tarvela. Wstrząs miał magnitudę 6.2"
GERMAN = "Erdbeben der Stärke 6.2 erschüttert Tarvela, 14 Menschen sterben"
POLISH_OTHER = "Rząd podnosi płacę minimalną od przyszłego roku"


def records(*titles):
    return [{"id": str(place), "title": title} for place, title in enumerate(titles)]


def groups(labels):
    labels = list(labels)
    return [labels.index(each) for each in labels]


def codes(result):
    return [warning["code"] for warning in result["warnings"]]


@pytest.fixture
def offline(engine, monkeypatch):
    """An engine that cannot fetch the encoder of `world` until its `is_online`."""

    def opener(spec):
        if spec.name != engine.bundle().encoder.name and not made.is_online:
            raise SetupError("encoder_unavailable", "no network")
        return open_encoder(spec, "cpu")

    monkeypatch.setattr(late_model, "_BLOCKING_RETRY_SECONDS", 1e-9)
    made = Engine([engine.bundle()], opener, 1 << 24, {"world": shipped_models() / "world"}, only="granular")
    made.is_online = False
    with closing(made):
        yield made


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        (QUAKE, False),
        ("Kylian Mbappé, Ousmane Dembélé sink Borussia Mönchengladbach", False),
        ("Iga Świątek beats Aryna Sabalenka", False),
        ("Xi Jinping meets Lula da Silva in Beijing", False),
        ("Samsung (삼성) unveils a folding phone", False),
        ("Look https://example.org/wiadomosci/rzad-podnosi-place-minimalna-od-przyszlego-roku", False),
        ("2026", False),
        (POLISH, True),
        (GERMAN, True),
        ("Le gouvernement annonce une hausse des impôts locaux", True),
        ("В Зареченске открыли поликлинику", True),
        ("住宅火災", True),
    ],
)
def test_which_headlines_are_foreign(engine, title, expected):
    assert is_foreign(Content(title, ""), engine.bundle().task("granular").lexicon) == expected


@pytest.mark.parametrize("task", ["granular", "abstract"])
def test_each_pair_has_the_answer_of_the_model_for_its_languages(client, task):
    def ask(pairs, **options):
        body = {"pairs": [{"a": a, "b": b} for a, b in pairs], **options}
        return client.post(f"/similarity/{task}/batch", json=body).json()["results"]

    english, mixed, polish = (QUAKE, QUAKE_AGAIN), (QUAKE, GERMAN), (POLISH, POLISH_AGAIN)
    found = ask([mixed, english, polish])
    named = [*ask([mixed], model="world"), *ask([english], model="news"), *ask([polish], model="world")]
    assert [each["model"] for each in found] == [each["model"] for each in named]
    assert [each["probability"] for each in found] == pytest.approx(
        [x["probability"] for x in named], abs=0.02
    )


def test_a_mixed_feed_has_stories_across_its_languages(client):
    feed = records(QUAKE, POLISH_OTHER, POLISH, GERMAN, QUAKE_AGAIN)
    batch = client.post("/dedup", json={"articles": feed}).json()
    assert [story["articles"] for story in batch["stories"]] == [["0", "2", "3", "4"], ["1"]]
    live = [client.post("/collections/feed/articles", json={"articles": [each]}).json() for each in feed]
    assert groups(reply["results"][0]["story"] for reply in live) == [0, 1, 0, 0, 0]
    assert [reply["model"]["name"] for reply in (batch, *live)] == ["world", "news", *["world"] * 3, "news"]
    assert client.get("/collections/feed").json()["model"] == "auto"


def test_a_foreign_story_is_named_by_words_that_matter(client):
    titles = [f"{each}, ale to nie jest koniec" for each in (POLISH, POLISH_AGAIN)]
    client.post("/collections/feed/articles", json={"articles": records(*titles)})
    [story] = client.get("/collections/feed/stories").json()["items"]
    assert "Tarvela" in story["keywords"]
    assert not {"nie", "jest", "ale"} & set(story["keywords"])


def test_the_library_goes_by_the_language():
    assert samestory.compare(POLISH, POLISH_AGAIN).model["name"] == "world"
    assert groups(row["story"] for row in samestory.dedup([POLISH, POLISH_OTHER, GERMAN])) == [0, 1, 0]


def test_english_never_loads_world(make_client, offline):
    offline.is_online = True
    client = make_client(offline)
    for path in ("/dedup", "/collections/feed/articles"):
        assert (
            client.post(path, json={"articles": records(QUAKE, QUAKE_AGAIN)}).json()["model"]["name"]
            == "news"
        )
    client.get("/collections/feed/stories")
    assert list(offline.scorers) == ["news"]


def test_without_world_only_copies_are_joined(make_client, offline):
    client = make_client(offline)
    pair = client.post("/similarity/granular", json={"a": POLISH, "b": POLISH_AGAIN}).json()
    assert (pair["relation"], pair["model"]["name"]) == ("different", "news")
    assert "model_unavailable" in codes(pair)
    feed = records(POLISH, POLISH_AGAIN, POLISH, QUAKE, QUAKE_AGAIN)
    stories = client.post("/dedup", json={"articles": feed}).json()["stories"]
    assert [story["articles"] for story in stories] == [["0", "2"], ["1"], ["3", "4"]]


@pytest.mark.parametrize(("auto_merge", "later"), [(True, [0, 1, 0, 0, 0]), (False, [0, 1, 2, 0, 4])])
def test_a_collection_groups_the_rest_once_it_has_world(offline, tmp_path, auto_merge, later):
    feed = records(POLISH, POLISH_OTHER, POLISH_AGAIN, POLISH, QUAKE)
    with closing(Database(f"sqlite:///{tmp_path}/stories.db")) as database:
        collection = Collection(Store(database, offline), "feed")
        collection.configure(auto_merge=auto_merge)
        outcomes = collection.add(feed).outcomes
        assert ["model_unavailable" in each.warnings for each in outcomes] == [True] * 4 + [False]
        collection.reindex(force=True)
        assert groups(collection.article(each["id"]).story for each in feed) == [0, 1, 2, 0, 4]
        offline.is_online = True
        catch_up(collection.store, "feed")
        stored = [collection.article(each["id"]) for each in feed]
        assert groups(each.story for each in stored) == later
        assert (stored[2].repeats == "0") == auto_merge
        assert stored[3].copy_of == "0"
        assert bool(collection.suggestions(10).items) != auto_merge
