"""Makes the delta of a shipped bundle: python -m training.encoder.shipped news DATA OUT"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import typer

from app.encoding.encoder import DEFAULT_ENCODER, WORLD_ENCODER, EncoderSpec
from training.data.loading import load_dataset
from training.encoder.contrast import Schedule, train_delta
from training.encoder.examples import Drawing, Events
from training.encoder.overlap import apart_from
from training.encoder.tuning import tuning_half
from training.encoder.validation import validation_sets

_LABELLED = {"ecbplus": Drawing(0.06), "gvc": Drawing(0.1), "allsides": Drawing(0.19)}
_STREAM = Drawing(share=0.65, events=32, overlap=(0.15, 0.7), days_apart=3)


@dataclass(frozen=True)
class _Recipe:
    encoder: EncoderSpec
    schedule: Schedule
    translations: dict[str, Drawing] = field(default_factory=dict)  # they keep the languages aligned
    other_languages: tuple[str, ...] = ()  # only checked on


_RECIPES = {
    "news": _Recipe(DEFAULT_ENCODER, Schedule(600, checks=3)),
    "world": _Recipe(
        WORLD_ENCODER,
        Schedule(240, checks=1),
        {"ntrex": Drawing(0.25)},
        ("semeval_within", "semeval_across", "sohu"),
    ),
}


def main(model: Literal["news", "world"], data: Path, out: Path, threads: int = 1) -> None:
    recipe = _RECIPES[model]
    events = {folder.name: load_dataset(folder) for folder in sorted((data / "events").iterdir())}
    measured = [*events.values(), load_dataset(data / "headlines/sts")]
    held_out = [each for dataset in measured for each in dataset.documents if each.split != "train"]
    stream = apart_from(load_dataset(data / "stream/uci", unsplit="train").documents, held_out)
    sources = [Events(tuning_half(events[name]), drawing) for name, drawing in _LABELLED.items()]
    sources.append(Events(stream, _STREAM))
    for name, drawing in recipe.translations.items():
        sources.append(Events(load_dataset(data / "languages" / name).documents_in("train"), drawing))
    valid = [events[name] for name in _LABELLED]
    valid += [load_dataset(data / "languages" / name) for name in recipe.other_languages]
    delta = train_delta(recipe.encoder, sources, validation_sets(valid), recipe.schedule, "cpu", threads)
    if delta is None:
        raise SystemExit("fine-tuning gained nothing on the validation pairs")
    out.write_bytes(delta.to_bytes())


if __name__ == "__main__":
    typer.run(main)
