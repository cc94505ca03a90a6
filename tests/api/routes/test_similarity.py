import json
import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samestory.api.schemas import similarity as similarity_schemas
from samestory.api.transport import json_codec
from samestory.errors import InputError
from tests.articles import BANK, FERRY, FERRY_RETOLD

PAIR = {"a": FERRY, "b": FERRY_RETOLD}
GRANULAR = "/similarity/granular"


def assert_problem(response, status, code):
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert response.json().keys() == {"status", "title", "detail", "code"}
    assert (response.json()["status"], response.json()["code"]) == (status, code)
    assert "Solveig" not in response.text


@pytest.mark.parametrize(
    ("task", "method"),
    [("granular", "hybrid"), ("granular", "paper"), ("abstract", "hybrid"), ("abstract", "paper")],
)
def test_replies_have_exactly_the_documented_fields(client, task, method):
    reply = client.post(f"/similarity/{task}", json={**PAIR, "method": method, "explain": True}).json()
    schema = similarity_schemas.GranularReply if task == "granular" else similarity_schemas.AbstractReply
    assert schema.model_validate(reply).model_dump(exclude_unset=True) == reply
    assert ("topics" in reply) == ((task, method) == ("abstract", "hybrid"))
    tfidf, embedding, interpolated, weight = reply["scores"].values()
    assert interpolated == pytest.approx(weight * tfidf + (1 - weight) * embedding, abs=1e-5)
    assert reply["model"]["method"] == method


def test_the_threshold_decides(client):
    probability = client.post(GRANULAR, json={**PAIR, "threshold": None, "method": None}).json()[
        "probability"
    ]
    for threshold, relation in ((probability, "same_event"), (1, "different"), (0, "same_event")):
        assert client.post(GRANULAR, json={**PAIR, "threshold": threshold}).json()["relation"] == relation


def test_a_faulty_pair_fails_alone(client):
    pairs = [
        {"id": "x", **PAIR},
        {"id": 2**70, "a": "?", "b": BANK},
        7,
        {"a": BANK},
        {"id": [], **PAIR},
        {"a": FERRY, "b": BANK},
    ]
    results = client.post(f"{GRANULAR}/batch", json={"pairs": pairs}).json()["results"]
    assert results[0] == {"id": "x", **client.post(GRANULAR, json=PAIR).json()}
    assert [(each["id"], each["error"]["code"]) for each in results[1:5]] == [
        (2**70, "empty_article"),
        (None, "invalid_pair"),
        (None, "invalid_article"),
        (None, "invalid_id"),
    ]
    assert results[5]["relation"] == "different"
    assert client.post("/similarity/abstract/batch", json={"pairs": []}).json() == {"results": []}


def test_a_long_batch_keeps_its_order(client):
    pairs = [{"id": n, "a": FERRY, "b": (BANK, FERRY, "")[n % 3]} for n in range(300)]
    results = client.post(f"{GRANULAR}/batch", json={"pairs": pairs}).json()["results"]
    assert [(each["id"], each.get("relation")) for each in results] == [
        (n, ("different", "copy", None)[n % 3]) for n in range(300)
    ]


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b"", 400, "invalid_json"),
        (b'{"a": "Solveig', 400, "invalid_json"),
        (b'{"a": "Solveig \xe9", "b": "x"}', 400, "invalid_json"),
        (b'{"a": "x", "b": "y", "threshold": NaN}', 400, "invalid_json"),
        (b"9" * 5000, 400, "invalid_json"),
        (b"[" * 65 + b"]" * 65, 400, "invalid_json"),
        (b"[" * 100_000, 400, "invalid_json"),
        (b"[" + b"[]," * 11_000_000 + b"[]]", 400, "invalid_json"),
        (b" " * (32 * 2**20 + 1), 413, "body_too_large"),
        (b"[" * 64 + b"]" * 64, 422, "invalid_request"),
        (b'{"a": "x", "b": "y", "threshold": 1e999}', 422, "invalid_request"),
        (b'{"a": "x", "b": "y", "\\ud800": 1, "model": "\\ud800"}', 422, "invalid_request"),
        ({"a": FERRY}, 422, "invalid_request"),
        ({**PAIR, "treshold": 0.5}, 422, "invalid_request"),
        ({**PAIR, FERRY["title"]: 1}, 422, "invalid_request"),
        ({**PAIR, "method": "Solveig"}, 422, "invalid_request"),
        ({**PAIR, "explain": "yes"}, 422, "invalid_request"),
        ({**PAIR, "a": "... !"}, 422, "empty_article"),
        ({**PAIR, "a": "Solveig " * 62_501}, 422, "article_too_long"),
        ({**PAIR, "model": "Solveig"}, 404, "unknown_model"),
    ],
    ids=range(20),
)
def test_bad_requests(client, body, status, code):
    content = body if isinstance(body, bytes) else json.dumps(body)
    assert_problem(client.post(GRANULAR, content=content), status, code)


@pytest.mark.parametrize(
    "text",
    [
        "the of and",
        "ferry \ud83d",
        "fer\0ry",
        "x" * 500_000,
        "<div>" * 99_000 + "ferry",
        "[{" * 99 + "ferry",
        "a" + "\u0301\u0316" * 200_000,
    ],
    ids=range(7),
)
def test_odd_text_is_scored(client, text):
    reply = client.post(GRANULAR, content=json.dumps({"a": text, "b": BANK, "explain": True})).json()
    assert reply["relation"] == "different"


def test_other_refusals(client):
    assert_problem(client.post(f"{GRANULAR}/batch", json={"pairs": [0] * 1001}), 422, "too_many_pairs")
    assert_problem(
        client.post("/similarity/abstract", json={**PAIR, "method": "fast"}), 422, "invalid_request"
    )
    assert_problem(client.get(GRANULAR), 405, "method_not_allowed")
    assert client.patch("/collections/wire").headers["allow"] == "GET, PUT, DELETE"
    assert_problem(client.get("/nowhere"), 404, "unknown_route")


def test_the_key_guards_scoring_and_info_but_not_the_probes(make_client):
    client = make_client(api_key="sesame")
    for headers in ({}, {"Authorization": "Bearer other"}, {"Authorization": b"Bearer s\xe9same"}):
        assert_problem(client.post(GRANULAR, json=PAIR, headers=headers), 401, "unauthorized")
    assert_problem(client.get("/info"), 401, "unauthorized")
    info = client.get("/info", headers={"Authorization": "Bearer sesame"})
    assert info.json()["models"][0]["tasks"]["granular"]["methods"]["paper"]["max_tokens"] == 256
    assert "sesame" not in info.text
    assert "security" in client.get("/openapi.json").json()["paths"]["/info"]["get"]
    assert "security" not in make_client().get("/openapi.json").json()["paths"]["/info"]["get"]
    for path in ("/", "/health", "/ready", "/metrics", "/docs", "/openapi.json"):
        assert client.get(path).status_code == 200


def test_requests_are_logged_by_id_without_their_text(client, caplog):
    with caplog.at_level(logging.INFO, "samestory"):
        kept = client.post(GRANULAR, json=PAIR, headers={"X-Request-ID": "job-7"})
        replaced = client.post(GRANULAR, json=PAIR, headers={"X-Request-ID": "<b> Solveig"})
    assert kept.headers["x-request-id"] == "job-7"
    assert replaced.headers["x-request-id"].isalnum()
    assert [record.fields["route"] for record in caplog.records if record.name == "samestory"] == [
        GRANULAR
    ] * 2
    assert "Solveig" not in str([vars(record) for record in caplog.records])


@given(st.lists(st.text('\\"[]{},x', max_size=12), min_size=1, max_size=8), st.integers(1, 9))
def test_brackets_in_strings_are_not_structure_wherever_the_slices_fall(strings, slice_bytes):
    body = json.dumps(strings).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_codec, "_SLICE_BYTES", slice_bytes)
        assert json_codec.decode_json(body, len(strings)) == strings
        with pytest.raises(InputError, match="JSON values"):
            json_codec.decode_json(body, len(strings) - 1)
