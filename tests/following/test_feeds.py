import pytest

from samestory.errors import InputError
from samestory.following.feeds import Feeds

OPML = """
<?xml version="1.0" encoding="ISO-8859-1"?>
<opml version="1.0"><head><title>Subscriptions&nbsp;of Zoë</title></head><body>
  <outline text="News & views"><outline text="https://a.example">
    <outline type="rss" text="A" xmlUrl="https://a.example/rss?a=1&region=2&amp;copy=3"/>
  </outline></outline>
  <outline text="B" xmlurl=" feed://b.example/atom "></outline>
  <outline text="C" xmlUrl="feed:https://c.example/rss"/>
  <outline text="B again" xmlUrl="http://B.example/atom#top"/>
  <outline text="Notes" xmlUrl="file:///notes.xml"/>
  <outline text="A bookmark" htmlUrl="https://d.example/" xmlUrl=""/>
  <!-- <outline xmlUrl="https://e.example/rss"/> -->
</body></opml>
"""
URLS = ["https://a.example/rss?a=1&region=2&copy=3", "http://b.example/atom", "https://c.example/rss"]


def urls(feeds):
    return [str(each.url) for each in feeds.current()]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_opml_as_readers_export_it(tmp_path, encoding):
    (path := tmp_path / "export.xml").write_bytes(OPML.encode(encoding))
    feeds = Feeds([str(path), "feed:" + URLS[2]], (said := []).append)
    assert urls(feeds) == URLS
    assert str(feeds.current()[0]) == f"https://a.example/rss... ({path}, line 5)"
    assert said == [f"{path}, line 10: left out, as it is not an http or https address"]


def test_a_file_is_read_again_when_it_changes_but_not_when_it_is_half_written_or_gone(tmp_path):
    (path := tmp_path / "feeds.opml").write_text(URLS[1])
    feeds = Feeds([str(path)], (said := []).append)
    for change in (lambda: path.write_text(OPML[:300]), lambda: path.write_text(""), path.unlink):
        change()
        assert urls(feeds) == urls(feeds) == URLS[1:2]
    assert [each.endswith("its feeds stay as they were") for each in said] == [True] * 3
    path.write_text(OPML)
    assert urls(feeds) == URLS


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("feeds.opml", "^feeds.opml is no file, and not an http"),
        ("ftp://ada:hunter2@a.example/rss", "^feed 1 is no file"),
        ("https://a.example:port/rss?key=hunter2", "^feed 1 is no file"),
        ("file:///notes.xml", "^feed 1 is no file"),
        ("saved.rss", "^saved.rss lists no feed"),
        (".", "cannot read"),
    ],
)
def test_a_mistake_is_named(tmp_path, monkeypatch, argument, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "saved.rss").write_text("<rss><channel/></rss>")
    with pytest.raises(InputError, match=message):
        Feeds([argument], print)
