"""Starts an image as docker-compose.yml does, adds articles, and reads them back from a new container."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import yaml

IMAGE, SCRATCH = sys.argv[1], Path(sys.argv[2])
SERVICE = yaml.safe_load(Path("docker-compose.yml").read_text())["services"]["samestory"]
_START_SECONDS = 300


def buildah(*arguments):
    return subprocess.check_output(["buildah", *arguments], text=True).strip()


def volume_options(container):
    """Like Docker's, a new volume starts with the content and owner of the image's folder."""
    for volume in SERVICE["volumes"]:
        name, target = volume.split(":")
        if not (SCRATCH / name).exists():
            subprocess.run(["cp", "-a", buildah("mount", container) + target, SCRATCH / name], check=True)
        yield f"--volume={SCRATCH / name}:{target}"


@contextmanager
def running(**more):
    config = json.loads(buildah("inspect", "--type", "image", IMAGE))["Docker"]["config"]
    container = buildah("from", "--pull-never", IMAGE)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    # It shares this machine's network, so it keeps to loopback and a free port.
    environment = SERVICE["environment"] | {"SAMESTORY_HOST": "127.0.0.1", "SAMESTORY_PORT": port} | more
    run = [
        *("buildah", "run", *volume_options(container)),
        *(f"--cap-drop={each}" for each in SERVICE["cap_drop"]),
        *(f"--env={name}={value}" for name, value in environment.items() if value is not None),
        *(container, "--"),
    ]

    def is_healthy():
        return subprocess.run([*run, *config["Healthcheck"]["Test"][1:]], capture_output=True).returncode == 0

    assert not is_healthy(), "the health check passes with no server"
    process = psutil.Popen([*run, *config["Entrypoint"], *config["Cmd"]], stdin=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not is_healthy():
            assert process.poll() is None and time.monotonic() < deadline, "the server did not become healthy"
            time.sleep(2)
        ours = [each for each in process.children(recursive=True) if each.name() == "samestory"]
        (server,) = [each for each in ours if each.parent() not in ours]
        assert {each.uids().effective for each in ours} == {10001}
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client:
            client.headers["Host"] = "samestory:8000"  # as another service of the Compose file calls it
            yield client
        server.terminate()
        assert process.wait(60) == 0
    finally:
        if process.poll() is None:
            for each in [*process.children(recursive=True), process]:
                each.kill()
    buildah("rm", container)


def stored(client):
    return client.get("/collections/wire/articles").raise_for_status().json()["items"]


articles = list(map(json.loads, Path("examples/feed.jsonl").read_text().splitlines()))
with running() as client:
    assert "<title>samestory" in client.get("/").text
    client.post("/collections/wire/articles", json={"articles": articles}).raise_for_status()
    before = stored(client)
assert len(before) == len(articles) > len({each["story"] for each in before})
with running(HF_HUB_OFFLINE=1) as client:  # so the encoder must be in its volume
    assert stored(client) == before
print("The image builds, serves, and keeps its articles and its encoder in their volumes.")
