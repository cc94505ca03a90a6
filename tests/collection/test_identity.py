"""Every distinct article is kept, a real edit replaces, and reading the same again changes nothing."""

from collections import Counter
from pathlib import Path

import pytest

from samestory.collection import Collection, Filter, Paging
from samestory.files import read_articles, write_rows
from tests.calls import WIRE, add, every
from tests.news import FERRY, FERRY_RETOLD, FOSSIL, STRIKE, STRIKE_RETOLD, unrelated

LONGER = FERRY | {"text": FERRY["text"] + " Tugs arrive tonight."}


def item(article, **fields):
    return {"title": article["title"], "text": article["text"], **fields}


def file_of(path, rows):
    with write_rows(path) as write:
        for row in rows:
            write(row)
    return path


def imported(store, *paths, **options):
    with read_articles(paths) as reading:
        return Counter(x.status for _, x in Collection(store, "wire").importing(**options).run(reading))


def stored(store):
    return Collection(store, "wire").articles(Filter(), Paging(1000)).items


def test_two_files_that_number_their_rows_alike_are_both_kept_and_edited(store, tmp_path):
    def numbered(name, articles):
        return file_of(tmp_path / name, [{"title": "", **x, "id": n} for n, x in enumerate(articles, 1)])

    a, b = numbered("a.csv", [STRIKE, *unrelated(5, "a")]), numbered("b.csv", [FERRY, *unrelated(5, "b")])
    assert imported(store, a, b) == {"created": 12}
    before = stored(store)
    assert imported(store, b, a) == {"unchanged": 12} and stored(store) == before
    assert imported(store, numbered("b.csv", [LONGER]), numbered("a.csv", [STRIKE_RETOLD])) == {"updated": 2}
    assert [each.id for each in stored(store)] == [each.id for each in before]
    assert (stored(store)[0].text, stored(store)[6].text) == (STRIKE_RETOLD["text"], LONGER["text"])
    assert imported(store, numbered("c.csv", [FOSSIL]), replaces=True) == {"updated": 1}


@pytest.mark.parametrize("runs", [[slice(2)], [slice(1), slice(1, 2)]], ids=["together", "in turn"])
def test_rows_that_share_a_number_and_a_story_by_chance_are_both_kept(store, tmp_path, runs):
    files = [
        file_of(
            tmp_path / f"{name}.csv",
            [{"title": "", **x, "id": n} for n, x in enumerate([own, *unrelated(3, name)])],
        )
        for name, own in (("a", FERRY), ("b", FERRY_RETOLD))
    ]
    assert sum((imported(store, *files[run]) for run in runs), Counter()) == {"created": 8}
    assert imported(store, *files) == {"unchanged": 8}


def test_a_columns_title_over_another_text_is_no_edit(store, tmp_path):
    files = [
        file_of(tmp_path / f"{each['id']}.csv", [item(each, id=1) | {"title": "From our correspondent"}])
        for each in (FERRY, FOSSIL)
    ]
    assert imported(store, *files) == {"created": 2}


def test_another_outlets_report_in_another_file_is_no_edit(store, tmp_path):
    a = file_of(tmp_path / "a.csv", [item(FERRY, id=1, source="Harbour Post")])
    b = file_of(tmp_path / "b.csv", [item(FERRY_RETOLD, id=1, source="Isles Radio")])
    assert imported(store, a, b) == {"created": 2}
    assert len({each.story for each in stored(store)}) == 1


@pytest.mark.parametrize(("name", "rows"), [("one_guid.rss", 2), ("one_link.rss", 3)])
def test_a_feed_with_one_id_for_every_item_loses_none(store, name, rows):
    path = Path(__file__).with_name("feeds") / name
    assert [imported(store, path) for _ in range(2)] == [{"created": rows}, {"unchanged": rows}]


def test_a_file_with_an_article_and_its_edit_can_be_read_again(store, tmp_path):
    path = file_of(tmp_path / "log.jsonl", [FERRY, LONGER])
    assert imported(store, path) == {"created": 1, "updated": 1}
    assert imported(store, path) == {"stale": 1, "unchanged": 1}
    assert [each.text for each in stored(store)] == [LONGER["text"]]


@pytest.mark.parametrize(
    "fields",
    [
        lambda n: {"guid": "7", "link": f"https://post.example/2026/piece-{n}"},
        lambda n: {"link": "https://post.example/"},
        lambda n: {"link": "https://post.example/2026/the-daily-round-up"},
    ],
    ids=["guid", "front page", "one page"],
)
def test_items_of_one_story_under_one_id_are_all_kept(api, fields):
    feed = [item(each, **fields(n)) for n, each in enumerate([FERRY, STRIKE, FERRY_RETOLD, STRIKE_RETOLD])]
    first = add(api, *feed)
    assert [x["status"] for x in first] == ["created"] * 4
    assert [[y["code"] for y in x["warnings"]] for x in first] == [[], *[["id_taken"]] * 3]
    late = [add(api, item(each | {"title": ""}, **fields(n)))[0] for n, each in enumerate(unrelated(2), 4)]
    assert [each["status"] for each in late] == ["created"] * 2
    again = add(api, *reversed(feed))
    assert [(x["id"], x["status"]) for x in reversed(again)] == [(x["id"], "unchanged") for x in first]
    edited = add(api, feed[0], feed[1] | {"text": STRIKE["text"] + " Buses run."}, *feed[2:])
    assert (edited[1]["id"], edited[1]["status"]) == (first[1]["id"], "updated")


def test_two_feeds_with_one_guid_keep_their_articles_from_poll_to_poll(api):
    ours, theirs = (
        item(each, guid="17", link=f"https://{host}/17")
        for each, host in ((FERRY, "a.example"), (STRIKE, "b.example"))
    )
    polls = [add(api, each)[0] for each in (ours, theirs, ours, theirs)]
    assert [each["status"] for each in polls] == ["created", "created", "unchanged", "unchanged"]
    assert add(api, theirs | item(FOSSIL))[0].items() >= {"id": polls[1]["id"], "status": "updated"}.items()
    assert add(api, item(FERRY_RETOLD, guid="17", link="https://moved.example/17"))[0]["id"] == "17"
    api.delete(f"{WIRE}/articles/17")
    assert add(api, theirs | item(FOSSIL))[0]["status"] == "unchanged"


def test_a_daily_title_under_one_guid_is_another_article_each_day(api):
    for day in (3, 4):
        link, published = f"https://post.example/2026/briefing-{day}", f"2026-03-0{day}T06:00Z"
        [result] = add(
            api, {"guid": "b", "title": "Harbour morning briefing", "link": link, "published": published}
        )
        assert result["status"] == "created"


def test_an_id_sent_again_for_another_story_is_refused_unless_it_replaces(api):
    url = {"url": "https://post.example/2026/ferry-aground"}
    add(api, FERRY | url)
    assert add(api, STRIKE | {"id": "ferry"})[0]["error"]["code"] == "id_conflict"
    assert [each["title"] for each in every(api, f"{WIRE}/articles")] == [FERRY["title"]]
    assert add(api, STRIKE | {"id": "ferry"}, from_file=True)[0]["status"] == "created"
    assert add(api, FERRY_RETOLD | {"id": "ferry"})[0]["status"] == "updated"
    assert add(api, FOSSIL | {"id": "ferry", "url": url["url"] + "?utm_source=x"})[0]["status"] == "updated"
    assert add(api, STRIKE | {"id": "ferry"}, replace=True)[0]["status"] == "updated"
