"""A list that is only tried, and one that brings its own grouping."""

from tests.web.wire import wire_articles

WIRE = "/collections/wire/articles"


def test_a_dry_run_foresees_each_status_and_stores_nothing(api):
    ferry, tram, cup, bell = (x for x in wire_articles() if x["id"] in ("f3", "t1", "c1", "m1"))
    api.post(WIRE, json={"articles": [ferry, tram, cup, bell]})
    api.delete(f"{WIRE}/m1", params={"suppress": True})
    storm = {"id": "s", "title": "Storm Orla cuts power to 900 homes"}
    recall = {"id": "c1", "title": "Voltique recalls 86,000 scooters"}
    articles = [ferry | {"text": "All are safe."}, tram, recall, bell, storm, storm, {"id": "e"}]
    before = api.get(WIRE).json()

    def outcomes(**options):
        results = api.post(WIRE, json={"articles": articles, "from_file": True, **options}).json()["results"]
        return [(each["id"], each.get("status")) for each in results]

    foreseen = outcomes(dry_run=True)
    assert api.get(WIRE).json() == before
    statuses = ["updated", "unchanged", "created", "suppressed", "created", "unchanged", None]
    assert [status for _, status in foreseen] == statuses
    assert foreseen == outcomes()


def test_given_links_are_kept_and_a_given_copy_is_checked(api):
    f1, f2, f3, f4 = wire_articles()[:4]
    articles = [
        f1 | {"match": "f3", "probability": 0.5},
        f2 | {"match": "f1", "copy_of": "f1", "probability": 1},
        f3,
        {"id": "t", "story": "f", "title": "Tram strike", "match": "f1", "copy_of": "f1", "probability": 0.1},
        f4 | {"probability": 7},
    ]
    body = {
        "articles": [x | {"development": "d"} for x in articles],
        "keep_stories": True,
        "keep_links": True,
    }
    assert "`probability`" in api.post(WIRE, json=body).json()["results"][-1]["error"]["detail"]
    assert [(x["copy_of"], x["match"], x["probability"]) for x in api.get(WIRE).json()["items"]] == [
        (None, "f3", 0.5),
        ("f1", "f1", 1),
        (None, None, None),
        (None, "f1", 0.1),
    ]
