import gzip
import json
import time

import pytest

from samestory.errors import InputError, UnavailableError
from samestory_training.corpus import commands
from samestory_training.corpus.gathering.archive import Archive
from tests.sites import drip

TEXT = (
    "The river Aller burst its banks in the night and flooded the café quarter of Brennau, where about "
    "four hundred people were moved to a school.\nThe mayor said that the water had peaked at dawn and "
    "that pumps from three neighbouring districts were at work in the cellars of the old town."
)


@pytest.fixture
def collect(run, tmp_path):
    def poll(*feeds, options=("--once",)):
        (tmp_path / "feeds.txt").write_text("\n".join(feeds))
        return run("collect", tmp_path / "feeds.txt", "--out", tmp_path / "news", "--delay", 0, *options)

    return poll


@pytest.fixture
def articles(tmp_path):
    path = tmp_path / "news" / "articles.jsonl"
    return lambda: list(map(json.loads, path.read_text().splitlines())) if path.exists() else []


def test_rss_gives_title_body_date_and_images(site, collect, articles):
    link = site.article("/flood", "Flood | Daily", TEXT, '<meta property="og:image" content="/river.jpg">')
    item = {"title": "Flood in Brennau", "link": link, "pubDate": "Tue, 05 Mar 2024 09:30:00 +0100"}
    collect(site.feed("/rss", [item]) + " World News")
    (article,) = articles()
    del article["collected"]
    assert article == {
        "id": link,
        "title": "Flood in Brennau",
        "text": TEXT,
        "published": "2024-03-05T08:30:00+00:00",
        "source": f"127.0.0.1:{site.server_port}",
        "images": [site.url("/river.jpg")],
        "topic": "world news",
    }


def test_atom_with_a_relative_link_to_a_compressed_legacy_page(site, collect, articles):
    site.article("/flood", "Flood", TEXT)
    page = gzip.compress(site.pages["/flood"][1].decode().encode("cp1252"))
    site.put("/flood", page, Content_Encoding="gzip", Content_Type="text/html; charset=windows-1252")
    entry = '<link href="/flood"/><link rel="enclosure" type="image/png" href="/a.png"/>'
    entry += "<updated>2024-03-05T10:00:00Z</updated>"
    collect(site.put("/atom", f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{entry}</entry></feed>'))
    (article,) = articles()
    assert (article["title"], article["text"]) == ("Flood", TEXT)
    assert (article["published"], article["images"]) == ("2024-03-05T10:00:00+00:00", [site.url("/a.png")])


def test_a_page_without_text_falls_back_on_the_feed(site, collect, articles):
    collect(
        site.feed("/rss", [{"link": site.put("/app", "<html></html>"), "description": "<p>A flood.</p>"}])
    )
    assert [article["text"] for article in articles()] == ["A flood."]


@pytest.mark.parametrize(
    "menu", ["<nav>{}</nav>", "<div role='navigation'>{}</div>", "<header><nav>{}</nav></header>"]
)
@pytest.mark.parametrize("body", ["<article><p>{}</p></article>", "<p>{}</p>", "<div>{}</div>"])
@pytest.mark.parametrize("entry", ["<p>{}</p>", "<a href='/more'>{}</a> "])
def test_a_long_menu_is_not_the_article(site, collect, articles, menu, body, entry):
    entries = "".join(
        entry.format(f"All the latest from section {n} of the paper, and more.") for n in range(60)
    )
    news = "The river Aller burst its banks in the night and flooded Brennau."
    page = f"<html><body>{menu.format(entries)}{body.format(news)}</body></html>"
    collect(site.feed("/rss", [site.put("/flood", page)]))
    assert [article["text"] for article in articles()] == [news]


@pytest.mark.parametrize("order", ["{text}{picture}", "{picture}{text}"])
def test_a_caption_is_not_the_text(site, collect, articles, order):
    caption = "<media:description>The old bridge in summer, seen from the tower</media:description>"
    picture = f'<media:content url="/bridge.jpg" medium="image">{caption}</media:content>'
    item = order.format(text="<description>A flood.</description>", picture=picture)
    item = f"<item><link>{site.put('/app', '<html></html>')}</link>{item}</item>"
    collect(
        site.put("/rss", f'<rss xmlns:media="http://search.yahoo.com/mrss/"><channel>{item}</channel></rss>')
    )
    assert [(each["text"], each["images"]) for each in articles()] == [
        ("A flood.", [site.url("/bridge.jpg")])
    ]


def test_nothing_is_added_twice(site, collect, articles):
    link = site.article("/flood", "Flood", TEXT)
    twins = [
        f"{link}?utm_source=rss#top",
        site.put("/go", status=301, Location=link),
        site.article("/amp", "Flood", TEXT),
    ]
    feed = site.feed("/rss", [link, *twins])
    assert "1 new, 3 known" in collect(feed).stdout
    site.requests.clear()
    assert "0 new, 4 known" in collect(feed).stdout
    assert site.requests == ["/robots.txt", "/rss"]
    assert len(articles()) == 1


@pytest.mark.parametrize("validator", [{"ETag": '"1"'}, {"Last_Modified": "Tue, 05 Mar 2024 09:30:00 GMT"}])
def test_requests_are_conditional_once_every_entry_is_in(site, collect, validator):
    feed = site.feed("/rss", [site.put("/flood", status=503)], **validator)
    assert "1 to retry" in collect(feed).stdout
    site.article("/flood", "Flood", TEXT)
    assert "1 new" in collect(feed).stdout
    assert collect(feed).stdout == f"{feed}: unchanged\n"


def test_robots_txt_is_obeyed_even_after_a_redirect(site, collect):
    site.put("/robots.txt", "User-agent: samestory\nDisallow: /*/secret\n")
    secret = site.article("/news/secret", "Secret", TEXT)
    links = [secret, site.put("/go", status=302, Location=secret), site.article("/news/open", "Open", TEXT)]
    result = collect(site.feed("/rss", links))
    assert "1 new, 0 known, 2 skipped" in result.stdout
    assert "forbidden by robots.txt" in result.stderr
    assert "/news/secret" not in site.requests


def test_a_site_whose_robots_txt_fails_is_left_alone(site, collect):
    site.put("/robots.txt", status=500)
    with pytest.raises(UnavailableError, match="no feed could be read"):
        collect(site.feed("/rss", []))
    assert site.requests == ["/robots.txt"]


def test_crawl_delay_is_kept(site, collect, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setattr(time, "monotonic", lambda: 100.0)
    site.put("/robots.txt", "User-agent: *\nCrawl-delay: 7\n")
    collect(site.feed("/rss", [site.article("/flood", "Flood", TEXT)]))
    assert waits == [0, 7, 7]


def test_dead_feeds_do_not_stop_the_rest(site, collect, articles):
    dead = {
        site.url("/gone"): "HTTP 404",
        site.put("/page", "<html><p>Hello</p></html>"): "not an RSS or Atom feed",
        site.put("/loop", status=302, Location="/loop"): "more than 5 redirects",
        site.put("/drip", drip): "no answer within 1 s",
        site.put("/huge", "x" * 20_000): "larger than 10,000 bytes",
        site.put(
            "/packed", gzip.compress(b"x" * 999_999), Content_Encoding="gzip"
        ): "larger than 10,000 bytes",
    }
    alive = site.feed("/rss", [site.article("/flood", "Flood", TEXT)])
    result = collect(*dead, alive, options=("--once", "--timeout", 1, "--max-bytes", 10_000))
    assert result.stdout.splitlines()[:-1] == [f"{url}: failed: {cause}" for url, cause in dead.items()]
    assert len(articles()) == 1


def test_a_feed_cannot_point_at_files_or_unlisted_private_servers(site, new_site, collect, tmp_path):
    intranet = new_site()
    private = intranet.article("/wiki", "Wiki", TEXT)
    (tmp_path / "notes.html").write_text(TEXT)
    links = [(tmp_path / "notes.html").as_uri(), private, site.put("/go", status=302, Location=private)]
    result = collect(site.feed("/rss", [*links, site.put("/report", "%PDF", Content_Type="application/pdf")]))
    assert "0 new, 0 known, 4 skipped" in result.stdout
    assert "not an http or https address" in result.stderr
    assert intranet.requests == []


def test_polling_goes_on_every_three_hours(site, collect, articles, monkeypatch):
    waits = []

    class Clock:
        monotonic = staticmethod(lambda: 0)

        @staticmethod
        def sleep(seconds):
            waits.append(seconds)
            if len(waits) == 2:
                raise KeyboardInterrupt
            site.feed("/rss", [site.article("/flood", "Flood", TEXT)])

    monkeypatch.setattr(commands, "time", Clock)
    collect(site.feed("/rss", []), options=())
    assert (waits, len(articles())) == ([10_800, 10_800], 1)


@pytest.mark.parametrize(
    ("ending", "kept"), [('{"id": "cut', ["old"]), ('{"id": "whole"}', ["old", "whole"])]
)
def test_the_file_is_mended_after_a_crash(site, collect, articles, tmp_path, ending, kept):
    (tmp_path / "news").mkdir()
    (tmp_path / "news" / "articles.jsonl").write_text('{"id": "old"}\n' + ending)
    collect(site.feed("/rss", [site.article("/flood", "Flood", TEXT)]))
    assert [article["id"] for article in articles()] == [*kept, site.url("/flood")]


def test_two_collectors_cannot_share_a_folder(site, collect, tmp_path):
    with Archive.open(tmp_path / "news"), pytest.raises(InputError, match="another `collect`"):
        collect(site.feed("/rss", []))
