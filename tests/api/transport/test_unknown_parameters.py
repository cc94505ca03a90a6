import pytest

from tests.calls import WIRE, add
from tests.news import FERRY


def named(reply):
    assert reply.status_code == 200 and int(reply.headers["content-length"]) == len(reply.content)
    return [each["parameter"] for each in reply.json().get("warnings", ()) if "parameter" in each]


def test_a_misspelt_parameter_is_named_once_and_changes_nothing_else(client):
    add(client, FERRY | {"metadata": {"large": 10**30}})
    plain = client.get(f"{WIRE}/articles?limit=5&cursor=")
    misspelt = client.get(f"{WIRE}/articles?limit=5&stroy=1&stroy=2&caf%C3%A9")
    assert (named(plain), named(misspelt)) == ([], ["stroy", "café"])
    assert misspelt.json()["items"] == plain.json()["items"]
    warning = misspelt.json()["warnings"][0]
    assert warning["code"] == "unknown_parameter" and "story" in warning["message"]


def test_a_replys_own_warnings_stay(client):
    reply = client.post("/similarity/granular?method=fast", json={"a": {"title": FERRY["title"]}, "b": FERRY})
    warnings = [(each["code"], each["article"]) for each in reply.json()["warnings"]]
    assert warnings == [("title_only", "a"), ("unknown_parameter", None)]


def test_the_warnings_are_bounded(client):
    assert len(named(client.get("/health", params={f"p{number}": 1 for number in range(500)}))) == 20
    assert named(client.get(f"/ready?{'x' * 5000}")) == ["x" * 100]


@pytest.mark.parametrize("path", ["/openapi.json", "/", "/collections/none"])
def test_other_replies_are_left_alone(client, path):
    assert client.get(f"{path}?v=2").content == client.get(path).content
