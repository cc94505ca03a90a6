import gzip
import json
import re
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url

from samestory.scoring.engine import Engine
from samestory.settings import Settings


class Release:
    """A folder that record.py wrote."""

    def __init__(self, folder):
        self.folder = folder

    def read(self, name):
        return json.loads((self.folder / f"{name}.json").read_text("utf-8"))

    def restore(self, url):
        """Fills an empty database with the release's collections, and returns its answers about them."""
        if url.startswith("sqlite"):
            file = Path(make_url(url).database)
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(gzip.decompress((self.folder / "sqlite.db.gz").read_bytes()))
            return self.read("sqlite-answers")
        dump = gzip.decompress((self.folder / "postgres.sql.gz").read_bytes()).decode()
        with psycopg.connect(url) as connection:
            connection.execute(re.sub(r"^\\(un)?restrict .*", "", dump, flags=re.MULTILINE))  # for psql
        return self.read("postgres-answers")


@pytest.fixture(
    scope="session", params=sorted(Path(__file__).with_name("releases").iterdir()), ids=lambda path: path.name
)
def release(request):
    return Release(request.param)


@pytest.fixture(scope="session")
def release_engine(release, own_environment):
    """Today's shipped bundles, and `own`, which the release trained."""
    with closing(Engine.from_settings(Settings(device="cpu", models=release.folder / "bundles"))) as engine:
        yield engine
