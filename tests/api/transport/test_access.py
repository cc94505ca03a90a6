import pytest

from samestory.errors import SetupError
from samestory.settings import read_settings
from tests.calls import WIRE, add, refusal
from tests.news import FERRY

ARTICLES = {"articles": [FERRY]}
CROSS_SITE = (403, "cross_site")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example", "Content-Type": "text/plain"},
        {"Origin": "https://other.example", "Content-Type": "application/x-www-form-urlencoded"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Origin": "http://localhost:3000", "Host": "localhost:8000"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"},
        {"Host": "other.example:8000", "Origin": "http://other.example:8000"},
    ],
)
def test_another_sites_page_stores_nothing(client, headers):
    assert refusal(client.post(f"{WIRE}/articles", json=ARTICLES, headers=headers)) == CROSS_SITE
    assert client.get("/collections").json()["items"] == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://192.0.2.7:8000", "Host": "192.0.2.7:8000"},
        {"Origin": "https://desk.example", "Host": "replica:8000", "Sec-Fetch-Site": "same-origin"},
        {"Origin": "http://news.example", "Host": "127.0.0.1:8000"},
    ],
)
def test_the_servers_own_page_writes_directly_and_through_a_proxy(make_client, headers):
    client = make_client(allowed_hosts="news.example")
    assert client.post(f"{WIRE}/articles", json=ARTICLES, headers=headers).status_code == 200


def test_a_link_from_another_site_opens_the_page_but_a_script_there_reads_nothing(client):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert client.get("/", headers=headers).status_code == 200
    assert refusal(client.get("/collections", headers=headers | {"Sec-Fetch-Mode": "no-cors"})) == CROSS_SITE


def test_hosts(make_client):
    client = make_client(allowed_hosts="News.Example, https://desk.example:8443/,*.wire.example")
    own = [
        "127.0.0.1:8000",
        "[::1]:8000",
        "[::ffff:192.0.2.7]",
        "samestory:8000",
        "LOCALHOST.",
        "a.localhost",
    ]
    own += ["samestory.news.svc.cluster.local", "host.docker.internal:80", "news.example:80", "desk.example"]
    own += ["eu.wire.example"]
    foreign = ["other.example", "other.example.:80", "127.0.0.1.other.example", "localhost.other.example"]
    foreign += ["a.news.example", "other.notlocal", "[other.example"]
    statuses = {
        host: client.get("/collections", headers={"Host": host}).status_code for host in own + foreign
    }
    assert statuses == dict.fromkeys(own, 200) | dict.fromkeys(foreign, 403)


def test_allowing_every_host_does_not_allow_every_page(make_client):
    client = make_client(allowed_hosts="*")
    assert client.get("/info", headers={"Host": "other.example"}).status_code == 200
    assert refusal(client.get("/info", headers={"Origin": "https://other.example"})) == CROSS_SITE


def test_a_key_works_under_any_name_and_as_a_basic_password(make_client):
    client = make_client(api_key="sé:cret")
    client.headers["Host"] = "news.example"
    bearer = {b"Authorization": "Bearer sé:cret".encode(), b"Origin": b"https://other.example"}
    assert client.get("/info", headers=bearer).status_code == 200
    assert client.get("/info", auth=("anyone", "sé:cret")).status_code == 200
    assert refusal(client.get("/info", auth=("sé", "cret"))) == (401, "unauthorized")
    assert refusal(client.get("/info", headers={"Authorization": "Basic a"})) == (401, "unauthorized")


def test_a_password_that_the_browser_remembers_is_of_no_use_to_another_site(make_client):
    reply = make_client(api_key="secret").post(
        f"{WIRE}/articles", json=ARTICLES, auth=("", "secret"), headers={"Origin": "https://other.example"}
    )
    assert refusal(reply) == CROSS_SITE


def test_only_a_feed_reader_is_asked_for_a_password(make_client):
    client = make_client(api_key="secret")
    assert client.get(WIRE).headers["WWW-Authenticate"] == "Bearer"
    assert client.get(f"{WIRE}.atom").headers["WWW-Authenticate"].startswith("Basic realm=")


def test_the_read_key_allows_every_route_that_changes_nothing_and_no_other(make_client):
    client = make_client(api_key="secret", read_key="reader")
    client.auth = ("", "secret")
    add(client, FERRY)
    client.auth = ("", "reader")
    paths = client.get("/openapi.json").json()["paths"]
    routes = {(method, path) for path in paths for method in paths[path]}
    refused = {each for each in routes if client.request(*each, json={}).status_code in (401, 403)}
    assert refused == {
        (method, path)
        for method, path in routes
        if method != "get" and path.startswith("/collections/") and not path.endswith("/search")
    }
    assert refusal(client.delete(f"{WIRE}/articles/search")) == (403, "read_only")
    assert client.post(f"{WIRE}/search", json={"article": FERRY}).json()["matches"]


@pytest.mark.parametrize("keys", [{"read_key": "r"}, {"api_key": "k", "read_key": "k\n"}, {"api_key": " "}])
def test_keys_that_would_protect_nothing_stop_the_start(keys):
    with pytest.raises(SetupError, match="_KEY"):
        read_settings(**keys)
