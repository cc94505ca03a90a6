"""Puts the labels of rss_labels.csv on their articles: python -m samestory_training.news.rss_feed DATA OUT

The labels are model-made, for English items of 3 and 4 January 2026. The texts are the publishers'.
"""

from pathlib import Path

import typer

from samestory.files import read_records
from samestory_training.news.saving import save_rows


def main(data: Path, out: Path) -> None:
    labels = {
        row.fields["id"]: row.fields for row in read_records(Path(__file__).with_name("rss_labels.csv"))
    }
    items = (row.fields for row in read_records(data / "stream/rss_2026/articles.jsonl.gz"))
    rows = [{**item, **labels[item["id"]], "split": "train"} for item in items if item["id"] in labels]
    save_rows(rows, out)


if __name__ == "__main__":
    typer.run(main)
