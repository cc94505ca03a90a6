"""The grouping that most teams would write: sentence-transformers and its community detection."""

import json
import subprocess
import sys
import time
from collections.abc import Sequence

from samestory.encoding.encoder import DEFAULT_ENCODER

_LEAST_COSINE = 0.6


def seconds_for(titles: Sequence[str], encoder: str = DEFAULT_ENCODER.name) -> float:
    """In a process of its own, start-up included."""
    command, started = [sys.executable, "-m", "benchmarks.parts.usual_grouping", encoder], time.perf_counter()
    subprocess.run(command, input=json.dumps(titles), text=True, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def _group(encoder: str) -> None:
    from sentence_transformers import SentenceTransformer, util

    vectors = SentenceTransformer(encoder, device="cpu").encode(json.load(sys.stdin), convert_to_tensor=True)
    json.dump(util.community_detection(vectors, threshold=_LEAST_COSINE, min_community_size=1), sys.stdout)


if __name__ == "__main__":
    _group(sys.argv[1])
