"""The in-memory cache of analyses and embeddings."""

import sys
from collections.abc import Hashable, Sequence
from operator import itemgetter
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache

from samestory import metrics
from samestory.encoding.encoder import Embedder, Vectors

_ENTRY_OVERHEAD = 400  # the key, the entry and the dictionary's slot


class Cache:
    """Bounded in bytes; the entry used longest ago goes first. Safe between threads."""

    def __init__(self, max_bytes: int) -> None:
        self._entries = LRUCache[Hashable, tuple[Any, int]](max_bytes, getsizeof=itemgetter(1))
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: object, size: int) -> None:
        size += _ENTRY_OVERHEAD
        with self._lock:
            if size <= self._entries.maxsize:
                before = self._entries.currsize
                self._entries.setdefault(key, (value, size))
                metrics.count("cache", self._entries.currsize - before)

    def clear(self) -> None:
        with self._lock:
            metrics.count("cache", -self._entries.currsize)
            self._entries.clear()


class CachedEmbedder:
    def __init__(self, embedder: Embedder, cache: Cache) -> None:
        self._embedder = embedder
        self._cache = cache

    def embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        vectors = {text: self._cache.get((self, text, max_tokens)) for text in dict.fromkeys(texts)}
        missing = [text for text, vector in vectors.items() if vector is None]
        metrics.count("lookups", len(vectors) - len(missing), "embedding", "hit")
        metrics.count("lookups", len(missing), "embedding", "miss")
        if missing:
            for text, row in zip(missing, self._embedder.embed(missing, max_tokens), strict=True):
                vectors[text] = vector = row.copy()  # a view would keep its whole batch alive
                self._cache.put((self, text, max_tokens), vector, sys.getsizeof(text) + sys.getsizeof(vector))
        return np.array([vectors[text] for text in texts], dtype=np.float32)
