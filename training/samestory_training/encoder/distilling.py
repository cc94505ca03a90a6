"""Teaches a few of an encoder's layers to give the vectors of all of them."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from samestory.encoding.delta import Delta
from samestory.encoding.encoder import EncoderSpec, Vectors
from samestory.encoding.torch_encoder import load_model
from samestory.progress import track
from samestory_training.encoder.adapter import Adapted, optimising
from samestory_training.encoder.lessons import batches_of

TOKENS = 64
_RANK = 64
_LEARNING_RATE = 2e-3
_TEXTS_PER_STEP = 64
_NEAR_COSINE = 0.3  # a pair under it is never in doubt
_PAIRS_WEIGHT = 20


def distil(
    spec: EncoderSpec, layers: Sequence[int], texts: Sequence[str], taught: Vectors, steps: int, device: str
) -> Delta:
    """`taught` are the vectors to imitate."""
    torch.manual_seed(0)
    model = Adapted(load_model(spec.with_delta(Delta.from_factors({}, layers)), device), _RANK)
    learn = optimising(model, _LEARNING_RATE, steps)
    batches = batches_of(texts, _TEXTS_PER_STEP, random.Random(0))
    for _, places in zip(track(range(steps), "Distilling"), batches, strict=False):
        vectors = model.embed([texts[place] for place in places], TOKENS)
        learn(_loss(vectors, torch.from_numpy(taught[places]).to(vectors.device)))
    return Delta.from_factors(model.factors(), layers)


def _loss(own: Tensor, taught: Tensor) -> Tensor:
    """Like texts miss their vectors in like ways, which raises their cosine. So cosines are taught too."""
    cosines, wanted = own @ own.T, taught @ taught.T
    is_near = (torch.maximum(cosines, wanted) > _NEAR_COSINE).fill_diagonal_(False)
    pairs = ((cosines - wanted).square() * is_near).sum() / is_near.sum().clamp(min=1)
    return 1 - (own * taught).sum(dim=1).mean() + _PAIRS_WEIGHT * pairs
