"""Finds the examples in the manual, and says which of them no check can run."""

import re
import shlex
from typing import NamedTuple

from tests.servers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("[!.]*/README.md"))]
PAGES += sorted(ROOT.glob("models/*/README.md"))
_BLOCK = re.compile(r"^```(\w*)\n(.*?)\n```$", re.DOTALL | re.MULTILINE)
_INLINE = re.compile(r"`((?:samestory|make|python -m) [^`\n]+)`")
_NO_CODE = ("json", "text")

# What these name is still checked: commands and flags, modules, targets and extras.
NOT_RUN = {
    r"\b(COLLECTION|ARTICLES)\b": "a synopsis, with placeholders",
    r"\bDATA\b": "needs the labelled data, which is not in the repository, and minutes or hours",
    r"^make (serve|test)$": "builds the environment in which this check runs",
    r"pip install|-m venv|^/opt/samestory/": "installs packages; .ci/wheel-check does that in a clean place",
    r"spacy download|^samestory study ": "needs word vectors from another host; the study has its own tests",
    r"^samestory download|--preload world": "fetches the encoder of `world`, 470 MB",
    r"^samestory corpus |^samestory train data ": "needs live feeds and labellers; it has its own tests",
    r"--fine-tune": "takes many minutes without a GPU",
    r"^ray start|head\.internal|RAY_AUTH_TOKEN": "needs several machines; tests/stories/archive uses one",
    r"samestory follow news|/collections/news\b": "needs feeds; tests/following/test_guide.py runs it",
    r"follow=True": "never ends; tests/client follows a feed",
}


class Example(NamedTuple):
    language: str  # sh or python
    code: str  # one command, or a whole program
    answer: str | None = None  # the next block, if it is JSON

    @property
    def reasons_not_to_run(self):
        return [pattern for pattern in NOT_RUN if re.search(pattern, self.code)]


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples_in(page):
    """The blocks in order, then the commands in the prose that work on the shipped examples."""
    blocks = _BLOCK.findall(text_of(page))
    for (language, code), (next_language, following) in zip(blocks, [*blocks[1:], ("", "")], strict=False):
        if language in ("python", "py"):
            yield Example("python", code)
        elif language == "sh" or code.startswith("samestory "):
            *first, last = _commands(code)
            yield from (Example("sh", each) for each in first)
            yield Example("sh", last, following if next_language == "json" else None)
        else:
            assert language in ("", *_NO_CODE), f"{page.name}: no check runs {language}"
    yield from (Example("sh", each) for each in mentioned_in(page) if " examples/" in each)


def mentioned_in(page):
    return _INLINE.findall(_BLOCK.sub("", text_of(page)))


def words_of(command):
    return shlex.split(command, comments=True)


def _commands(block):
    command = ""
    for line in block.replace("\\\n", "").splitlines():
        command += f"{line}\n"
        try:
            if words_of(command):
                yield re.sub(r"\s+# .*", "", command).strip()
            command = ""
        except ValueError:  # a quotation goes on
            continue
    assert not command, command
