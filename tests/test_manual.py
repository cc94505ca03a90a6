"""The manual's examples run, and give the answers that it shows."""

import json
import os
import re
import subprocess
import sys
import tomllib
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from samestory.api import server as serving
from samestory.api.factory import create_app
from samestory.api.workers.pool import Workers
from samestory.cli.main import build_cli
from samestory.scoring.engine import Engine
from samestory.settings import Settings
from tests.calls import add, move
from tests.manual import NOT_RUN, PAGES, examples_in, mentioned_in, text_of, words_of
from tests.servers import ROOT

POSTGRES = "postgresql://samestory@db/samestory"
WITH_EXAMPLES = [page for page in PAGES if any(not each.reasons_not_to_run for each in examples_in(page))]


def name_of(page):
    return str(page.relative_to(ROOT))


def shown_of(reply, shown):
    """The fields that the manual shows. A probability need only be near, since a refit moves it."""
    if isinstance(shown, dict) and shown and isinstance(reply, dict):
        return {key: shown_of(reply[key], each) for key, each in shown.items()}
    if isinstance(shown, list) and len(shown) == len(reply):
        return list(map(shown_of, reply, shown))
    return shown if isinstance(shown, float) and abs(reply - shown) <= 0.05 else reply


def start_without_listening(settings):
    with closing(Engine.from_settings(settings)) as engine:
        create_app(settings, Workers(settings, engine))


@pytest.fixture
def run(request, tmp_path, monkeypatch):
    """Runs a command in a folder with examples/, and returns its output."""
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("SAMESTORY_DATABASE", f"sqlite:///{tmp_path}/stories.db")
    monkeypatch.setattr(serving, "run_server", start_without_listening)

    def run(command):
        command = command.removeprefix(".venv/bin/")
        if POSTGRES in command:
            command = command.replace(POSTGRES, request.getfixturevalue("postgres_url"))
        program, *words = words_of(command)
        if program == "samestory" and not {"|", "&&", ">", "--ray"} & set(words):  # saves a start-up
            done = CliRunner().invoke(build_cli(words[0]), words, catch_exceptions=False)
            assert done.exit_code == 0, done.output
            return done.stdout
        command = command.replace("curl ", "curl --fail-with-body ")
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def wire(client):
    """The collection that commands in the manual take for granted, with an editor's correction."""
    results = add(client, *map(json.loads, text_of(ROOT / "examples/feed.jsonl").splitlines()))
    move(client, [results[2]["id"]], None)


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=name_of)
def test_examples_run(page, run, request):
    for example in examples_in(page):
        code = example.code
        if example.reasons_not_to_run:
            continue
        if "localhost:8000" in code:
            code = code.replace("localhost:8000", request.getfixturevalue("server").url.partition("//")[2])
        if re.match(r"samestory \w+ wire", code):
            request.getfixturevalue("wire")
        if example.language == "python":
            exec(compile(code, page.name, "exec"), {})
        elif example.answer:
            shown = json.loads(example.answer)
            assert shown_of(json.loads(run(code)), shown) == shown
        else:
            run(code)


@pytest.fixture(scope="module")
def cli():
    return typer.main.get_command(build_cli())


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_what_commands_name_exists_though_they_are_not_run(page, cli):
    extras = tomllib.loads(text_of(ROOT / "pyproject.toml"))["project"]["optional-dependencies"]
    assert set(re.findall(r"(?:\.|samestory)\[(\w+)\]", text_of(page))) <= extras.keys()
    commands = mentioned_in(page)
    for example in examples_in(page):
        if example.language == "python":
            compile(example.code, page.name, "exec")
        else:
            commands += re.split(r" && | \| ", example.code)
    for command in commands:
        program, *words = words_of(command)
        if program.endswith("samestory"):
            chosen = cli
            while words and hasattr(chosen, "commands"):
                chosen = chosen.commands[words.pop(0)]
            flags = {flag for each in chosen.params for flag in (*each.opts, *each.secondary_opts)}
            assert set(re.findall(r"--[a-z0-9-]+", command)) <= flags | {"--help"}, command
        elif program == "make":
            assert f"\n{words[0]}:" in text_of(ROOT / "Makefile"), command
        elif program == "python" and words[0] == "-m":
            assert find_spec(words[1]), command


def test_every_reason_not_to_run_is_needed():
    used = {reason for page in PAGES for each in examples_in(page) for reason in each.reasons_not_to_run}
    assert used == NOT_RUN.keys()


def test_no_answer_quotes_what_a_refit_changes():
    answers = [each.answer for page in PAGES for each in examples_in(page) if each.answer]
    assert answers and not [each for each in answers if re.search(r"\d\.\d{3}|\"[0-9a-f]{16}\"", each)]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    pages = map(name_of, ROOT.glob("docs/**/*.md"))
    assert [page for page in pages if f"({page})" not in text_of(PAGES[0])] == []


def test_every_route_is_documented(client):
    def general(text):
        return re.sub(r"\{\w+\}", "{}", text).replace("/collections/{}", "C")

    reference = general(" ".join(map(text_of, ROOT.glob("docs/reference/*.md"))))
    shown = re.findall(r"`[A-Z]+ ([^`?]+)", reference)
    assert [path for path in client.get("/openapi.json").json()["paths"] if general(path) not in shown] == []


def test_every_setting_is_documented():
    page = text_of(ROOT / "docs/reference/server.md")
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == []
