import pytest

from samestory.records.addresses import address_of, anchor_of, host_of, is_home_page, only_link


@pytest.mark.parametrize(
    "url",
    [
        "http://www.courier.example/news/ferry-4471/#top",
        "HTTPS://Courier.Example:443/News/Ferry-4471?utm_source=rss&amp;utm_medium=feed&fbclid=x",
        " courier.example//news/%66erry%2D4471?ref=rss ",
        "//m.courier.example/news/ferry-4471/index.html",
        "https://amp.courier.example/news/ferry-4471/amp/",
        "https://courier.example/amp/news/ferry-4471.amp?outputType=amp",
        "https://courier-example.cdn.ampproject.org/c/s/courier.example/news/ferry-4471",
        "https://www.google.com/url?rct=j&url=https%3A%2F%2Fcourier.example%2Fnews%2Fferry-4471&usg=A",
        "https://l.facebook.com/l.php?u=https://courier.example/news/ferry-4471&h=1",
        "https://web.archive.org/web/20260303100000/https://courier.example/news/ferry-4471",
    ],
)
def test_spellings_of_one_address(url):
    assert (address_of(url), host_of(url)) == ("courier.example/news/ferry-4471", "courier.example")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("story.php?id=4471", "story.php?id=4472"),
        ("story.php?ref=4471", "story.php?ref=4472"),
        ("?p=1", "?p=2"),
        ("?4471", "?4472"),
        ("3xKq9Zb", "3xkq9zb"),
        ("#/story/1", "#/story/2"),
        ("%E9", "%E8"),
    ],
)
def test_what_names_the_article_stays(one, other):
    assert address_of(f"https://courier.example/{one}") != address_of(f"https://courier.example/{other}")


@pytest.mark.parametrize(
    "url", ["", "4471", "/news/1", "urn:uuid:1", "mailto:a@b.example", "http://[", "a b"]
)
def test_other_strings_have_no_address(url):
    assert (address_of(url), host_of(url)) == (None, None)


@pytest.mark.parametrize(
    "path",
    [
        "",
        "index.html?utm_source=x",
        "news/",
        "en-gb/sport/football",
        "us-news",
        "press_releases.aspx",
        "tag/town-hall?page=2",
    ],
)
def test_fronts(path):
    assert is_home_page(address_of(f"https://courier.example/{path}"))


@pytest.mark.parametrize(
    "path", ["?p=7", "news/1", "news/ferry-aground", "story/ferry", "xKqZb", "2026/lido"]
)
def test_articles_are_no_fronts(path):
    assert not is_home_page(address_of(f"https://courier.example/{path}"))


@pytest.mark.parametrize("anchor", ["#item-41", "#lido-reopens", "#id=7", "#2026-03-03", "#v2.1.0"])
def test_an_anchor_may_name_an_item_and_leaves_the_address_as_it_is(anchor):
    url = f"https://courier.example/log{anchor}"
    assert (address_of(url), anchor_of(url)) == ("courier.example/log", anchor)


@pytest.mark.parametrize(
    "anchor", ["", "#", "#0", "#top", "#comment-12", "#ftag=CAD590", "#.Ux3aB", "#:~:text=lido", "#/story/1"]
)
def test_other_anchors_name_none(anchor):
    assert anchor_of(f"https://courier.example/log{anchor}") == ""


def test_a_text_that_is_only_a_link():
    assert only_link(" <https://courier.example/1>\n") == "https://courier.example/1"
    assert only_link("See https://courier.example/1") is None
