"""Makes the delta that `news` ships with: python -m training.encoder.shipped DATA OUT"""

from pathlib import Path

import typer

from app.encoding.encoder import DEFAULT_ENCODER
from training.data.loading import load_dataset
from training.encoder.contrast import Schedule, train_delta
from training.encoder.examples import Drawing, Events
from training.encoder.overlap import apart_from
from training.encoder.tuning import tuning_half
from training.encoder.validation import validation_sets

_LABELLED = {"ecbplus": Drawing(share=0.06), "gvc": Drawing(share=0.1), "allsides": Drawing(share=0.19)}
_STREAM = Drawing(share=0.65, events=32, overlap=(0.15, 0.7), days_apart=3)
_SCHEDULE = Schedule(steps=600, checks=3)


def main(data: Path, out: Path, device: str = "cpu", threads: int = 1) -> None:
    events = {folder.name: load_dataset(folder) for folder in sorted((data / "events").iterdir())}
    measured = [*events.values(), load_dataset(data / "headlines/sts")]
    held_out = [each for dataset in measured for each in dataset.documents if each.split != "train"]
    stream = apart_from(load_dataset(data / "stream/uci", unsplit="train").documents, held_out)
    sources = [Events(tuning_half(events[name]), drawing) for name, drawing in _LABELLED.items()]
    sources.append(Events(stream, _STREAM))
    valid = validation_sets([events[name] for name in _LABELLED])
    delta = train_delta(DEFAULT_ENCODER, sources, valid, _SCHEDULE, device, threads)
    if delta is None:
        raise SystemExit("fine-tuning gained nothing on the validation pairs")
    out.write_bytes(delta.to_bytes())


if __name__ == "__main__":
    typer.run(main)
