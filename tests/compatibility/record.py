"""Writes what a commit stores and answers into releases/NAME, for every later commit to be tested against.

    python -m tests.compatibility.record COMMIT NAME

It needs pg_dump, and SAMESTORY_TEST_POSTGRES.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
import uuid
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psycopg
from sqlalchemy import make_url

from tests.calls import add, every
from tests.compatibility import newsroom
from tests.compatibility.processes import package_in, python_in, samestory_in, unpack
from tests.servers import running_server

HERE = Path(__file__).parent


def record(commit, release, scratch):
    source, installed, models = unpack(commit, scratch), scratch / "installed", release / "bundles"
    _run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", installed, source)
    command = samestory_in(installed)
    _run(*command, "train", source / "examples/articles.csv", "--no-report", "--out", models / "own")
    module = f"runpy.run_path({str(HERE / 'surface.py')!r})"
    surface = f"import json, runpy; print(json.dumps({module}['surface']({package_in(installed)!r})))"
    _save(release / "surface.json", {"commit": commit} | json.loads(_run(*python_in(installed, surface))))

    @contextmanager
    def serving(database):
        with (
            running_server("--models", models, "--database", database, command=command) as server,
            httpx.Client(base_url=server.url, timeout=120) as client,
        ):
            yield client

    with serving(scratch / "calls.db") as client:
        _save(release / "openapi.json", client.get("/openapi.json").json())
        _save(release / "calls.json", [_call(client, *call) for call in newsroom.calls()])
        questions = newsroom.bundle_questions()
        _save(release / "bundle-answers.json", [_call(client, "POST", *each) for each in questions])
    file = scratch / "collections.db"
    _record_collections(serving, file, file.read_bytes, release / "sqlite.db.gz")
    _run(*command, "export", "desk", "--database", file, "--out", release / "export.jsonl")
    with _postgres_database() as url:
        dump = ("pg_dump", "--no-owner", "--no-privileges", "--rows-per-insert=500", url)
        _record_collections(serving, url, lambda: _run(*dump), release / "postgres.sql.gz")


def _record_collections(serving, database, dump, target):
    with serving(database) as client:
        records, merged = newsroom.fill_collections(client)
        newsroom.run_a_desk(client)
    target.write_bytes(gzip.compress(dump(), mtime=0))
    with serving(database) as client:
        answers = {
            "collections": newsroom.read_collections(client),
            "merged": {each: client.get(f"/collections/wire/stories/{each}").json()["id"] for each in merged},
            "cursors": {
                listing: client.get(f"/collections/wire/{listing}?limit=5").json()["next_cursor"]
                for listing in ("articles", "stories")
            },
            "corrections": every(client, f"{newsroom.DESK}/corrections"),
            "change_cursor": client.get(f"{newsroom.DESK}/changes?limit=3").json()["next_cursor"],
            "records": records,
            "resent": {name: add(client, *each, to=f"/collections/{name}") for name, each in records.items()},
        }
    _save(target.with_name(f"{target.name.partition('.')[0]}-answers.json"), answers)


@contextmanager
def _postgres_database():
    server, name = os.environ["SAMESTORY_TEST_POSTGRES"], f"samestory_record_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _call(client, method, path, body):
    reply = client.request(method, path, json=body)
    answer = reply.json() if reply.content else None
    return {"method": method, "path": path, "body": body, "status": reply.status_code, "reply": answer}


def _run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def _save(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        written = Path(folder, "written")
        record(sys.argv[1], written, Path(folder))
        shutil.copytree(written, HERE / "releases" / sys.argv[2])  # refuses to replace a release
