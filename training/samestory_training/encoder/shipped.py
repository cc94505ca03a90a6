"""Makes the delta that `news` ships with: python -m samestory_training.encoder.shipped DATA OUT"""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from samestory.encoding.delta import Delta
from samestory.encoding.encoder import DEFAULT_ENCODER
from samestory.encoding.torch_encoder import load_model
from samestory.progress import say
from samestory_training.data.dataset import Document
from samestory_training.data.loading import load_dataset
from samestory_training.encoder.contrast import Schedule, train_delta
from samestory_training.encoder.distilling import TOKENS, distil
from samestory_training.encoder.examples import Drawing, Events
from samestory_training.encoder.lessons import lesson_texts
from samestory_training.encoder.overlap import apart_from
from samestory_training.encoder.tuning import tuning_half
from samestory_training.encoder.validation import precision_of, validation_sets
from samestory_training.fitting.embeddings import open_embedder

_LABELLED = {"ecbplus": Drawing(share=0.06), "gvc": Drawing(share=0.1), "allsides": Drawing(share=0.19)}
_STREAM = Drawing(share=0.65, events=32, overlap=(0.15, 0.7), days_apart=3)
_SCHEDULE = Schedule(steps=600, checks=3)
_KEPT_LAYERS = (0, 4, 5)  # of any three, the closest to all six before training
_DISTILLING_STEPS = 2500


def main(
    data: Path,
    out: Path,
    teacher: Annotated[Path | None, typer.Option(help="Distil this delta, and skip fine-tuning.")] = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    events = {folder.name: load_dataset(folder) for folder in sorted((data / "events").iterdir())}
    measured = [*events.values(), load_dataset(data / "headlines/sts")]
    held_out = [each for dataset in measured for each in dataset.documents if each.split != "train"]
    stream = apart_from(load_dataset(data / "stream/uci", unsplit="train").documents, held_out)
    sources = [Events(tuning_half(events[name]), drawing) for name, drawing in _LABELLED.items()]
    sources.append(Events(stream, _STREAM))
    valid = validation_sets([events[name] for name in _LABELLED])
    tuned = (
        Delta(teacher.read_bytes())
        if teacher
        else train_delta(DEFAULT_ENCODER, sources, valid, _SCHEDULE, device, threads)
    )
    if tuned is None:
        raise SystemExit("fine-tuning gained nothing on the validation pairs")
    others = [load_dataset(data / "topics/huffpost"), *(events[name] for name in _LABELLED)]
    documents = [*stream, *(each for dataset in others for each in dataset.documents_in("train"))]
    delta = _distilled(tuned, documents, device)
    out.write_bytes(delta.to_bytes())
    with open_embedder(DEFAULT_ENCODER.with_delta(delta), device) as embedder:
        say(f"Distilled\n{precision_of(lambda texts: embedder.embed(texts, TOKENS), valid)}")


def _distilled(teacher: Delta, documents: Sequence[Document], device: str) -> Delta:
    words = sorted(filter(str.isalpha, load_model(DEFAULT_ENCODER, "cpu").tokenizer.get_vocab()))
    texts = lesson_texts(documents, words, random.Random(0))
    with open_embedder(DEFAULT_ENCODER.with_delta(teacher), device, int8="on") as embedder:
        taught = embedder.embed(texts, TOKENS)
    return distil(DEFAULT_ENCODER, _KEPT_LAYERS, texts, taught, _DISTILLING_STEPS, device)


if __name__ == "__main__":
    typer.run(main)
