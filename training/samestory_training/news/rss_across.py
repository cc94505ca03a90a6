"""Puts the articles into the pairs of rss_across.csv: python -m samestory_training.news.rss_across DATA OUT

A pair is two near neighbours in two of English, Polish and German, and no article is in two pairs. Most were
drawn from those that an earlier model linked: on 1 and 2 January 2026 for `valid`, and on the 5th for `test`.
The labels are model-made. A happening and what follows directly from it are one; doubtful pairs are left out.
"""

from pathlib import Path

import typer

from samestory.files import read_records
from samestory_training.news.saving import save_rows


def main(data: Path, out: Path) -> None:
    items = {row.fields["id"]: row.fields for row in read_records(data / "stream/rss_2026/articles.jsonl.gz")}
    pairs = (row.fields for row in read_records(Path(__file__).with_suffix(".csv"), ("a", "b")))
    rows = [
        {f"{part}_{side}": items[pair[side]].get(part, "") for side in "ab" for part in ("title", "text")}
        | {"same_event": pair["same_event"], "split": pair["split"]}
        for pair in pairs
    ]
    save_rows(rows, out)


if __name__ == "__main__":
    typer.run(main)
