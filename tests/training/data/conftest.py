import csv
import json

import pytest

from samestory_training.data.loading import load_dataset


@pytest.fixture
def save(tmp_path):
    """Writes text as it is, and a list of dicts as CSV or JSON Lines."""

    def save(content, name="data.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as stream:
            if isinstance(content, str):
                stream.write(content)
            elif name.endswith(".jsonl"):
                stream.writelines(json.dumps(row) + "\n" for row in content)
            else:
                csv.writer(stream).writerows([content[0], *(row.values() for row in content)])
        return tmp_path / name

    return save


@pytest.fixture
def load(save):
    return lambda content, *args, name="data.csv", **options: load_dataset(
        save(content, name), *args, **options
    )
