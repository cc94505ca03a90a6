import random
from itertools import islice

import numpy as np

from samestory.encoding.backends import open_encoder, resolve_encoder
from samestory.encoding.delta import Delta
from samestory_training.data.dataset import Document
from samestory_training.encoder import distilling
from samestory_training.encoder.lessons import batches_of, lesson_texts
from tests.encoders import random_delta, save_tiny_encoder


def test_fewer_layers_learn_the_vectors_of_texts_that_they_never_saw(tmp_path, monkeypatch):
    monkeypatch.setattr(distilling, "_RANK", 8)
    spec, rng = resolve_encoder(str(save_tiny_encoder(tmp_path))), random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnop", k=3)) for _ in range(200)]
    texts = [" ".join(rng.choices(words, k=rng.randint(2, 6))) for _ in range(600)]
    taught = open_encoder(spec.with_delta(random_delta(32)), "cpu").encode(texts, 64)

    def error(delta):
        return np.square(open_encoder(spec.with_delta(delta), "cpu").encode(texts[500:], 64) - taught[500:])

    delta = distilling.distil(spec, [1], texts[:500], taught[:500], 60, "cpu")
    assert delta.kept_layers(2) == [1]
    assert error(delta).mean() < error(Delta.from_factors({}, [1])).mean() / 4


def test_lessons_drop_repeats_and_bring_in_words_that_the_news_lacks():
    titles = ["Ferry runs aground off Kirkwall", "Ferry runs aground off Kirkwall today", "Rates rise again"]
    documents = [Document(str(place), title, "", "train") for place, title in enumerate(titles)]
    texts = lesson_texts(documents, ["zither"], random.Random(0))
    assert len(set(texts) & set(titles[:2])) == 1
    assert {"Rates rise again", "Rates zither again"} <= set(texts)


def test_batches_cover_every_text_and_keep_like_ones_together():
    texts = [f"subject{number // 4} detail{number}" for number in range(40)]
    batches = list(islice(batches_of(texts, 8, random.Random(0)), 5))
    assert sorted(place for batch in batches for place in batch) == list(range(40))
    assert all(len({place // 4 for place in batch}) == 2 for batch in batches)
