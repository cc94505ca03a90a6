"""Merges the texts of concurrent callers into batches for an encoder."""

import logging
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Condition, Thread

import numpy as np

from samestory import metrics
from samestory.encoding.encoder import Encoder, Vectors, window
from samestory.errors import UnavailableError
from samestory.work import checkpoint

logger = logging.getLogger("samestory")
_BATCHES_PER_WAVE = 2  # for each stream
_MOST_PADDING = 0.25
_HARMLESS_TEXT = "news"


@dataclass(eq=False)
class _Job:
    text: str
    max_tokens: int
    tokens: int
    vector: Future[Vectors] = field(default_factory=Future)


class Batcher:
    """No timer: a free stream takes the oldest text and whatever waiting texts are about as long.

    A large call queues one wave at a time, so small calls get in between and an abandoned one stops early.
    """

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.last_batch_worked = True
        self.is_broken = False  # after a CUDA error, for one, every call fails until the process restarts
        self._unfinished: dict[tuple[str, int], _Job] = {}
        self._waiting: list[_Job] = []
        self._idle_streams = 0
        self._closed = False
        self._changed = Condition()
        self._streams = [
            Thread(target=self._serve, name="encoder", daemon=True) for _ in range(encoder.streams)
        ]
        for stream in self._streams:
            stream.start()

    def embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        windows = [window(text, max_tokens) for text in texts]
        vectors: dict[str, Vectors] = {}
        for wave in self._waves(sorted(dict.fromkeys(windows), key=len), max_tokens):
            checkpoint()
            jobs = self._enqueue(wave, max_tokens)
            vectors.update({job.text: job.vector.result() for job in jobs})
        return np.array([vectors[text] for text in windows], dtype=np.float32)

    def close(self) -> None:
        """Finish what is queued, then stop."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for stream in self._streams:
            stream.join()

    def _waves(self, texts: list[str], max_tokens: int) -> Iterator[list[str]]:
        budget = _BATCHES_PER_WAVE * self.encoder.streams * self.encoder.batch_tokens
        wave: list[str] = []
        for text in texts:
            wave.append(text)
            if len(wave) * _estimate_tokens(text, max_tokens) >= budget:
                yield wave
                wave = []
        if wave:
            yield wave

    def _enqueue(self, texts: list[str], max_tokens: int) -> list[_Job]:
        with self._changed:
            if self._closed:
                raise UnavailableError("not_ready", "the encoder has been shut down")
            before = len(self._waiting)
            for text in texts:
                if (text, max_tokens) not in self._unfinished:
                    job = _Job(text, max_tokens, _estimate_tokens(text, max_tokens))
                    self._unfinished[text, max_tokens] = job
                    self._waiting.append(job)
            metrics.count("queue", len(self._waiting) - before)
            self._changed.notify_all()
            return [self._unfinished[text, max_tokens] for text in texts]

    def _serve(self) -> None:
        while batch := self._next_batch():
            self._run(batch)

    def _next_batch(self) -> list[_Job]:
        with self._changed:
            self._idle_streams += 1
            self._changed.wait_for(lambda: self._waiting or self._closed)
            batch = self._pick(math.ceil(len(self._waiting) / self._idle_streams)) if self._waiting else []
            self._idle_streams -= 1
            taken = set(batch)
            self._waiting = [job for job in self._waiting if job not in taken]
        metrics.count("queue", -len(batch))
        return batch

    def _pick(self, fair_share: int) -> list[_Job]:
        oldest, *others = self._waiting
        batch, longest, total = [oldest], oldest.tokens, oldest.tokens
        alike = [job for job in others if job.max_tokens == oldest.max_tokens]
        for job in sorted(alike, key=lambda job: abs(job.tokens - oldest.tokens))[: fair_share - 1]:
            longest, total = max(longest, job.tokens), total + job.tokens
            padded = longest * (len(batch) + 1)
            if padded > self.encoder.batch_tokens or total < (1 - _MOST_PADDING) * padded:
                break
            batch.append(job)
        return batch

    def _run(self, batch: list[_Job]) -> None:
        outcome = self._attempt([job.text for job in batch], batch[0].max_tokens)
        if not isinstance(outcome, type):
            metrics.count("batch", len(batch))
            self.is_broken = False
            self._retire(batch, worked=True)
            for job, vector in zip(batch, outcome, strict=True):
                job.vector.set_result(vector)
        elif len(batch) > 1:
            # Halving mends a batch too large for the device, and isolates a text that breaks the encoder.
            self._run(batch[: len(batch) // 2])
            self._run(batch[len(batch) // 2 :])
        else:
            self._fail(batch[0], outcome.__name__)

    def _attempt(self, texts: list[str], max_tokens: int) -> Vectors | type[Exception]:
        """Only the kind of an error: its traceback holds the tensors, and its message could quote a text."""
        try:
            vectors = self.encoder.encode(texts, max_tokens)
        except Exception as error:
            return type(error)
        return vectors if len(vectors) == len(texts) and np.isfinite(vectors).all() else ArithmeticError

    def _fail(self, job: _Job, cause: str) -> None:
        logger.error("the encoder failed: %s", cause)
        # If a harmless text fails too, the fault is the device's. Only a lack of memory passes by itself.
        probe = self._attempt([_HARMLESS_TEXT], job.max_tokens)
        self.is_broken = isinstance(probe, type) and not issubclass(probe, MemoryError)
        self._retire([job], worked=False)
        job.vector.set_exception(UnavailableError("encoder_failed", f"the encoder failed ({cause})"))

    def _retire(self, batch: list[_Job], worked: bool) -> None:
        with self._changed:
            self.last_batch_worked = worked
            for job in batch:
                del self._unfinished[job.text, job.max_tokens]


def _estimate_tokens(text: str, max_tokens: int) -> int:
    return min(max_tokens, len(text.encode()) // 4 + 3)
