"""What the tests of the page share. wire.csv is fictional, and was written by a language model."""

import csv
import io
import os
import shutil
from pathlib import Path

import pytest

WIRE = Path(__file__).with_name("wire.csv")
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True}


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
    return path


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def wire_articles():
    """Each is in the story that its id starts with, so that no test rests on a model's verdict."""
    return [row | {"story": row["id"][0]} for row in rows_of(WIRE.read_text())]


def button(page, name, **options):
    return page.get_by_role("button", name=name, **options)


def link(page, name):
    return page.get_by_role("link", name=name)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def stories(page):
    return page.get_by_role("list", name="Stories", exact=True).get_by_role("link")


def sizes(page):
    return stories(page).locator(".size")


def headlines(page):
    return region(page, "Story").locator("a.headline:visible")


def upload(page, name, content):
    buffer = content if isinstance(content, bytes) else content.encode()
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": buffer})


def download(page, name, within=None):
    with page.expect_download() as saved:
        button(within or page, name).click()
    return Path(saved.value.path()).read_bytes().decode()


def top_of(locator):
    return round(locator.bounding_box()["y"])
