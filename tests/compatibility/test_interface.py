"""A program that follows a release's docs keeps working, except where CHANGELOG.md has its upgrade step."""

import re
from copy import deepcopy

import pytest

from tests.compatibility.openapi import breaks
from tests.compatibility.surface import surface
from tests.servers import ROOT

# Each break that was made on purpose, and words from its entry in the changelog.
ANNOUNCED = {r"\.warnings(\[\].*)? (is gone|has lost a value)": "query parameter that a route does not know"}


def test_routes_and_fields(release, client):
    found = breaks(release.read("openapi"), client.get("/openapi.json").json())
    assert [each for each in found if not any(re.search(pattern, each) for pattern in ANNOUNCED)] == []


def test_each_announced_break_has_its_upgrade_step():
    steps = [
        line for line in (ROOT / "CHANGELOG.md").read_text("utf-8").splitlines() if "**Upgrade:**" in line
    ]
    assert all(any(words in step for step in steps) for words in ANNOUNCED.values())


def _listing(document):
    return document["paths"]["/collections"]["get"]


def _story(document):
    schemas = document["components"]["schemas"]
    return schemas.get("ListedStory") or schemas["StoredStory"]


def _settings(document):
    body = document["paths"]["/collections/{name}"]["put"]["requestBody"]
    return body["content"]["application/json"]["schema"]


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda new: new["paths"].pop("/dedup"), "POST /dedup is gone"),
        (lambda new: _story(new)["properties"].pop("size"), "200.items[].size is gone"),
        (lambda new: _story(new)["properties"]["size"].update(type="null"), "size may now be null"),
        (lambda new: _story(new)["required"].remove("size"), "size may be missing"),
        (lambda new: _listing(new)["parameters"][0].update(required=True), "limit is now required"),
        (lambda new: _listing(new)["parameters"][0]["schema"].update(maximum=9), "a tighter limit"),
        (
            lambda new: _settings(new)["properties"]["method"]["anyOf"][0]["enum"].pop(),
            "method has lost a value",
        ),
        (lambda new: _settings(new)["properties"]["threshold"]["anyOf"].pop(), "no longer takes null"),
    ],
)
def test_the_comparison_sees_a_break(release, damage, fault):
    old = release.read("openapi")
    damage(new := deepcopy(old))
    assert any(fault in each for each in breaks(old, new))


def lost_fields(old, new, where=""):
    """Values are the models' to change. A list is judged by its first item."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name not in new:
                yield f"{where}.{name}"
            elif name not in ("contributions", "models"):  # named by the bundles
                yield from lost_fields(value, new[name], f"{where}.{name}")
    elif isinstance(old, list) and isinstance(new, list):
        if old and new:
            yield from lost_fields(old[0], new[0], f"{where}[0]")
    elif None not in (old, new) and type(old) is not type(new) and {type(old), type(new)} != {int, float}:
        yield where


def error_codes(reply):
    items = reply.get("results", []) + reply.get("errors", [])
    return [reply.get("code"), *(item.get("error", {}).get("code") for item in items)]


def test_requests_get_the_same_statuses_fields_and_error_codes(release, client):
    for call in release.read("calls"):
        reply, name = client.request(call["method"], call["path"], json=call["body"]), call["path"]
        assert reply.status_code == call["status"], name
        if call["reply"]:
            assert list(lost_fields(call["reply"], reply.json())) == [], name
            assert error_codes(reply.json()) == error_codes(call["reply"]), name
        if name == "/info":
            assert list(lost_fields(call["reply"]["models"], reply.json()["models"])) == []


def test_commands_and_flags(release):
    present = surface()["commands"]
    for command, parameters in release.read("surface")["commands"].items():
        assert parameters.keys() <= present[command].keys(), command
        for name, new in present[command].items():
            old = parameters.get(name, new | {"required": False})
            assert new["required"] <= old["required"] and new["repeats"] >= old["repeats"], (command, name)
            assert new["takes_value"] == old["takes_value"], (command, name)
            assert not new["choices"] or set(old["choices"]) <= set(new["choices"]), (command, name)


def test_settings_keep_their_defaults_and_no_limit_falls(release):
    present = surface()["settings"] | {"workers": 1}  # now one for each CPU, as the changelog says
    for name, default in release.read("surface")["settings"].items():
        assert present[name] >= default if name.startswith("max_") else present[name] == default, name


def test_metrics_keep_their_names_and_labels(release):
    assert release.read("surface")["metrics"].items() <= surface()["metrics"].items()
