"""Marks the tests that `make test` leaves to `make test-all`. A test may also carry the mark `slow`."""

from pathlib import Path

import pytest

from tests.servers import ROOT

# Each needs another program.
FIXTURES = {"postgres_server", "server", "browser"}
# These start processes, fit models, or import torch, Ray or spaCy.
PATHS = (
    "api/test_process.py",
    "api/test_stopping.py",
    "api/test_workers.py",
    "collection/test_processes.py",
    "compatibility/test_running_release.py",
    "encoding/test_backends.py",
    "encoding/test_weights.py",
    "scoring/test_world.py",
    "stories/archive",
    "training",
    "web",
)
NAMES = {
    "test_a_file_is_not_held_in_memory",
    "test_a_server_with_a_key_and_small_limits",
    "test_examples_run",
    "test_many_reprints_of_two_reports_are_one_story_from_few_pairs",
    "test_no_correction_is_lost_and_every_undo_is_exact_or_refused",
    "test_the_commands_refuse_before_any_work",
    "test_the_commands_take_rows_without_ids_and_name_a_faulty_one",
    "test_the_feed_the_cards_and_the_marks_equal_a_recount",
    "test_the_import_is_light_and_the_callers_process_is_left_as_it_was",
}


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `make test`")


def pytest_ignore_collect(collection_path, config):
    """Even importing those takes long."""
    return (config.option.markexpr == "not slow" and _is_in_slow_path(collection_path)) or None


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        if (
            _is_in_slow_path(item.path)
            or item.originalname in NAMES
            or FIXTURES.intersection(item.fixturenames)
            or parameters.get("database_url") == "postgres"
        ):
            item.add_marker(pytest.mark.slow)


def _is_in_slow_path(path: Path):
    return any(path.is_relative_to(ROOT / "tests" / each) for each in PATHS)
