"""The variables that orchestrators set."""

import pytest
import yaml

from app.errors import SetupError
from app.settings import read_settings
from tests.servers import ROOT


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
