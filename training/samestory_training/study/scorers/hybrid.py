"""The service's own method, trained on the study's data like any other."""

import tempfile
from dataclasses import replace
from pathlib import Path

from samestory.encoding.backends import open_encoder, resolve_encoder
from samestory.encoding.cache import Cache
from samestory.errors import SetupError
from samestory.scoring.scorer import Scorer
from samestory_training.evaluation.measuring import CACHE_BYTES, predict
from samestory_training.fitting.embeddings import open_embedder
from samestory_training.pipeline import TrainOptions, train_bundle
from samestory_training.study.problem import Problem, Runner, Verdicts
from samestory_training.study.settings import ModelUnavailableError, Settings


def hybrid_runner(settings: Settings) -> Runner:
    try:
        open_encoder(resolve_encoder(settings.encoder), settings.device)
    except SetupError as error:
        raise ModelUnavailableError(error.detail) from error
    options = TrainOptions(settings.encoder, seed=settings.seed, device=settings.device, report=False)

    def run(problem: Problem) -> Verdicts:
        dataset = replace(problem.dataset, pairs={problem.task: problem.dataset.pairs[problem.task]})
        with tempfile.TemporaryDirectory() as folder:
            bundle = train_bundle([dataset], Path(folder, "study"), options)
        with open_embedder(bundle.encoder, settings.device) as embedder:
            scorer = Scorer(bundle, embedder, Cache(CACHE_BYTES))
            valid = predict(scorer, problem.task, "hybrid", problem.pairs("valid"))
            test = predict(scorer, problem.task, "hybrid", problem.pairs("test"))
        return Verdicts(test.similar.tolist(), valid.macro_f1)

    return run
