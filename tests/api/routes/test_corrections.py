from samestory.collection import Collection
from samestory.collection.editing import suggestions
from tests.calls import WIRE, add, every, merge, move, refusal, stored_stories
from tests.news import FEED, FERRY, FERRY_REPRINT, FERRY_RETOLD, FOSSIL, STORIES, STRIKE, STRIKE_RETOLD


def undo(api, correction):
    return api.delete(f"{WIRE}/corrections/{correction['correction']}?by=Cy")


def keep(api, **stories):
    articles = [each | {"story": story} for story, members in stories.items() for each in members]
    return api.post(f"{WIRE}/articles", json={"articles": articles, "keep_stories": True}).json()["results"]


def suggested(api):
    return every(api, f"{WIRE}/suggestions", limit=1)


def test_corrections_say_who_made_them_and_are_undone_latest_first(api):
    ferry, strike, _, fossil, *_ = (each["story"] for each in add(api, *FEED))
    before = every(api, f"{WIRE}/articles")
    merged = merge(api, fossil, strike, by="Ada")
    moved = move(api, ["ferry", "fossil", "strike", "strike-retold"], None, by="Bo", note="<b>why</b>")
    assert [
        (x["kind"], x["by"], x["note"], x["from"]) for x in every(api, f"{WIRE}/corrections", limit=1)
    ] == [
        ("split", "Bo", "<b>why</b>", [ferry, strike]),
        ("merge", "Ada", None, [fossil]),
    ]
    assert api.get(f"{WIRE}/articles/ferry-reprint").json()["copy_of"] is None
    assert refusal(undo(api, merged)) == (409, "correction_superseded")
    assert undo(api, moved).status_code == 204
    assert api.get(f"{WIRE}/stories/{fossil}").json()["id"] == strike
    assert undo(api, merged).status_code == 204
    assert every(api, f"{WIRE}/articles") == before
    assert undo(api, merged).status_code == 204
    assert refusal(undo(api, {"correction": "0" * 20})) == (404, "unknown_correction")
    assert [each["undone"]["by"] for each in every(api, f"{WIRE}/corrections")] == ["Cy", "Cy"]


def test_a_correction_from_a_stale_card_is_refused(api):
    ferry, strike, _, fossil, *_ = (each["story"] for each in add(api, *FEED))
    seen = {each["id"]: each["revision"] for each in every(api, f"{WIRE}/stories")}
    add(api, FERRY | {"id": "arrival"})
    move(api, ["fossil"], strike, seen=seen)
    before = every(api, f"{WIRE}/articles")
    for stale in (strike, fossil):
        body = {"seen": {each: seen[each] for each in (ferry, stale)}}
        for route, own in ((f"stories/{strike}/merge", {"into": ferry}), ("moves", {"article": "ferry"})):
            assert refusal(api.post(f"{WIRE}/{route}", json=body | own)) == (409, "story_changed")
    assert every(api, f"{WIRE}/articles") == before
    assert api.get(f"{WIRE}/stories/{strike}").json()["revision"] > seen[strike]


def test_a_split_is_not_undone_into_a_story_that_it_never_left(api):
    ferry, strike, *_ = (each["story"] for each in add(api, *FEED))
    split, merged = move(api, ["ferry-retold"], None), merge(api, ferry, strike)
    assert refusal(undo(api, split)) == (409, "correction_superseded")
    assert [undo(api, each).status_code for each in (merged, split)] == [204, 204]
    assert stored_stories(api) == STORIES


def test_a_review_that_is_under_way_does_not_bring_a_dismissed_split_back(api, monkeypatch):
    keep(api, mixed=[STRIKE, STRIKE_RETOLD, FOSSIL])
    [split], review = suggested(api), suggestions._review
    add(api, STRIKE | {"id": "next"})

    def dismissed_meanwhile(*given):
        found = review(*given)
        monkeypatch.setattr(suggestions, "_review", review)
        Collection(api.app.state.service.collections.store, "wire").dismiss(split["id"])
        return found

    monkeypatch.setattr(suggestions, "_review", dismissed_meanwhile)
    assert suggested(api) == []


def test_a_move_is_all_or_nothing(api):
    add(api, *FEED)
    for body, refused in (
        ({"articles": ["ferry", "missing"]}, (404, "unknown_article")),
        ({"articles": []}, (422, "invalid_request")),
        ({"article": "ferry", "articles": ["strike"]}, (422, "invalid_request")),
        ({"article": "ferry", "by": "a\0"}, (422, "invalid_request")),
    ):
        assert refusal(api.post(f"{WIRE}/moves", json=body)) == refused
    assert stored_stories(api) == STORIES


def test_a_split_story_and_a_mixed_one_are_suggested_until_dismissed(api):
    keep(api, one=[FERRY, FERRY_REPRINT], two=[FERRY_RETOLD], mixed=[STRIKE, STRIKE_RETOLD, FOSSIL])
    found = {each["kind"]: each for each in suggested(api)}
    assert (found["merge"]["story"], found["merge"]["into"]) == ("two", "one")
    assert (found["split"]["story"], found["split"]["articles"]) == ("mixed", ["fossil"])
    for each in found.values():
        assert api.delete(f"{WIRE}/suggestions/{each['id']}").status_code == 204
    api.put(WIRE, json={"auto_merge": True})
    add(api, FERRY_RETOLD | {"id": "again"}, FOSSIL | {"id": "fossil again"})
    assert suggested(api) == []
    assert api.get(WIRE).json()["stories"] == 3
    assert refusal(api.delete(f"{WIRE}/suggestions/%00")) == (404, "unknown_suggestion")


def test_one_stray_is_found_in_a_large_story(api):
    members = [{"id": str(n), "title": f"{FERRY['title']}, says crew {n}"} for n in range(50)]
    keep(api, large=[*members[:14], {"id": "stray", "title": FOSSIL["title"]}, *members[14:]])
    assert [each["articles"] for each in suggested(api)] == [["stray"]]


def test_auto_merge_joins_stories_when_an_article_links_them(api):
    keep(api, one=[FERRY, FERRY_REPRINT], two=[FERRY_RETOLD])
    api.put(WIRE, json={"auto_merge": True})
    assert add(api, FERRY_RETOLD | {"id": "again"})[0]["story"] == "one"
    assert api.get(f"{WIRE}/stories/two").json()["size"] == 4
    assert not any(each["manual"] for each in every(api, f"{WIRE}/articles"))


def test_what_an_editor_parted_or_joined_is_left_so(api):
    api.put(WIRE, json={"auto_merge": True})
    _, strike, _, fossil, *_ = (each["story"] for each in add(api, *FEED))
    move(api, ["ferry-retold"], None)
    merge(api, strike, fossil)
    add(api, FERRY_RETOLD | {"id": "again"}, FERRY | {"id": "once more"})
    assert api.get(WIRE).json()["stories"] == 3
    assert suggested(api) == []


def test_an_article_edited_into_another_event_draws_nothing_in(api):
    first, *_ = add(api, FERRY, FERRY_REPRINT, FERRY_RETOLD)
    [edited] = add(api, FOSSIL | {"id": "ferry"}, replace=True)
    assert (edited["story"], edited["warnings"][-1]["code"]) == (first["story"], "no_longer_matches")
    assert add(api, FOSSIL)[0]["relation"] == "new"
    assert [each["articles"] for each in suggested(api)] == [["ferry"]]
    assert add(api, FERRY, replace=True)[0]["warnings"] == []
    assert suggested(api) == []
