import pytest

from samestory.errors import InputError
from samestory_training.corpus.gathering.feeds import Feed, read_feeds

A, B = "https://a.example/rss?tags=x,y", "http://b.example/atom"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"# my feeds\r\n\r\n{A}\r\n  {B}\tSports  # daily\r\n{A}\r\n",
        f"{A}\n{B},sports\n",
        f"Our sources\n\nName;Feed URL;Topic\nA;{A};\nB;{B};Sports\n",
        f'[{{"url": "{A}"}}, {{"url": "{B}", "topic": "sports"}}]',
        f'<opml><body><outline xmlUrl="{A}"/>'
        f'<outline text="Sports"><outline xmlUrl="{B}"/></outline></body></opml>',
    ],
)
def test_every_form_gives_the_same_list(tmp_path, text, encoding):
    (tmp_path / "feeds").write_bytes(text.encode(encoding))
    assert read_feeds(tmp_path / "feeds") == [Feed(A), Feed(B, "sports")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{A}\nftp://b.example/rss", "line 2: not an http or https address"),
        ("b.example/news.xml", "line 1: not an http"),
        (f"{B} sports\n{B} science", "line 2: line 1 has the same feed with another topic"),
        (f"{A} {B}", "line 1: write one address a line"),
        ("url,topic\n,sports", "line 2: no address"),
        ("# nothing yet", "lists no feed"),
        ("<opml><body>", "not valid OPML"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (tmp_path / "feeds").write_text(text)
    with pytest.raises(InputError, match=message):
        read_feeds(tmp_path / "feeds")
