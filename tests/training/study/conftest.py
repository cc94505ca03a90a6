"""A toy language, with data, word vectors and transformers made for it."""

import random

import numpy as np
import pytest

from samestory_training.data.dataset import SPLITS, Dataset, Document, Pair
from samestory_training.study.problem import Problem

WORDS = [f"word{number}" for number in range(60)]


def toy_dataset(seed=0):
    """The two reports of an event share six words of their nine."""
    chance, documents, pairs = random.Random(seed), [], []
    for split in SPLITS:
        events = []
        for number in range(12):
            event, details = f"{split}{number}", chance.sample(WORDS, 6)
            texts = [" ".join(details + chance.sample(WORDS, 3)) for _ in range(2)]
            events.append([Document(f"{event}-{n}", "", text, split, event) for n, text in enumerate(texts)])
        for number, (a, b) in enumerate(events):
            documents += [a, b]
            pairs += [Pair(a, b, True), Pair(a, events[number - 1][1], False)]
    return Dataset("toy", documents, {"granular": pairs})


@pytest.fixture
def problem():
    return Problem(toy_dataset(), "granular")


@pytest.fixture
def problem_of():
    """From (text, text, label) triples for each split."""

    def make(train, valid, test):
        documents, pairs = {}, []
        for split, triples in zip(SPLITS, (train, valid, test), strict=True):
            for *texts, label in triples:
                sides = [documents.setdefault((t, split), Document(t, "", t, split)) for t in texts]
                pairs.append(Pair(*sides, label))
        return Problem(Dataset("example", list(documents.values()), {"granular": pairs}), "granular")

    return make


@pytest.fixture(scope="session")
def glove_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "glove.txt"
    rows = np.random.default_rng(0).normal(size=(len(WORDS), 16))
    lines = (" ".join([word, *map(str, row)]) + "\n" for word, row in zip(WORDS, rows, strict=True))
    path.write_text("".join(lines))
    return path


def save_tiny_model(folder, architecture, **options):
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    vocabulary = {token: number for number, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *WORDS])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>", model_input_names=["input_ids", "attention_mask"]
    ).save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=66,
        initializer_range=0.2,
        **options,
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_roberta(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("roberta"), "roberta")


@pytest.fixture(scope="session")
def tiny_longformer(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("longformer"), "longformer", attention_window=4)
