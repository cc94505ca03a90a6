"""The training loop: each text must find the other report of its event among those of a batch."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from samestory.cpus import usable_cpus
from samestory.encoding.backends import choose_device
from samestory.encoding.delta import Delta
from samestory.encoding.encoder import EncoderSpec, Vectors
from samestory.encoding.torch_encoder import load_model
from samestory.progress import say, track
from samestory_training.encoder.adapter import Adapted, optimising
from samestory_training.encoder.examples import Batch, Events
from samestory_training.encoder.validation import PairSets, Precision, precision_of

_RANK = 16
_LEARNING_RATE = 7e-4
_TRAINING_TOKENS, _VALIDATION_TOKENS = 48, 64
_SHARPNESS = 20  # cosines to logits


@dataclass(frozen=True)
class Schedule:
    steps: int
    checks: int  # on the validation pairs, evenly spaced
    seed: int = 0


def train_delta(
    spec: EncoderSpec,
    sources: Sequence[Events],
    valid: PairSets,
    schedule: Schedule,
    device: str = "auto",
    threads: int | None = None,
) -> Delta | None:
    """The best delta of those checked, or None if the published weights beat them all."""
    torch.set_num_threads(threads or min(torch.get_num_threads(), usable_cpus()))
    torch.manual_seed(schedule.seed)
    rng = random.Random(schedule.seed)
    model = Adapted(load_model(spec.with_delta(None), choose_device(device).removeprefix("torch-")), _RANK)
    learn = optimising(model, _LEARNING_RATE, schedule.steps)
    checked = {schedule.steps * (check + 1) // schedule.checks for check in range(schedule.checks)}
    say("Average precision on validation pairs, of the encoder alone / with shared words")
    best, delta = _check(model, valid, "Before"), None
    for step in track(range(1, schedule.steps + 1), "Fine-tuning"):
        [source] = rng.choices(sources, [each.drawing.share for each in sources])
        learn(_loss(model, source.batch(rng)))
        if step in checked and (precision := _check(model, valid, f"After {step} steps")).mean > best.mean:
            best, delta = precision, Delta.from_factors(model.factors())
    return delta


def _loss(model: Adapted, batch: Batch) -> Any:
    vectors = model.embed(batch.texts, _TRAINING_TOKENS)
    logits = _SHARPNESS * vectors @ vectors.T
    count = len(batch.texts)
    no_rival = torch.from_numpy(batch.unsure).repeat(2, 2) | torch.eye(count, dtype=torch.bool)
    partners = torch.arange(count, device=vectors.device).roll(count // 2)
    return torch.nn.functional.cross_entropy(logits.masked_fill(no_rival.to(vectors.device), -1e4), partners)


@torch.no_grad()
def _check(model: Adapted, valid: PairSets, moment: str) -> Precision:
    def embed(texts: list[str]) -> Vectors:
        return model.embed(texts, _VALIDATION_TOKENS).cpu().numpy()

    precision = precision_of(embed, valid)
    say(f"{moment}\n{precision}")
    return precision
