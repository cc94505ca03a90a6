"""RoBERTa trained end to end on both texts of a pair."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from samestory.progress import track
from samestory_training.data.dataset import Pair
from samestory_training.study.problem import Problem, Runner, Verdicts
from samestory_training.study.scorers.pretrained import Pretrained
from samestory_training.study.settings import Settings

_WARM_UP_SHARE = 0.1


def finetuning_runner(settings: Settings) -> Runner:
    torch.manual_seed(settings.seed)  # the new head's weights
    kind = transformers.AutoModelForSequenceClassification
    stock = Pretrained.load(settings.roberta, kind, settings.tune_tokens, settings)

    def run(problem: Problem) -> Verdicts:
        torch.manual_seed(settings.seed)
        random = np.random.default_rng(settings.seed)
        train, valid = problem.pairs("train"), problem.pairs("valid")
        if settings.tune_pairs:
            train = balanced_sample(train, settings.tune_pairs, random)
            valid = proportional_sample(valid, settings.tune_pairs // 2, random)
        classifier = replace(stock, model=copy.deepcopy(stock.model))
        _fit(classifier, train, settings, random)
        return Verdicts.from_probabilities(
            valid, _probabilities(classifier, valid), _probabilities(classifier, problem.pairs("test"))
        )

    return run


def balanced_sample(pairs: Sequence[Pair], size: int, random: np.random.Generator) -> list[Pair]:
    """As even as the data allows, because a small random sample of event pairs has hardly a positive."""
    rare, common = sorted(_shuffled_classes(pairs, random), key=len)
    rare = rare[: size // 2]
    return rare + common[: size - len(rare)]


def proportional_sample(pairs: Sequence[Pair], size: int, random: np.random.Generator) -> list[Pair]:
    """Keeps the share of positives, on which the best threshold depends."""
    classes = _shuffled_classes(pairs, random)
    return [pair for each in classes for pair in each[: max(1, round(size * len(each) / len(pairs)))]]


def _shuffled_classes(pairs: Sequence[Pair], random: np.random.Generator) -> list[list[Pair]]:
    shuffled = [pairs[row] for row in random.permutation(len(pairs))]
    return [[pair for pair in shuffled if pair.label == label] for label in (False, True)]


def _fit(
    classifier: Pretrained, pairs: Sequence[Pair], settings: Settings, random: np.random.Generator
) -> None:
    model = classifier.model
    if settings.frozen_layers:
        layers = next(each for each in model.base_model.modules() if isinstance(each, torch.nn.ModuleList))
        for module in (model.base_model.embeddings, *layers[: settings.frozen_layers]):
            module.requires_grad_(False)
    batches = [
        [pairs[row] for row in order[start : start + settings.tune_batch]]
        for order in (random.permutation(len(pairs)) for _ in range(settings.tune_epochs))
        for start in range(0, len(pairs), settings.tune_batch)
    ]
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=settings.tune_rate, fused=True)
    warm_up = int(_WARM_UP_SHARE * len(batches))
    schedule = transformers.get_scheduler("linear", optimizer, warm_up, len(batches))
    model.train()
    for batch in track(batches, "Fine-tuning"):
        # The order of a pair means nothing, and the model should learn that.
        texts = [(pair.a.whole, pair.b.whole)[:: random.choice((1, -1))] for pair in batch]
        rows = classifier.tokenize([first for first, _ in texts], [second for _, second in texts])
        with classifier.autocast():
            logits = classifier.forward(rows).logits
        labels = torch.tensor([int(pair.label) for pair in batch], device=model.device)
        torch.autograd.backward(torch.nn.functional.cross_entropy(logits.float(), labels))
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()


def _probabilities(classifier: Pretrained, pairs: Sequence[Pair]) -> NDArray[np.float32]:
    rows = classifier.tokenize([pair.a.whole for pair in pairs], [pair.b.whole for pair in pairs])
    return classifier.infer(rows, lambda output: output.logits.float().softmax(dim=-1)[:, 1])
