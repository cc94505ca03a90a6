"""The variables that orchestrators set, and the shipped proxy."""

import os
import re
import shutil
import subprocess
from contextlib import suppress

import httpx
import pytest
import yaml
from typer.testing import CliRunner

from samestory.cli.main import build_cli
from samestory.errors import SetupError
from samestory.settings import read_settings
from tests.calls import add, refusal
from tests.news import FERRY
from tests.servers import ROOT, free_port, wait_for


def test_the_variables_that_kubernetes_injects_are_no_settings(monkeypatch):
    plain = read_settings()
    for service in ("SAMESTORY", "SAMESTORY_DATABASE", "SAMESTORY_MODELS"):
        for name, value in {
            "SERVICE_HOST": "192.0.2.11",
            "SERVICE_PORT": "80",
            "PORT": "tcp://192.0.2.11:80",
            "PORT_80_TCP": "tcp://192.0.2.11:80",
            "PORT_80_TCP_PORT": "80",
        }.items():
            monkeypatch.setenv(f"{service}_{name}", value)
    assert read_settings() == plain
    assert read_settings(port=9000).port == 9000


def test_another_port_that_is_no_number_is_still_refused(monkeypatch):
    monkeypatch.setenv("SAMESTORY_PORT", "eighty")
    with pytest.raises(SetupError, match="SAMESTORY_PORT"):
        read_settings()


@pytest.mark.parametrize("service", ["samestory", "replica"])
def test_composes_env_file_cannot_move_the_address_inside_a_container(service):
    """`environment` wins over `env_file`, and the published port and the proxy lead to 8000."""
    environment = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"][service][
        "environment"
    ]
    assert (environment["SAMESTORY_HOST"], environment["SAMESTORY_PORT"]) == ("0.0.0.0", "8000")


@pytest.mark.slow
def test_composes_follow_is_optional_and_fills_the_servers_database(site, tmp_path, sqlite_url):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    follow, server = services["follow"], services["samestory"]
    assert follow["profiles"] == ["follow"] and follow["healthcheck"]["disable"] and "ports" not in follow
    assert follow["env_file"] == server["env_file"]
    assert follow["volumes"] == [*server["volumes"], "./feeds:/feeds:ro"]
    feed = site.feed("/rss", [{"title": FERRY["title"]}])
    (tmp_path / "subscriptions.opml").write_text(f'<opml><body><outline xmlUrl="{feed}"/></body></opml>')
    defaults = (re.sub(r"\$\{\w+:-(.*)\}", r"\1", word) for word in follow["command"])
    words = [word.replace("/feeds", str(tmp_path)) for word in defaults]
    done = CliRunner().invoke(build_cli("follow"), [*words, "--once", "--database", sqlite_url])
    assert done.stdout == "feeds: 1 changed; articles: 1 created\n"


@pytest.fixture
def proxy(server, tmp_path):
    """deploy/nginx.conf on loopback, with the test's server for those that Docker's DNS would name."""
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    address = f"127.0.0.1:{free_port()}"
    site = (ROOT / "deploy/nginx.conf").read_text()
    for shipped, here in (
        ("resolver .*;", ""),
        ("replica:8000 resolve", server.url.removeprefix("http://")),
        ("listen 8080", f"listen {address}"),
    ):
        site, count = re.subn(shipped, here, site)
        assert count == 1
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders}\n{site} }}"
    )

    def is_up():
        assert process.poll() is None
        with suppress(httpx.ConnectError):
            return client.get("/ready").is_success

    with (
        subprocess.Popen([nginx, "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]) as process,
        httpx.Client(base_url=f"http://{address}", timeout=60) as client,
    ):
        try:
            wait_for(is_up)
            yield client
        finally:
            process.terminate()


def test_the_proxy_passes_the_page_and_services_but_no_other_site(proxy):
    path = "/collections/proxied"
    proxy.headers["Origin"] = str(proxy.base_url)
    add(proxy, FERRY | {"id": "a/../b c"}, to=path)
    del proxy.headers["Origin"]
    article = f"{path}/articles/a%2F..%2Fb%20c"
    assert proxy.get(article, headers={"Host": "proxy:8080"}).json()["id"] == "a/../b c"
    for foreign in ({"Host": "other.example"}, {"Origin": "https://other.example"}):
        assert refusal(proxy.delete(path, headers=foreign)) == (403, "cross_site")
    assert proxy.delete(path).status_code == 204
