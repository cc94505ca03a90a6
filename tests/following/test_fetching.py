"""Every server here is on loopback. 127.0.0.2 plays a public one, and names are resolved by a table."""

import asyncio
import gzip
import os
import socket
import time
import tracemalloc
from base64 import b64encode
from contextlib import nullcontext
from email.utils import formatdate

import pytest

from samestory.following import fetching
from samestory.following.addresses import is_public, shown, web_url
from samestory.following.fetching import FetchError, Limits, fetch
from tests.sites import drip

PUBLIC, PRIVATE = "127.0.0.2", "127.0.0.1"


def get(address, **limits):
    url = web_url(address)
    return asyncio.run(fetch(url, url, {}, Limits(**limits), lambda *_: nullcontext()))


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """For each name, the addresses of each look-up in turn. The last stay."""
    table, resolve = {}, socket.getaddrinfo

    def look_up(host, port, *_, **__):
        answers = table.get(host, [[host] if host in (PUBLIC, PRIVATE) else []])
        if not (addresses := answers.pop(0) if len(answers) > 1 else answers[0]):
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        kind = {"type": socket.SOCK_STREAM, "flags": socket.AI_NUMERICHOST}
        return [found for each in addresses for found in resolve(each, port, **kind)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(fetching, "is_public", lambda address: address == PUBLIC or is_public(address))
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return table


@pytest.fixture
def public(new_site, site):
    """On the port of the private `site`, so that one name can lead to either."""
    try:
        return new_site(PUBLIC, site.server_port)
    except OSError:
        pytest.skip("loopback has only one address here")


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "intranet.test", "[::ffff:127.0.0.1]", "mapped.test", "2130706433", "127.1", "0x7f.0.0.1"],
)
def test_a_public_feed_cannot_redirect_to_a_private_address(public, site, names, host):
    names |= {"intranet.test": [[PRIVATE]], "mapped.test": [["::ffff:127.0.0.1"]], "0x7f.0.0.1": [[PRIVATE]]}
    site.put("/wiki", "inside")
    with pytest.raises(FetchError, match="private address" if not host[0].isdigit() else None):
        get(public.put("/rss", status=302, Location=f"http://{host}:{site.server_port}/wiki"))
    assert (public.requests, site.requests) == (["/rss"], [])


def test_a_name_that_turns_private_is_refused_as_it_is_connected_to(public, site, names):
    names["news.test"] = [[PUBLIC], [PRIVATE]]
    public.put("/rss", status=302, Location="/wiki")
    with pytest.raises(FetchError, match="private address"):
        get(f"http://news.test:{site.server_port}/rss")
    assert (public.requests, site.requests) == (["/rss"], [])


def test_of_a_names_addresses_only_the_public_one_is_used(public, site, names):
    names["both.test"] = [[PRIVATE, PUBLIC]]
    public.put("/new", "outside")
    feed = public.put("/rss", status=301, Location=f"http://both.test:{site.server_port}/new")
    assert (get(feed).body, site.requests) == (b"outside", [])


def test_a_private_feed_that_the_user_named_works_within_its_site(public, site, new_site, names):
    names["intranet.test"] = [[PRIVATE]]
    site.put("/old", status=301, Location=f"//intranet.test:{site.server_port}/rss")
    site.put("/rss", "inside")
    assert get(f"http://intranet.test:{site.server_port}/old").body == b"inside"
    assert get(site.put("/out", status=302, Location=public.put("/rss", "outside"))).body == b"outside"
    other, by_way_of_public = new_site(), public.put("/back", status=302, Location=site.url("/rss"))
    for target in (other.put("/admin"), by_way_of_public):
        with pytest.raises(FetchError, match="private address"):
            get(site.put("/go", status=302, Location=target))
    assert other.requests == []


@pytest.mark.parametrize(
    "address",
    [
        "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "127.1",
        "::", "::1", "fd00::1", "fe80::1%eth0", "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1",
        "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::",
    ],
)  # fmt: skip
def test_what_is_private(address):
    assert not is_public(address)


def test_what_is_public():
    assert all(
        map(is_public, ["93.184.215.14", "2a00:1:2::3", "::ffff:93.184.215.14", "64:ff9b::93.184.215.14"])
    )


def test_no_redirect_leads_to_a_file(site, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(FetchError, match="not an http or https address"):
        get(site.put("/rss", status=302, Location=(tmp_path / "notes").as_uri()))


def test_a_password_goes_only_to_its_own_site(public, site):
    site.put("/rss", status=302, Location=site.put("/moved", status=302, Location=public.put("/far")))
    get(site.url("/rss").replace("//", "//ada:p%40sś@"))
    basic = f"Basic {b64encode('ada:p@sś'.encode()).decode()}"
    assert [each["Authorization"] for each in site.headers + public.headers] == [basic, basic, None]
    assert public.headers[0]["User-Agent"].startswith("samestory/")


def test_a_signed_address_arrives_as_it_was_written(site):
    get(site.put("/rss?sig=a%2Fb%3A%3D&q=x+y") + "#top")
    site.put("/wiadomo%C5%9Bci%20dnia")
    get(site.url("/wiadomości dnia"))
    assert site.statuses == [200, 200]


def test_a_redirect_may_set_a_cookie(site, names):
    names["news.test"] = [[PRIVATE]]
    site.put("/rss", status=302, Location="/again", Set_Cookie="seen=1")
    site.put("/again")
    get(f"http://news.test:{site.server_port}/rss")
    assert site.headers[1]["Cookie"] == "seen=1"


def test_the_environments_proxy_is_used_and_leads_to_nothing_private(site, new_site, names, monkeypatch):
    proxy = new_site()
    monkeypatch.setenv("http_proxy", proxy.url(""))
    proxy.put("http://news.test/rss", "by proxy")
    assert get("http://news.test/rss").body == b"by proxy"
    names["intranet.test"] = [[PRIVATE]]
    for target in (site.put("/wiki", "direct"), "http://intranet.test/wiki"):
        proxy.put("http://news.test/go", status=302, Location=target)
        with pytest.raises(FetchError, match="private address"):
            get("http://news.test/go")
    monkeypatch.setenv("no_proxy", PRIVATE)
    assert get(site.url("/wiki")).body == b"direct"
    assert proxy.requests == ["http://news.test/rss", "http://news.test/go", "http://news.test/go"]


def slow_head(stream):
    stream.write(b"HTTP/1.1 200 OK\r\nX-Slow: x")
    drip(stream)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"body": drip}, "no answer within 0.5 s"),
        ({"body": slow_head, "status": None}, "no answer within 0.5 s"),
        ({"status": 302, "Location": "/rss"}, "more than 5 redirects"),
        ({"status": 302, "Location": "http://[broken"}, "request failed|not an http"),
        ({"status": 302, "Location": "http://nowhere.test/"}, "name is unknown"),
        ({"body": "x" * 2000}, "larger than 1,000 bytes"),
        ({"body": "<rss>", "Content_Length": "900"}, "cut short"),
        ({"body": "plain", "Content_Encoding": "gzip"}, "damaged|request failed"),
        ({"body": "not HTTP", "status": None}, "request failed"),
        ({"status": None}, "hung up"),
    ],
)
def test_a_fault_is_named_without_the_address(site, reply, cause):
    site.put("/rss", **reply)
    with pytest.raises(FetchError, match=cause) as failure:
        get(
            site.url("/rss").replace("//", "//ada:hunter2@"),
            timeout=0.5 if "0.5" in cause else 30,
            most_bytes=1000,
        )
    assert "hunter2" not in str(failure.value)


@pytest.mark.slow
def test_a_gzip_bomb_is_not_unpacked(site):
    feed = site.put("/rss", gzip.compress(bytes(300_000_000), 6), Content_Encoding="gzip")
    tracemalloc.start()
    try:
        with pytest.raises(FetchError, match="larger than 10,000,000 bytes"):
            get(feed)
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("form", [str, lambda seconds: formatdate(time.time() + seconds, usegmt=True)])
def test_retry_after_in_seconds_or_as_a_date(site, form):
    with pytest.raises(FetchError, match="HTTP 429") as failure:
        get(site.put("/rss", status=429, Retry_After=form(3600)))
    assert 3500 < failure.value.retry_after <= 3600


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("https://news.example/rss/world-news.xml", "https://news.example/rss/world-news.xml"),
        ("https://news.example/nyt/HomePage.xml", "https://news.example/nyt/HomePage.xml"),
        ("https://ada:hunter2@news.example:8443/rss", "https://news.example:8443/rss"),
        ("https://news.example/rss?key=hunter2", "https://news.example/rss..."),
        ("https://news.example/feeds/3f9a7c1e/all.rss", "https://news.example/feeds/..."),
        ("https://news.example/alerts/01234567890123/5", "https://news.example/alerts/..."),
        ("https://news.example/token/hunter2/rss", "https://news.example/..."),
        ("https://news.example/u/xKqZbwPmRt.rss", "https://news.example/u/..."),
    ],
)
def test_a_log_gets_no_secret(address, name):
    assert shown(web_url(address)) == name
