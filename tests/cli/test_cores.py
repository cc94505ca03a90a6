import json

import pytest

from tests.news import made_up_words
from tests.servers import run_cli


@pytest.mark.slow
def test_dedup_gives_the_same_rows_on_one_core_and_on_several(tmp_path):
    """Enough for many steps. The long ones are embedded in the middle of them."""
    rows = []
    for number in range(1500):
        shared, own = made_up_words(f"story{number % 60}", 5), made_up_words(f"own{number}", 3)
        rows.append({"id": number, "title": " ".join([*shared[number % 2 :], *own])})
        if number % 50 == 0:
            rows[-1]["text"] = " ".join([*shared, *made_up_words(f"text{number}", 70)])
    (feed := tmp_path / "feed.json").write_text(json.dumps(rows))
    one, several = (run_cli("dedup", feed, env={"SAMESTORY_THREADS": count}).stdout for count in "13")
    assert one.count("\n") == len(rows)
    assert one == several
