"""A stand-in encoder whose calls can be watched, held up and made to fail."""

import zlib
from threading import Event

import numpy as np


class StandInEncoder:
    device = "stand-in"

    def __init__(self, streams=1, batch_tokens=512, fails=lambda texts: None):
        self.streams = streams
        self.batch_tokens = batch_tokens
        self.fails = fails
        self.batches = []
        self.gate = Event()
        self.gate.set()

    def encode(self, texts, max_tokens):
        self.batches.append(list(texts))
        assert self.gate.wait(120)
        if error := self.fails(texts):
            raise error
        return np.array([vector_of(text) for text in texts])


def vector_of(text):
    vector = np.random.default_rng(zlib.crc32(text.encode())).normal(size=384).astype(np.float32)
    return vector / np.linalg.norm(vector)
