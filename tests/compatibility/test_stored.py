"""What a release stored opens whole."""

import pytest

from samestory.collection import Collection
from samestory.files import read_articles
from tests.calls import WIRE, Mirror, add, every
from tests.compatibility.newsroom import DESK, TAKEN_DOWN, read_collections
from tests.news import FERRY
from tests.servers import wait_for


@pytest.fixture
def answers(release, database_url):
    return release.restore(database_url)


@pytest.fixture
def upgraded(answers, make_client, release_engine, database_url):
    return make_client(release_engine, database=database_url)


def assert_kept(old, new, but=()):
    assert {name: new[name] for name in old if name not in but} == {
        name: value for name, value in old.items() if name not in but
    }


def assert_whole(client, answers, resent=False):
    present = read_collections(client)
    assert list(present) == list(answers["collections"])
    for name, old in answers["collections"].items():
        assert_kept(old["collection"], present[name]["collection"], but=["model_version"])
        for before, now in zip(old["articles"], present[name]["articles"], strict=True):
            # A wrong `copy` may be corrected, and a resend dates an undated article by its `updated`.
            # It also finds another match for one whose own has left.
            rematched = ["match", "probability"] * (resent and not before.get("match"))
            assert_kept(before, now, but=["relation", "published", *rematched])
            assert now["published"] == (before["published"] or (before["updated"] if resent else None))
        for before, now in zip(old["stories"], present[name]["stories"], strict=True):
            assert_kept(
                before, now, but=["updated", "title", "keywords"]
            )  # dividing it is a change; cards are worked out


def test_a_bundle_gives_the_answers_that_it_gave(release, release_engine, make_client):
    client = make_client(release_engine)
    # From format 2 on the encoder may run in int8, whose last digits differ by processor and runtime.
    leeway = 1e-4 if release_engine.bundle("own").format == 1 else 0.01
    for call in release.read("bundle-answers"):
        results = client.post(call["path"], json=call["body"]).json()["results"]
        for old, new in zip(call["reply"]["results"], results, strict=True):
            assert new["scores"] == pytest.approx(old["scores"], abs=leeway)
            assert new["scores"]["tfidf"] == pytest.approx(old["scores"]["tfidf"], abs=1e-4)
            assert new["probability"] == pytest.approx(old["probability"], abs=0.02)
            assert_kept(old, new, but=["scores", "probability", "topics", "relation", "warnings"])


def test_collections_keep_every_setting_article_story_and_cursor(upgraded, answers):
    assert_whole(upgraded, answers)
    for merged, survivor in answers["merged"].items():
        assert upgraded.get(f"{WIRE}/stories/{merged}").json()["id"] == survivor
    for listing, cursor in answers["cursors"].items():
        rest = every(upgraded, f"{WIRE}/{listing}", cursor=cursor)
        old = answers["collections"]["wire"][listing]
        assert [each["id"] for each in rest] == [each["id"] for each in old[5:]]


def test_editors_work_holds_and_stories_gain_developments(release, upgraded, answers):
    if "corrections" not in answers:
        pytest.skip("that release kept no corrections")
    assert_the_desk_is_whole(upgraded, answers)
    follower = Mirror()
    follower.assert_follows(upgraded, DESK)
    assert upgraded.get(f"{DESK}/changes", params={"cursor": answers["change_cursor"]}).status_code == 200


def test_an_export_is_imported_whole(release, api):
    if not (path := release.folder / "export.jsonl").exists():
        pytest.skip("that release had no export")
    with read_articles([path]) as rows:
        list(
            Collection(api.app.state.service.collections.store, "desk").importing(keep_stories=True).run(rows)
        )
    assert_the_desk_is_whole(api, release.read("sqlite-answers"))


def assert_the_desk_is_whole(client, answers):
    def fire():
        return [each["repeats"] for each in every(client, f"{DESK}/articles", story="fire")]

    wait_for(lambda: fire() == [None, "fire-0", None, "fire-2"], 30)
    for old, new in zip(
        answers["collections"]["desk"]["articles"], every(client, f"{DESK}/articles"), strict=True
    ):
        assert_kept(old, new)
    assert every(client, f"{DESK}/suggestions") == []
    again = {"id": "new", "url": f"{TAKEN_DOWN}?utm_source=x", "title": "No trams on Monday"}
    assert add(client, again, to=DESK)[0]["status"] == "suppressed"
    for old, new in zip(answers["corrections"], every(client, f"{DESK}/corrections"), strict=True):
        assert_kept(old, new)
        assert client.delete(f"{DESK}/corrections/{old['id']}").status_code == 204
    assert client.get(f"{DESK}/articles/fossil").json()["story"] == "fossil"


def test_the_next_poll_of_the_feed_is_no_edit(upgraded, answers):
    for name, records in answers["records"].items():
        results = add(upgraded, *records, to=f"/collections/{name}")
        for old, new in zip(answers["resent"][name], results, strict=True):
            assert (new["id"], new["status"], new["story"]) == (old["id"], "unchanged", old["story"])
            assert (new["relation"] == "new") == (old["relation"] == "new"), old["id"]
    assert_whole(upgraded, answers, resent=True)


def test_new_articles_find_the_stored_ones(upgraded, answers):
    for name, records in answers["records"].items():
        if records:
            stored = answers["resent"][name][0]
            [result] = add(upgraded, records[0] | {"id": "later"}, to=f"/collections/{name}")
            assert (result["status"], result["story"]) == ("created", stored["story"])
    assert add(upgraded, FERRY, to="/collections/empty")[0]["relation"] == "new"


def test_an_edit_that_leaves_out_its_date_keeps_the_stored_one(upgraded, answers):
    stored = answers["collections"]["wire"]["articles"][0]
    edit = {
        "id": stored["id"],
        "title": stored["title"],
        "text": "Refloated.",
        "updated": "2025-06-01T10:00Z",
    }
    assert add(upgraded, edit)[0]["status"] == "updated"
    assert upgraded.get(f"{WIRE}/articles/{stored['id']}").json()["published"] == stored["published"]
