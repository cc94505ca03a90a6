"""A stand-in encoder whose calls can be watched, held up and made to fail, and a tiny real one."""

import string
import zlib
from threading import Event

import numpy as np

from samestory.encoding.delta import Delta
from tests.servers import ROOT

RELEASED_BUNDLE = ROOT / "tests/compatibility/releases/0.1/bundles/own"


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


def random_delta(dimension, seed=0, kept=()):
    rng = np.random.default_rng(seed)
    layers = ("encoder.layer.0.attention.self.key", "encoder.layer.1.attention.output.dense")
    shapes = {"up": (dimension, 4), "down": (4, dimension)}
    return Delta.from_factors(
        {f"{layer}.{side}": rng.normal(0, 0.2, shape) for layer in layers for side, shape in shapes.items()},
        kept,
    )


def save_tiny_encoder(folder, pooling="mean"):
    """An untrained BERT of 32 dimensions that reads letters, as sentence-transformers saves one."""
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{each}" for each in letters)]
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(pieces), initializer_range=0.1, **sizes)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    transformer, mean = SentenceTransformer(str(folder), device="cpu")
    modules = [transformer, type(mean)(32, pooling_mode=pooling)]
    SentenceTransformer(modules=modules, device="cpu").save(str(folder), create_model_card=False)
    return folder
