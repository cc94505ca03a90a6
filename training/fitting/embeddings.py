"""Embeddings kept on disk, so that a second run need not compute them."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from app.encoding.backends import open_encoder
from app.encoding.batcher import Batcher
from app.encoding.encoder import Embedder, EncoderSpec, Vectors, window
from app.errors import SetupError
from app.progress import track

_TEXTS_PER_COMMIT = 512


class StoredEmbedder:
    def __init__(self, embedder: Embedder, database: sqlite3.Connection) -> None:
        self._embedder = embedder
        self._database = database
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")

    def embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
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


@contextmanager
def open_embedder(spec: EncoderSpec, device: str = "auto") -> Iterator[StoredEmbedder]:
    folder = Path(os.environ.get("SAMESTORY_CACHE_DIR") or user_cache_path("samestory"))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"embeddings-{_fingerprint(spec)}.sqlite"
    with (
        closing(Batcher(open_encoder(spec, device))) as batcher,
        closing(sqlite3.connect(path, timeout=60)) as database,
    ):
        try:
            yield StoredEmbedder(batcher, database)
        except sqlite3.DatabaseError as error:
            raise SetupError(
                "cache_unusable", f"the embedding cache failed ({error}); free some space or delete {path}"
            ) from error


def _fingerprint(spec: EncoderSpec) -> str:
    """A folder has no revision, so its files' times stand in for one."""
    folder = Path(spec.torch.repository)
    times = [file.stat().st_mtime_ns for file in sorted(folder.rglob("*"))] if folder.is_absolute() else []
    return hashlib.sha256(f"{spec.torch.model_dump_json()} {times}".encode()).hexdigest()[:16]
