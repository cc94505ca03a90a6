import json
import os

import pytest

from app.errors import InputError
from app.files import write_atomically


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), write_atomically(path) as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    target, link = tmp_path / "out.jsonl", tmp_path / "latest"
    target.touch(mode=0o600)
    link.symlink_to(target)
    with write_atomically(link) as stream:
        stream.write("new")
    assert (target.read_text(), target.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        with write_atomically(pipe) as stream:
            stream.write("through")
        assert reader.read() == "through"


def test_a_lone_surrogate_survives_as_json(tmp_path):
    with write_atomically(tmp_path / "out.json") as stream:
        json.dump("é\ud83d", stream, ensure_ascii=False)
    assert json.loads((tmp_path / "out.json").read_bytes()) == "é\ud83d"


@pytest.mark.parametrize("name", ["absent/out.jsonl", "."])
def test_an_unwritable_path_fails_before_the_work(tmp_path, name):
    with pytest.raises(InputError, match="cannot write"), write_atomically(tmp_path / name):
        pytest.fail("the block ran")
