"""The manual's examples run, and give the answers that it shows."""

import json
import re
import subprocess

import pytest

from app.settings import Settings
from tests.servers import ROOT

PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    ROOT / "examples/README.md",
    ROOT / "models/news/README.md",
]
EXAMPLE = re.compile(r"```sh\n(curl .*?)\n```(?:\n\n```json\n(.*?)\n```)?", re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def roughly(value):
    """Another processor may round the embedding differently."""
    if isinstance(value, dict):
        return {key: roughly(each) for key, each in value.items()}
    return pytest.approx(value, abs=0.02) if isinstance(value, float) else value


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        pytest.param(*example, id=f"{page.name} {number}")
        for page in PAGES
        for number, example in enumerate(EXAMPLE.findall(text_of(page)))
    ],
)
def test_curl_examples(server, command, answer):
    command = command.replace("localhost:8000", server.url).replace("curl ", "curl --fail ")
    reply = json.loads(subprocess.run(["sh", "-c", command], capture_output=True, check=True).stdout)
    assert reply == roughly(json.loads(answer)) if answer else reply


def test_the_readme_shows_both_answers():
    assert [bool(answer) for _, answer in EXAMPLE.findall(text_of(PAGES[0]))] == [True, True]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_setting_is_documented():
    page = text_of(ROOT / "docs/deployment.md")
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == []
