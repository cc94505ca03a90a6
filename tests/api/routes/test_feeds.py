"""Atom feeds and briefings, which both show each development once."""

from datetime import datetime
from xml.etree import ElementTree

import feedparser
import pytest

from tests.calls import WIRE, add, every, move, refusal, watch
from tests.news import FERRY, FERRY_RETOLD, FOSSIL, STRIKE, reprints

ATOM = "{http://www.w3.org/2005/Atom}"
FEED, ALERTS = f"{WIRE}/feed.atom", f"{WIRE}/watches/all/feed.atom"
both = pytest.mark.parametrize("path", [FEED, ALERTS])


def at(outlet, article, **fields):
    return article | {"source": outlet, "url": f"https://{outlet}.example/news/{article['id']}", **fields}


def entries(api, path, **params):
    """Checks what RFC 4287 asks of a feed and of an entry."""
    reply = api.get(path, params=params)
    assert reply.headers["content-type"] == "application/atom+xml; charset=utf-8"
    feed = ElementTree.fromstring(reply.content)
    assert feed.tag == f"{ATOM}feed" and feed.findtext(f"{ATOM}author/{ATOM}name")
    for each in (feed, *feed.iter(f"{ATOM}entry")):
        [id_], [title], [updated] = (each.findall(ATOM + name) for name in ("id", "title", "updated"))
        assert id_.text.startswith("urn:uuid:") and title.text and datetime.fromisoformat(updated.text).tzinfo
        assert len(each.findall(f"{ATOM}link[@rel='alternate']")) == 1
    assert all(link.get("href").startswith(("http://", "https://")) for link in feed.iter(f"{ATOM}link"))
    return feedparser.parse(reply.content, sanitize_html=False).entries


def stamps(api, path):
    return [(each.id, each.updated) for each in entries(api, path)]


@both
def test_an_entry_has_the_news_and_links_to_the_other_sources(api, path):
    watch(api, "all")
    copies = [at(*each) for each in zip(("post", "post", "wire"), reprints(FERRY, 3), strict=True)]
    add(api, at("wire", FERRY), *copies)
    [strike] = add(api, STRIKE)
    newest, ferry = entries(api, path)
    assert newest.link == f"http://testserver/#collections/wire?story={strike['story']}"
    assert (ferry.title, ferry.link, ferry.author) == (FERRY["title"], at("wire", FERRY)["url"], "wire")
    assert [each.href for each in ferry.links if each.rel == "related"] == [copies[0]["url"]]
    assert FERRY["text"] in ferry.summary and f'<a href="{copies[0]["url"]}">post</a>' in ferry.summary
    assert [each.id for each in entries(api, path, limit=1)] == [newest.id]


def test_a_feed_takes_the_filters_of_developments(api):
    add(api, at("wire", FERRY), at("post", reprints(FERRY, 1)[0]), at("wire", STRIKE))
    for filters in (
        {"q": "tram"},
        {"source": "post"},
        {"min_size": 2},
        {"sort": "sources"},
        {"until": "2000-01-01"},
    ):
        cards = every(api, f"{WIRE}/developments", **filters)
        assert [x.link for x in entries(api, FEED, **filters)] == [x["lead"]["url"] for x in cards]
    assert refusal(api.get(FEED, params={"cursor": "1"})) == (422, "invalid_request")
    assert refusal(api.get(ALERTS)) == (404, "unknown_watch")


@both
def test_an_entry_is_not_sent_again_whatever_happens_to_its_development(api, path):
    watch(api, "all")
    strike, earlier = add(api, STRIKE, reprints(STRIKE, 1)[0])
    [ferry] = add(api, FERRY)
    sent = {each.id for each in entries(api, path)}
    first = stamps(api, path)[0]
    add(api, *reprints(FERRY, 2), FERRY | {"title": "Kirkwall ferry runs aground with 85 aboard"})
    api.delete(f"{WIRE}/articles/ferry", params={"suppress": True})
    assert stamps(api, path)[0] == first and "85 aboard" not in api.get(path).text
    move(api, [earlier["id"]], None, development=ferry["development"])
    move(api, [earlier["id"]], None, development=strike["development"])
    assert {each.id for each in entries(api, path)} == sent
    move(api, ["strike"], None)
    assert len({each.id for each in entries(api, path)} - sent) == 1


@both
def test_an_unchanged_feed_is_304(client, path):
    watch(client, "all", q="ferry")
    for article in (FERRY, FERRY_RETOLD | {"source": "Post", "url": "https://post.example/rescue"}):
        tag = client.get(path).headers["etag"]
        for known in (tag, f'"other", W/{tag}', f'{tag[:-1]}-gzip"'):
            reply = client.get(path, headers={"If-None-Match": known})
            assert (reply.status_code, reply.content, reply.headers["etag"]) == (304, b"", tag)
        add(client, article)
        assert client.get(path, headers={"If-None-Match": tag}).status_code == 200


@both
def test_text_stays_text_and_only_the_web_is_linked(client, path):
    watch(client, "all")
    odd = {"title": "Is 1 < 2 & 3 > 2? \x0b\uffff ]]>", "source": '<b>"Post"\x01\ufffe'}
    odd["text"] = "The parser saw `&amp;lt;script&amp;gt;` where x < y & y > z. " * 200
    urls = [
        "javascript:alert(1)",
        "file:///etc/hosts",
        'https://a.example/"><b> é\uffff',
        "ftp://a.example/b",
    ]
    add(client, odd | {"id": "first", "url": urls[0]})
    add(client, *(odd | {"id": url, "url": url, "source": odd["source"] + url} for url in urls))
    [entry] = entries(client, path, limit=5)
    assert entry.title_detail.type == "text/plain" and entry.title.startswith("Is 1 < 2 & 3 > 2?")
    markup = ElementTree.fromstring(f"<div>{entry.summary}</div>")
    assert {each.tag for each in markup.iter()} <= {"div", "p", "ul", "li", "a"}
    assert "x < y & y > z" in markup[0].text and markup[0].text.endswith("…")
    assert "https://a.example/%22%3E%3Cb%3E%20%C3%A9%EF%BF%BF" in [each.href for each in entry.links]
    assert entries(client, FEED, q="\x02 nothing\uffff") == []


def test_links_are_those_by_which_a_proxy_is_reached_and_ids_do_not_depend_on_them(client):
    add(client, FERRY)
    forwarded = {
        "X-Forwarded-Proto": "https",
        "X-Forwarded-Host": "a.example:8443",
        "X-Forwarded-Prefix": "/ss",
    }
    direct, proxied = (
        feedparser.parse(client.get(f"{FEED}?q=ferry", headers=x).content) for x in ({}, forwarded)
    )
    assert [each.href for each in proxied.feed.links] == [
        "https://a.example:8443/ss/#collections/wire",
        f"https://a.example:8443/ss{FEED}?q=ferry",
    ]
    assert (proxied.feed.id, proxied.entries[0].id) == (direct.feed.id, direct.entries[0].id)


def test_the_read_key_lets_a_reader_in_and_makes_no_watch(make_client):
    client = make_client(api_key="writing", read_key="reading")
    client.put(f"{WIRE}/watches/all", auth=("", "writing"))
    assert client.get(ALERTS).headers["www-authenticate"].startswith("Basic")
    assert client.get(ALERTS, auth=("anyone", "reading")).status_code == 200
    assert refusal(client.put(f"{WIRE}/watches/all", auth=("", "reading"))) == (403, "read_only")


def test_nothing_of_one_days_briefing_comes_in_the_next(api):
    def briefing(day):
        asked = {"since": f"2025-05-{day}", "until": f"2025-05-{day + 1}", "sort": "sources"}
        return [each["title"] for each in every(api, f"{WIRE}/developments", **asked)]

    monday, tuesday = ({"published": f"2025-05-{day}T12:00Z"} for day in (12, 13))
    add(
        api,
        at("wire", STRIKE | monday),
        at("wire", FERRY | monday),
        at("post", reprints(FERRY, 1)[0] | tuesday),
    )
    assert briefing(12) == [FERRY["title"], STRIKE["title"]]
    add(api, at("times", FERRY | tuesday | {"id": "late"}), FOSSIL | tuesday)
    add(api, at("wire", STRIKE | tuesday))  # a feed gives an item a later date when it is corrected
    api.delete(f"{WIRE}/articles/ferry", params={"suppress": True})
    assert (briefing(12), briefing(13)) == ([FERRY["title"], STRIKE["title"]], [FOSSIL["title"]])
