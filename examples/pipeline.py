"""Send a JSON Lines feed to a collection, and print the story that each article joins.

python examples/pipeline.py examples/feed.jsonl --url http://127.0.0.1:8000 --collection news
"""

import argparse
import json
import os
import random
import sys
import time
from collections.abc import Iterable, Iterator
from http.client import HTTPException
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

BATCH_SIZE = 100
ATTEMPTS = 8
TIMEOUT_SECONDS = 120


def post(url: str, body: object) -> Any:
    """Resending articles is always safe, so a busy or unreachable server is simply asked again."""
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get("SAMESTORY_API_KEY"):
        headers["Authorization"] = f"Bearer {key}"
    for attempt in range(ATTEMPTS):
        wait = min(2**attempt, 30)
        try:
            with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=TIMEOUT_SECONDS) as reply:
                return json.load(reply)
        except HTTPError as error:
            cause = f"{error.code} {error.read().decode(errors='replace')}"
            if error.code not in (429, 502, 503, 504):
                sys.exit(cause)
            if (retry_after := error.headers.get("Retry-After", "")).isdigit():
                wait = int(retry_after)
        except (OSError, HTTPException) as error:
            cause = str(error)
        if attempt + 1 < ATTEMPTS:
            print(f"{cause}; trying again in {wait} s", file=sys.stderr)
            time.sleep(wait * random.uniform(1, 1.25))  # so that many clients do not return at once
    sys.exit(f"giving up after {ATTEMPTS} attempts: {cause}")


def batches(lines: Iterable[str]) -> Iterator[list[Any]]:
    articles = (json.loads(line) for line in lines if line.strip())
    while batch := list(islice(articles, BATCH_SIZE)):
        yield batch


def main() -> None:
    parser = argparse.ArgumentParser(description="Send a JSON Lines feed to a collection.")
    parser.add_argument("feed", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--collection", default="news")
    options = parser.parse_args()
    url = f"{options.url.rstrip('/')}/collections/{quote(options.collection, safe='')}/articles"
    with options.feed.open(encoding="utf-8-sig") as feed:
        for batch in batches(feed):
            for result in post(url, {"articles": batch})["results"]:
                if result.get("error"):
                    print(f"{result['id']}: {result['error']['detail']}", file=sys.stderr)
                else:
                    print(result["id"], result["relation"], result["story"], sep="\t")


if __name__ == "__main__":
    main()
