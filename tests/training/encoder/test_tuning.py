import random
from dataclasses import replace

import numpy as np
import pytest

from samestory.encoding import backends
from samestory.encoding.backends import open_encoder, resolve_encoder
from samestory.encoding.delta import Delta
from samestory.encoding.encoder import DEFAULT_ENCODER
from samestory.encoding.torch_encoder import load_model
from samestory.errors import InputError, SetupError
from samestory.records.dates import DAY, Published
from samestory_training.data.dataset import Dataset, Document
from samestory_training.data.pairing import event_pairs
from samestory_training.encoder import contrast
from samestory_training.encoder.adapter import Adapted
from samestory_training.encoder.examples import Drawing, Events
from samestory_training.encoder.overlap import apart_from
from samestory_training.encoder.tuning import fine_tune, tuning_half
from samestory_training.encoder.validation import precision_of, validation_sets
from tests.encoders import save_tiny_encoder


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return resolve_encoder(str(save_tiny_encoder(tmp_path_factory.mktemp("encoder"))))


def coded_events(count):
    """Reports of one event share no word, only the digits of a code, among letters that mean nothing."""
    rng, documents = random.Random(0), []
    for event in range(count):
        digits, split = rng.choices("0123456789", k=4), "train" if event % 4 else "valid"
        for report in range(3):
            code, noise = "".join(rng.sample(digits, 4)), "".join(rng.choices("abcdefgh", k=9))
            documents.append(Document(f"{event}.{report}", f"{noise}{code}", "", split, str(event)))
    return Dataset("codes", documents, {"granular": event_pairs(documents, 0)})


def test_what_was_learnt_is_what_is_served_and_a_seed_repeats_it(spec, monkeypatch):
    monkeypatch.setattr(contrast, "_LEARNING_RATE", 0.01)
    dataset = coded_events(200)
    delta = fine_tune([dataset], spec, "cpu")
    assert delta == fine_tune([dataset], spec, "cpu")

    def served(spec):
        encoder = open_encoder(spec, "cpu")
        return precision_of(lambda texts: encoder.encode(texts, 32), validation_sets([dataset])).mean

    assert served(spec.with_delta(delta)) > served(spec) + 0.1


def test_the_trained_terms_equal_the_merged_weights(spec):
    model, texts = Adapted(load_model(spec, "cpu"), 4), ["a long headline", "fog", "rates rise"]
    for factor in model.parameters():
        factor.data.normal_(0, 0.1)
    merged = open_encoder(spec.with_delta(Delta.from_factors(model.factors())), "cpu").encode(texts, 32)
    np.testing.assert_allclose(model.embed(texts, 32).detach(), merged, atol=1e-3)


def test_a_delta_that_gains_nothing_is_left_out(spec, monkeypatch, capsys):
    monkeypatch.setattr(contrast, "_LEARNING_RATE", 0)
    assert fine_tune([coded_events(40)], spec, "cpu") is None
    assert "gained nothing" in capsys.readouterr().err


def test_too_few_events_and_a_missing_torch_are_named(spec, monkeypatch):
    with pytest.raises(InputError, match="label more events"):
        fine_tune([coded_events(8)], spec)
    monkeypatch.setattr(backends, "_has_torch", lambda: False)
    with pytest.raises(SetupError, match=r"fine-tuning needs the torch extra"):
        fine_tune([coded_events(40)], DEFAULT_ENCODER)


def test_labelled_pairs_give_whole_training_events_too():
    named = coded_events(60)
    bare = {each: replace(each, event=None) for each in named.documents}
    pairs = [replace(pair, a=bare[pair.a], b=bare[pair.b]) for pair in named.pairs["granular"]]
    half = tuning_half(Dataset("pairs", list(bare.values()), {"granular": pairs}))
    found = {(each.event, each.id.partition(".")[0]) for each in half}
    assert {each.split for each in half} == {"train"}
    assert 10 < len(found) < 35 and len(half) == 3 * len(found)


def test_loose_clusters_that_are_alike_and_close_in_time_are_no_rivals():
    clusters = {"monday": ("Ferry runs aground", 0), "tuesday": ("Ferry runs aground again", 1)}
    clusters |= {"june": ("Ferry runs aground anew", 90), "bank": ("Bank lifts rates", 0)}
    documents = [
        Document(f"{event}{n}", f"{title} {event}", "", "train", event, None, Published(day * DAY, day * DAY))
        for event, (title, day) in clusters.items()
        for n in range(2)
    ]
    batch = Events(documents, Drawing(days_apart=3)).batch(random.Random(0))
    events = [text.split()[-1] for text in batch.texts]
    assert events[:4] == events[4:]
    assert {(events[a], events[b]) for a, b in np.argwhere(batch.unsure)} == {
        ("monday", "tuesday"),
        ("tuesday", "monday"),
    }


def test_a_story_that_is_held_out_elsewhere_is_dropped_whole():
    titles = [
        ("Ferry Solveig runs aground", "ferry"),
        ("Hundreds rescued", "ferry"),
        ("Bank lifts rates", "bank"),
    ]
    documents = [Document(title, title, "", "train", event) for title, event in titles]
    held_out = [Document("x", "Solveig ferry aground", "", "test")]
    assert [each.event for each in apart_from(documents, held_out)] == ["bank"]
