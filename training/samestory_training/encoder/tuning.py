"""Fine-tunes an encoder on a user's labels."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from scipy.cluster.hierarchy import DisjointSet

from samestory.encoding.backends import require_torch
from samestory.encoding.delta import Delta
from samestory.encoding.encoder import EncoderSpec
from samestory.errors import InputError
from samestory.progress import say
from samestory_training.data.dataset import Dataset, Document
from samestory_training.encoder.examples import Drawing, Events
from samestory_training.encoder.validation import validation_sets

_FEWEST_EVENTS = 10
_PASSES = 4  # how often an event is drawn, on average
_FEWEST_STEPS, _MOST_STEPS = 30, 2000


def fine_tune(
    datasets: Sequence[Dataset], spec: EncoderSpec, device: str = "auto", seed: int = 0
) -> Delta | None:
    """None when it gains nothing on the validation pairs. Raises InputError and SetupError."""
    require_torch("fine-tuning")
    from samestory_training.encoder.contrast import Schedule, train_delta

    sources = [Events(tuning_half(dataset), Drawing()) for dataset in datasets]
    sources = [source for source in sources if len(source) > 1]
    for source in sources:
        source.drawing = Drawing(share=len(source))
    events, valid = sum(map(len, sources)), validation_sets(datasets)
    if events < _FEWEST_EVENTS or not valid:
        raise InputError(
            "too_few_pairs",
            f"fine-tuning takes half of the training events, and needs {_FEWEST_EVENTS} of them (there are "
            f"{events}) and validation pairs of both labels; label more events, or drop --fine-tune",
        )
    steps = min(max(_PASSES * events // Drawing.events, _FEWEST_STEPS), _MOST_STEPS)
    delta = train_delta(spec, sources, valid, Schedule(steps, checks=3, seed=seed), device)
    if delta is None:
        say("Fine-tuning gained nothing on the validation pairs, so it is left out")
    return delta


def tuning_half(dataset: Dataset) -> list[Document]:
    """Half of the training events.

    The trees are fitted on all of them next, and would trust too much an encoder that had seen every one.
    """
    return [each for each in _with_events(dataset) if zlib.crc32(str(each.event).encode()) % 2 == 0]


def _with_events(dataset: Dataset) -> list[Document]:
    """Where only pairs are labelled, an event is what the positive ones join."""
    documents = dataset.documents_in("train")
    if labelled := [document for document in documents if document.event]:
        return labelled
    pairs = dataset.pairs_in("granular", "train")
    paired = dict.fromkeys(side for pair in pairs for side in (pair.a, pair.b))
    joined = DisjointSet(paired)
    for pair in pairs:
        if pair.label:
            joined.merge(pair.a, pair.b)
    return [replace(document, event=joined[document].id) for document in paired]
