import pytest

from tests.calls import WIRE, add, every, refusal
from tests.news import FERRY


@pytest.mark.parametrize(("written", "meant"), [("stroy", "story"), ("Limit", "limit"), ("sorce", "source")])
def test_a_misspelt_filter_is_refused_with_the_nearest_name(client, written, meant):
    reply = client.get(f"{WIRE}/articles?cursor=&{written}=1")
    assert refusal(reply) == (422, "invalid_request")
    assert reply.json()["detail"].startswith(f"{written}: unknown query parameter; did you mean `{meant}`?")


def test_a_misspelt_switch_is_refused_before_any_work(client):
    add(client, FERRY)
    reply = client.delete(f"{WIRE}/articles/{FERRY['id']}?supress=true")
    assert "`suppress`" in reply.json()["detail"]
    assert len(every(client, f"{WIRE}/articles")) == 1


def test_an_option_of_the_body_is_not_taken_from_the_query(client):
    reply = client.post("/similarity/granular?method=fast", json={"a": FERRY, "b": FERRY})
    assert reply.json()["detail"] == "method: unknown query parameter; this route takes none"


def test_the_refusal_quotes_no_text(client):
    reply = client.get(f"{WIRE}/articles", params={"A ferry ran aground " * 200: 1})
    assert refusal(reply) == (422, "invalid_request") and "ferry" not in reply.text


@pytest.mark.parametrize("path", ["/openapi.json", "/", "/docs", "/static/icon.svg"])
def test_a_link_to_the_page_may_carry_anything(client, path):
    assert client.get(f"{path}?utm_source=mail").content == client.get(path).content
