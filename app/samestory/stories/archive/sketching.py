"""The first stage: each article becomes a few facts for the driver, and a sketch to search by."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from samestory.errors import InputError
from samestory.records.addresses import is_home_page
from samestory.records.article import Article
from samestory.scoring.reading import Reading, vectors_of
from samestory.stories.archive.job import Job
from samestory.stories.batch.neighbours import TERMS
from samestory.stories.batch.twins import start_of
from samestory.stories.signature import Signature, digest_of, signature_of
from samestory.stories.templates import without_templates
from samestory.text.content import content_of

Block = Sequence[Article | None]  # None stands for a row that is no article
# The keys are hashes, and 0 where the article has no such thing.
FACTS = np.dtype(
    [("start", "f8")]
    + [(key, "u8") for key in ("text", "title", "address", "id_and_text")]
    + [(flag, "?") for flag in ("is_usable", "is_generic", "is_link", "is_full")]
)


class Sketch(NamedTuple):
    """Bytes, which cross between processes many times faster than small arrays."""

    keys: bytes
    weights: bytes
    vector: bytes
    is_trimmed: bool  # then the vector is of the text without its templates

    @property
    def signature(self) -> Signature:
        return Signature(np.frombuffer(self.keys, np.int64), np.frombuffer(self.weights, np.float32))


def sketch(job: Job, block: Block) -> tuple[tuple[NDArray[Any], dict[int, InputError]], list[Sketch | None]]:
    """The facts with the faults by place, and the sketches."""
    scorer, faults, usable = job.judge().scorer, {}, {}
    for place, article in enumerate(block):
        try:
            if article and content_of(article):
                usable[place] = article
        except InputError as error:
            faults[place] = error.with_traceback(None)
    whole = Reading.of_many(scorer, list(usable.values()))
    facts = np.zeros(len(block), FACTS)
    for (place, article), reading in zip(usable.items(), whole, strict=True):
        facts[place] = _facts(article, reading)
    sketches: list[Sketch | None] = [None] * len(block)
    if readings := without_templates(whole):
        for place, reading, vector in zip(usable, readings, vectors_of(readings), strict=True):
            keys, weights = signature_of(reading, TERMS)
            sketches[place] = Sketch(
                keys.tobytes(), weights.astype(np.float32).tobytes(), vector.tobytes(), reading.is_trimmed
            )
    return (facts, faults), sketches


def _facts(article: Article, reading: Reading) -> tuple[object, ...]:
    content, address = reading.analysis.content, reading.address
    digest = digest_of(content)
    return (
        start_of(reading),
        int.from_bytes(digest[:8]),
        _key(content.title or digest.hex()),
        _key(address) if address and (reading.is_bare_link or not is_home_page(address)) else 0,
        0 if article.id is None else _key(f"{article.id}\0{digest.hex()}"),
        True,
        reading.is_generic,
        reading.is_bare_link,
        reading.has_full_text,
    )


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest())
