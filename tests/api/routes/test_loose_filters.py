"""Parts of words and names, and listings of named stories."""

import pytest

ARTICLES = [
    {"id": "f1", "story": "f", "title": "Ferry aground off Skerrow Point", "source": "Northern Herald"},
    {"id": "f2", "story": "f", "title": "Prom utknął koło Skerrow", "source": "Głos Łodzi"},
    {"id": "t1", "story": "t", "title": "Tram drivers call a strike", "source": "100% Herald"},
    {"id": "r1", "story": "r", "title": "Rovers win the Coastal Cup"},
]


@pytest.fixture
def listed(api):
    api.post("/collections/wire/articles", json={"articles": ARTICLES, "keep_stories": True})

    def listed(route, **asked):
        items = api.get(f"/collections/wire/{route}", params=asked).raise_for_status().json()["items"]
        return [each["id"] for each in items]

    return listed


def test_a_star_finds_the_start_of_a_word(listed):
    searches = {
        "sker": [],
        "SKER*": ["f1", "f2"],
        "sker* -utkn*": ["f1"],
        "rov* OR dri*": ["t1", "r1"],
        "*": [],
    }
    assert {q: listed("articles", q=q) for q in searches} == searches


def test_stars_find_a_part_of_a_sources_name(listed):
    names = {"herald": [], "*herald*": ["f", "t"], "*łodz*": ["f"], "*%*": ["t"], "*none*": []}
    assert {name: listed("stories", source=name) for name in names} == names


def test_a_listing_takes_ids_beside_its_filters(listed):
    assert listed("stories", ids="r,f,gone,\0") == ["f", "r"]
    assert listed("stories", ids="r,f", q="ferry", sort="size", since="2000-01-01") == ["f"]
    last = listed("developments")[-1]
    assert listed("developments", ids=last) == [last]


def test_newest_goes_by_a_developments_first_article(api):
    for name, day in (("a", 2), ("b", 3), ("c", 1), ("a", 4)):
        article = {"id": day, "title": f"Notice {day}", "published": f"2025-05-0{day}"}
        body = {"articles": [article | {"story": name, "development": name}], "keep_stories": True}
        api.post("/collections/wire/articles", json=body)
    for time, expected in (("published", "bac"), ("arrived", "cba")):
        asked, found = {"sort": "newest", "time": time, "limit": 1, "cursor": ""}, []
        while asked["cursor"] is not None:
            page = api.get("/collections/wire/developments", params=asked).json()
            found, asked["cursor"] = found + page["items"], page["next_cursor"]
        assert "".join(each["id"] for each in found) == expected
    assert found[0]["arrived"] == api.get("/collections/wire/articles/1").json()["arrived"]
    assert api.get("/collections/wire/stories", params={"sort": "newest"}).status_code == 422
