import json
from contextlib import closing
from itertools import count

import pytest

from samestory.collection.editing.retention import sweep
from samestory.collection.ingest.writing import Writer
from samestory.collection.transfer.subscriptions import Subscriptions
from samestory.errors import UnavailableError
from samestory.following import items, polling
from samestory.records.dates import DAY
from tests.scoring import test_auto
from tests.scoring.test_auto import offline  # noqa: F401
from tests.sites import drip

FERRY, STRIKE, FOSSIL, VOTE = TITLES = (
    "Kirkwall ferry runs aground off Shapinsay with 84 aboard",
    "Tram drivers in Graz begin a three-day strike over rosters",
    "Quarry workers in Dorset uncover a complete pliosaur skull",
    "Chile's senate rejects the lithium royalty bill",
)
FERRY_EDITED = "Kirkwall ferry runs aground off Shapinsay with 86 aboard, none hurt"


def item(title, host="courier.example", **more):
    number = TITLES.index(title)
    link, date = f"https://{host}/news/story-{number}", f"1{number} Jun 2025 10:00 GMT"
    fields = {"title": title, "guid": f"tag:{number}", "link": link, "pubDate": date} | more
    return {name: value for name, value in fields.items() if value}


def edited(entry, **more):
    return entry | {"title": FERRY_EDITED} | more


def test_a_backlog_goes_in_by_date_across_feeds(desk, site):
    one = site.feed("/one", [item(VOTE, pubDate=None), item(FOSSIL), item(FERRY)])
    tally = desk.poll(one, site.feed("/two", [item(STRIKE, "herald.example")]), one)
    assert desk.stored() == [FERRY, STRIKE, FOSSIL, VOTE]
    assert str(tally) == "feeds: 2 changed; articles: 4 created"


@pytest.mark.parametrize(
    "validator", [{"ETag": 'W/"1"'}, {"Last_Modified": "Tue, 05 Mar 2024 09:30:00 GMT"}, {}]
)
def test_the_next_run_asks_conditionally(desk, site, validator):
    feed = site.feed("/rss", [item(FERRY)], **validator)
    desk.poll(feed)
    assert [desk.poll(feed).feeds for _ in range(2)] == [{"unchanged": 1}] * 2
    assert site.statuses == [200, *[304 if validator else 200] * 2]


@pytest.mark.parametrize("step", [(Writer, "_take_turn"), (Subscriptions, "_save")])
def test_a_run_that_dies_loses_and_doubles_nothing(desk, site, monkeypatch, step):
    nameless = item(STRIKE, guid=None, link=None, pubDate="16 Jun 2025 10:00 GMT")
    feeds = (
        site.feed("/one", [item(FERRY), nameless], ETag='"1"'),
        site.feed("/two", [item(VOTE, guid="tag:0")]),
    )
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(*step, lambda *_: 1 / 0)
        desk.poll(*feeds)
    desk.now += 2 * DAY
    desk.poll(*feeds)
    assert desk.stored() == [FERRY, VOTE, STRIKE]


def test_a_collection_that_is_made_again_starts_afresh(desk, site, database_url):
    feed = site.feed("/rss", [item(FERRY)], ETag='"1"')
    desk.poll(feed)
    desk.collection.delete()
    assert desk.poll(feed).items == {"created": 1}


def test_a_poll_that_outlasts_its_collection_saves_no_validator(desk, site, monkeypatch):
    feed, take = site.feed("/rss", [item(FERRY)], ETag='"1"'), Subscriptions.take
    desk.poll(feed)

    def made_again(*arguments):
        desk.collection.delete()
        desk.collection.configure()
        return take(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Subscriptions, "take", made_again)
        desk.poll(feed)
    assert desk.poll(feed).items == {"created": 1}


SHAPES = {
    "usual": {},
    "no guid": {"guid": None},
    "no link": {"link": None},
    "no date": {"pubDate": None},
    "only a guid": {"link": None, "pubDate": None, "description": "The crew called for a tug at dawn."},
    "a front page": {"link": "https://courier.example/"},
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_an_edited_title_is_an_edit(desk, site, shape):
    ferry = item(FERRY, **shape)
    desk.poll(site.feed("/rss", [ferry]))
    assert desk.poll(site.feed("/rss", [item(STRIKE), edited(ferry)])).items == {"created": 1, "updated": 1}
    assert desk.stored() == [FERRY_EDITED, STRIKE]
    desk.poll(site.feed("/rss", [ferry]))  # from a cache that lags
    assert desk.stored() == [FERRY_EDITED, STRIKE]


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_a_deleted_article_stays_away_even_if_it_is_edited(desk, site, shape):
    ferry = item(FERRY, **shape)
    desk.poll(site.feed("/rss", [ferry]))
    desk.collection.delete_article(*desk.stored("id"))
    desk.poll(site.feed("/rss", [item(STRIKE), ferry]))
    desk.poll(site.feed("/rss", [item(STRIKE), edited(ferry)]), site.feed("/top", [ferry]))
    assert desk.stored() == [STRIKE]


def test_an_edit_may_change_the_link_too(desk, site):
    desk.poll(site.feed("/rss", [item(FERRY)]))
    desk.poll(site.feed("/rss", [edited(item(FERRY), link="https://courier.example/news/none-hurt-0")]))
    assert desk.stored() == [FERRY_EDITED]


def test_what_expired_or_was_taken_down_stays_away_while_it_is_listed(desk, site, database_url):
    desk.collection.configure(retention_days=1)
    listed = [item(STRIKE), item(FERRY)]
    desk.poll(site.feed("/rss", listed))
    desk.collection.delete_article("tag:0", suppress=True)
    for days, title in ((2, FOSSIL), (200, VOTE)):
        desk.now += days * DAY
        sweep(desk.collection.store.database, desk.now)
        listed.append(item(title))
        assert desk.poll(site.feed("/rss", listed)).items == {"created": 1}
        assert desk.stored() == [title]


def test_a_run_from_cron_applies_retention(desk, site):
    desk.collection.configure(retention_days=1)
    feed = site.feed("/rss", [item(FERRY)], ETag='"1"')
    desk.poll(feed)
    desk.now += 2 * DAY
    desk.poll(feed)
    assert desk.stored() == []


def test_a_run_from_cron_groups_what_came_while_world_could_not_be_had(desk, site, offline):  # noqa: F811
    desk.collection.store.engine = offline
    feed = site.feed(
        "/rss", [{"title": each} for each in (test_auto.POLISH, test_auto.POLISH_AGAIN)], ETag='"1"'
    )
    desk.poll(feed)
    assert len(set(desk.stored("story"))) == 2
    offline.is_online = True
    assert desk.poll(feed).feeds == {"unchanged": 1}
    assert len(set(desk.stored("story"))) == 1


def test_one_guid_for_different_items(desk, site, database_url):
    one = site.feed("/one", [item(FERRY, guid="1")])
    theirs = item(FERRY, "herald.example", guid="1") | {"title": FERRY_EDITED}
    desk.poll(one, site.feed("/two", [theirs]))
    desk.poll(one, site.feed("/two", [item(STRIKE, "herald.example", guid="1"), theirs]))
    assert desk.stored() == [FERRY, FERRY_EDITED, STRIKE]
    desk.collection.delete_article(desk.stored("id")[2])
    desk.poll(site.feed("/two", [item(VOTE, "herald.example", guid="1")]))
    assert desk.stored() == [FERRY, FERRY_EDITED, VOTE]


def test_one_link_for_every_item(desk, site):
    listed = [item(title, guid=None, link="https://courier.example/live-updates-2025") for title in TITLES]
    desk.poll(site.feed("/rss", listed[:2]))
    desk.poll(site.feed("/rss", listed[1:]))
    assert desk.stored() == list(TITLES)


def test_tracking_parameters_and_fresh_dates_make_no_new_article(desk, site):
    def listing(number, change=dict):
        link, date = f"{item(FERRY)['link']}?utm_campaign={number}", f"14 Jun 2025 1{number}:00 GMT"
        return [change(item(FERRY, guid=None, link=link)), item(STRIKE, guid=None, link=None, pubDate=date)]

    assert desk.poll(site.feed("/world", listing(1)), site.feed("/top", listing(2))).items == {"created": 2}
    assert desk.poll(site.feed("/world", listing(3, edited))).items == {"updated": 1}


def test_an_item_without_words_is_taken_once_it_has_some(desk, site):
    assert desk.poll(site.feed("/rss", [item(FERRY) | {"title": ""}])).items == {"unusable": 1}
    assert desk.poll(site.feed("/rss", [item(STRIKE), item(FERRY) | {"title": ""}])).items == {"created": 1}
    assert desk.poll(site.feed("/rss", [item(FERRY)])).items == {"created": 1}


def test_a_date_in_the_future_gives_way_to_the_arrival(desk, site):
    desk.poll(site.feed("/rss", [item(FERRY, pubDate="17 Jun 2025 10:00 GMT"), item(STRIKE)]))
    assert desk.stored("published") == ["2025-06-11T10:00:00+00:00", None]


def test_a_source_is_a_site(desk, site):
    credit = '<source url="https://www.herald.example">The Herald</source>'
    relayed = f"<item><title>{VOTE}</title><link>https://relay.example/a/81</link>{credit}</item>"
    desk.poll(
        site.feed("/world", [item(FERRY)]),
        site.feed("/local", [item(STRIKE, "www.courier.example"), item(FOSSIL, link=None)]),
        site.put("/relay", f"<rss><channel><title>Relay</title>{relayed}</channel></rss>"),
    )
    assert desk.stored("source") == ["courier.example", "courier.example", "127.0.0.1", "herald.example"]


@pytest.mark.parametrize(
    ("link", "url"),
    [
        ("/news/ferry", "{}/news/ferry"),
        ("ferry.html", "{}/feeds/ferry.html"),
        ("#ferry", "{}/feeds/#ferry"),
        ("//courier.example/ferry", "http://courier.example/ferry"),
        ("www.courier.example/ferry", "http://www.courier.example/ferry"),
        ("javascript:alert(1)", None),
        ("http://[broken", None),
        (None, None),
    ],
)
def test_links_become_absolute_without_the_feeds_secrets(desk, site, link, url):
    feed = site.feed("/feeds/9f3a7c1e/rss?key=hunter2", [item(FERRY, link=link, guid="2025/1041")])
    desk.poll(feed.replace("//", "//ada:hunter2@"))
    assert desk.stored("url") == [url and url.format(site.url(""))]
    files = b"".join(each.read_bytes() for each in desk.collection.store.database.file.parent.iterdir())
    assert b"hunter2" not in files and b"9f3a7c1e" not in files


POLISH = "Żółta łódź utknęła na śluzie"


@pytest.mark.parametrize(
    ("declared", "encoding", "header"),
    [
        ("", "iso-8859-2", "iso-8859-2"),
        ('<?xml version="1.0"?>', "cp1250", '"Windows-1250"'),
        ('<?xml version="1.0" encoding="ISO-8859-2"?>', "iso-8859-2", "utf-8"),
        ('<?xml version="1.0" encoding="UTF-8"?>', "utf-8", "iso-8859-1"),
        ("", "utf-16", ""),
        ("", "utf-8", "nonsense"),
    ],
)
def test_encodings(desk, site, declared, encoding, header):
    feed = f"{declared}<rss><channel><item><title>{POLISH}</title></item></channel></rss>"
    desk.poll(site.put("/rss", feed.encode(encoding), Content_Type=f"text/xml; charset={header}"))
    assert desk.stored() == [POLISH]


def test_atom_and_json_feeds(desk, site):
    entry = (
        f'<entry xml:base="https://courier.example/news/"><title>{FERRY}</title><link href="ferry"/></entry>'
    )
    listed = [{"id": "2", "title": STRIKE, "content_text": "No tram ran.", "url": "https://herald.example/2"}]
    desk.poll(
        site.put("/atom", f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>'),
        site.put(
            "/json",
            json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "H", "items": listed}),
        ),
    )
    assert desk.stored("url") == ["https://courier.example/news/ferry", "https://herald.example/2"]


def test_each_faulty_feed_is_named_and_the_others_are_stored(desk, site):
    page = '<!DOCTYPE html><html><link rel="alternate" type="application/rss+xml" href="/rss"><p>Hello'
    faults = {
        site.url("/gone"): "HTTP 404",
        site.put("/page", page): f"not an RSS or Atom feed; the page names its feed as {site.url('/rss')}",
        site.put("/text", "title\nService unavailable"): "not an RSS or Atom feed",
        site.put("/json", '{"title": "Not found"}'): "not an RSS or Atom feed",
        site.put("/empty"): "not an RSS or Atom feed",
        site.put("/half", f"<rss><channel><item><title>{VOTE}</title><guid>ta"): "the feed is cut short",
        site.put(
            "/tags", "<rss>" + "<a/>" * 200_001
        ): "the reply: the feed is over the limit of 200,000 tags",
    }
    tally = desk.poll(*faults, site.feed("/rss", [item(FERRY)]))
    named = [f"{url} (feed {number}): {cause}" for number, (url, cause) in enumerate(faults.items(), 1)]
    assert (desk.said, tally.feeds, desk.stored()) == (named, {"failed": 7, "changed": 1}, [FERRY])


def test_a_feed_that_would_take_minutes_to_read_or_store_is_refused(desk, site, monkeypatch):
    monkeypatch.setattr(items, "_MOST_CPU_SECONDS", 0.3)
    monkeypatch.setattr(items, "_MOST_ITEMS", 3)
    tags = "".join(f"<category>{number}</category>" for number in range(90_000))
    costly = site.put("/costly", f"<rss><channel><item>{tags}</item></channel></rss>")
    desk.poll(costly, site.feed("/long", map(item, TITLES)), site.feed("/rss", [item(FERRY)]))
    assert [each.partition("): ")[2] for each in desk.said] == [
        "reading it takes over 0.3 s",
        "more than 3 items",
    ]
    assert desk.stored() == [FERRY]


def test_more_feeds_than_a_site_is_asked_for_at_once(desk, site):
    follower = desk.follower(*(site.feed(f"/{number}", []) for number in range(20)))
    assert follower.once().feeds == {"changed": 20}
    desk.now += 900
    assert follower.once().feeds == {"unchanged": 20}


def test_a_slow_feed_holds_up_no_other(desk, site, monkeypatch):
    monkeypatch.setattr(polling, "_LULL_SECONDS", 0.01)
    follower = desk.follower(site.put("/slow", drip), site.feed("/rss", [item(FERRY)]), timeout=600)
    with closing(follower.forever()) as tallies:
        assert next(each for each in tallies if each.feeds).feeds == {"changed": 1}


def test_back_off_doubles_up_to_two_hours_and_ends_with_an_answer(desk, site, database_url):
    feed, asked = site.put("/rss", status=500), []
    for quarter in range(26):
        asked += [quarter] * desk.poll(feed).feeds["failed"]
        desk.now += 900
    assert asked == [0, 1, 3, 7, 15, 23]
    assert desk.said[-1] == f"{feed} (feed 1): not asked for 90 min, as its last poll failed"
    desk.now += 7200
    site.feed("/rss", [])
    assert [desk.poll(feed).feeds for _ in range(2)] == [{"changed": 1}, {"unchanged": 1}]


@pytest.mark.parametrize(("header", "seconds"), [("20000", 20_000), ("9" * 400, DAY)])
def test_retry_after_is_kept_for_up_to_a_day(desk, site, header, seconds):
    feed = site.put("/rss", status=429, Retry_After=header)
    for step, requests in ((0, 1), (seconds - 1, 1), (1, 2)):
        desk.now += step
        desk.poll(feed)
        assert len(site.requests) == requests


def test_it_goes_on_with_a_changed_list_and_after_a_failed_write(desk, site, tmp_path, monkeypatch):
    monkeypatch.setattr(polling, "_TICK_SECONDS", 0.01)
    listed, calls, take_turn = tmp_path / "feeds.txt", count(), Writer._take_turn

    def failing_once(*arguments):
        if next(calls) == 1:
            desk.now += 900
            raise UnavailableError("database_unavailable", "the database is down")
        return take_turn(*arguments)

    monkeypatch.setattr(Writer, "_take_turn", failing_once)
    listed.write_text(site.feed("/one", [item(FERRY)]))
    with closing(desk.follower(listed).forever()) as tallies:
        next(each for each in tallies if each.items)
        assert [next(tallies).feeds for _ in range(3)] == [{}] * 3
        listed.write_text(site.feed("/other", [item(STRIKE)], ETag='"1"'))
        next(each for each in tallies if each.items)
    assert (desk.stored(), site.requests) == ([FERRY, STRIKE], ["/one", "/other", "/other"])
    assert desk.said[-1] == "the database is down; the next poll tries again"
