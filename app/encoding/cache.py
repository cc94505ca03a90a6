"""The in-memory cache of analyses and embeddings."""

import sys
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from threading import Lock
from typing import Any

import numpy as np

from app import metrics
from app.encoding.encoder import Embedder, Vectors

_ENTRY_OVERHEAD = 400  # the key, the entry and the dictionary's slot


class Cache:
    """Bounded in bytes; the entry used longest ago goes first. Safe between threads."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.size = 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                return None
            self._entries.move_to_end(key)
            return entry[0]

    def put(self, key: Hashable, value: object, size: int) -> None:
        size += _ENTRY_OVERHEAD
        with self._lock:
            if key in self._entries or size > self.max_bytes:
                return
            self._entries[key] = value, size
            self.size += size
            while self.size > self.max_bytes:
                self.size -= self._entries.popitem(last=False)[1][1]
            metrics.CACHE_BYTES.set(self.size)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self.size = 0
            metrics.CACHE_BYTES.set(0)


class CachedEmbedder:
    def __init__(self, embedder: Embedder, cache: Cache) -> None:
        self._embedder = embedder
        self._cache = cache
        self._hits = metrics.CACHE_LOOKUPS.labels("embedding", "hit")
        self._misses = metrics.CACHE_LOOKUPS.labels("embedding", "miss")

    def embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        vectors = {text: self._cache.get((self, text, max_tokens)) for text in dict.fromkeys(texts)}
        missing = [text for text, vector in vectors.items() if vector is None]
        self._hits.inc(len(vectors) - len(missing))
        self._misses.inc(len(missing))
        if missing:
            for text, row in zip(missing, self._embedder.embed(missing, max_tokens), strict=True):
                vectors[text] = vector = row.copy()  # a view would keep its whole batch alive
                self._cache.put((self, text, max_tokens), vector, sys.getsizeof(text) + sys.getsizeof(vector))
        return np.array([vectors[text] for text in texts], dtype=np.float32)
