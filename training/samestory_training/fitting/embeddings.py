"""Embeddings kept on disk, so that a second run need not compute them."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock

import numpy as np
from platformdirs import user_cache_path

from samestory.encoding.backends import choose_device, open_encoder, uses_int8
from samestory.encoding.batcher import Batcher
from samestory.encoding.cache import Cache
from samestory.encoding.encoder import Embedder, EncoderSpec, Int8, Vectors, window
from samestory.errors import SetupError
from samestory.progress import track
from samestory.scoring.bundles.bundle import Bundle, EncoderUse, TaskModel
from samestory.scoring.scorer import Scorer
from samestory_training.evaluation.measuring import CACHE_BYTES

_TEXTS_PER_COMMIT = 512


class StoredEmbedder:
    def __init__(self, embedder: Embedder, database: sqlite3.Connection) -> None:
        self._embedder = embedder
        self._database = database
        self._in_use = Lock()  # grouping embeds from several threads
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")

    def embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        with self._in_use:
            return self._embed(texts, max_tokens)

    def _embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        keys = {
            text: hashlib.sha256(f"{max_tokens} {window(text, max_tokens)}".encode()).digest()
            for text in dict.fromkeys(texts)
        }
        vectors = {text: vector for text, key in keys.items() if (vector := self._read(key)) is not None}
        missing = sorted((text for text in keys if text not in vectors), key=len)
        for start in track(range(0, len(missing), _TEXTS_PER_COMMIT), f"Embedding {len(missing):,} texts"):
            chunk = missing[start : start + _TEXTS_PER_COMMIT]
            vectors.update(zip(chunk, self._embedder.embed(chunk, max_tokens), strict=True))
            with self._database:
                rows = [(keys[text], vectors[text].tobytes()) for text in chunk]
                self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        return np.array([vectors[text] for text in texts], dtype=np.float32)

    def _read(self, key: bytes) -> Vectors | None:
        row = self._database.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone()
        return np.frombuffer(row[0], dtype=np.float32) if row else None


class _OnDemand:
    """Loads the encoder for the first text that the disk does not have."""

    def __init__(self, spec: EncoderSpec, device: str, int8: Int8) -> None:
        self._open = partial(open_encoder, spec, choose_device(device), int8=int8)
        self._batcher: Batcher | None = None

    def embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        self._batcher = self._batcher or Batcher(self._open())
        return self._batcher.embed(texts, max_tokens)

    def close(self) -> None:
        if self._batcher:
            self._batcher.close()


@contextmanager
def open_embedders(
    specs: Mapping[EncoderUse, EncoderSpec], device: str = "auto", int8: Int8 = "off"
) -> Iterator[dict[EncoderUse, Embedder]]:
    with ExitStack() as stack:
        opened = {
            spec: stack.enter_context(open_embedder(spec, device, int8)) for spec in set(specs.values())
        }
        yield {use: opened[spec] for use, spec in specs.items()}


def scorers(bundle: Bundle, embedders: Mapping[EncoderUse, Embedder]) -> Callable[[TaskModel], Scorer]:
    """Makes scorers for variants of the bundle's same-event model, which share one cache."""
    cache = Cache(CACHE_BYTES)
    return lambda model: Scorer(replace(bundle, tasks={"granular": model}), embedders, cache)


@contextmanager
def open_embedder(spec: EncoderSpec, device: str = "auto", int8: Int8 = "off") -> Iterator[StoredEmbedder]:
    folder = Path(os.environ.get("SAMESTORY_CACHE_DIR") or user_cache_path("samestory"))
    folder.mkdir(parents=True, exist_ok=True)
    precision = "-int8" if uses_int8(spec, device, int8) else ""
    path = folder / f"embeddings-{_fingerprint(spec)}{precision}.sqlite"
    with (
        closing(_OnDemand(spec, device, int8)) as encoder,
        closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as database,
    ):
        try:
            yield StoredEmbedder(encoder, database)
        except sqlite3.DatabaseError as error:
            raise SetupError(
                "cache_unusable", f"the embedding cache failed ({error}); free some space or delete {path}"
            ) from error


def _fingerprint(spec: EncoderSpec) -> str:
    """A folder has no revision, so its files' times stand in for one."""
    folder = Path(spec.torch.repository)
    times = [file.stat().st_mtime_ns for file in sorted(folder.rglob("*"))] if folder.is_absolute() else []
    delta = spec.delta.digest if spec.delta else ""
    return hashlib.sha256(f"{spec.torch.model_dump_json()} {times}{delta}".encode()).hexdigest()[:16]
