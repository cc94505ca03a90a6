"""The columns of the study. Each imports its libraries and loads its model only when a cell needs it."""

from collections.abc import Callable
from dataclasses import dataclass

from samestory_training.study.problem import Runner
from samestory_training.study.scorers.word_vectors import WordVectors
from samestory_training.study.settings import ModelUnavailableError, Settings


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    prepare: Callable[[Settings], Runner]  # may raise ModelUnavailableError
    model: str | None = None  # the setting that names its model
    budget: tuple[str, ...] = ()  # the other settings that change its result


def _tfidf(settings: Settings) -> Runner:
    from samestory_training.study.scorers.lexical import tfidf_cosines

    return tfidf_cosines


def _tfidf_regression(settings: Settings) -> Runner:
    from samestory_training.study.scorers.lexical import tfidf_regression

    return tfidf_regression


def _wmd(settings: Settings) -> Runner:
    from samestory_training.study.scorers.movers import wmd_similarities

    vectors = WordVectors.load(settings.vectors)
    return lambda problem: wmd_similarities(problem, vectors, settings.wmd_words)


def _wme(settings: Settings) -> Runner:
    from samestory_training.study.scorers.movers import random_documents, wme_vectors

    vectors = WordVectors.load(settings.vectors)
    anchors = random_documents(settings.wme_documents, vectors.matrix.shape[1], settings.seed)
    return lambda problem: problem.cosines(wme_vectors(problem.texts, vectors, anchors, settings.wmd_words))


def _sif(source: str | None) -> Runner:
    from samestory_training.study.scorers.sif import sif_vectors

    if source is None:
        raise ModelUnavailableError("no GloVe file was given with `--glove`")
    vectors = WordVectors.load(source)
    return lambda problem: problem.cosines(sif_vectors(vectors, problem.train_texts, problem.texts))


def _cls(name: str, most_tokens: int, settings: Settings) -> Runner:
    from samestory_training.study.scorers.pretrained import cls_runner

    return cls_runner(name, most_tokens, settings)


def _sentence(name: str, settings: Settings) -> Runner:
    from samestory_training.study.scorers.pretrained import sentence_runner

    return sentence_runner(name, settings)


def _finetuning(settings: Settings) -> Runner:
    from samestory_training.study.scorers.finetuning import finetuning_runner

    return finetuning_runner(settings)


def _hybrid(settings: Settings) -> Runner:
    from samestory_training.study.scorers.hybrid import hybrid_runner

    return hybrid_runner(settings)


_TUNING = ("tune_tokens", "tune_pairs", "tune_epochs", "tune_batch", "tune_rate", "frozen_layers")
_METHODS = (
    Method("tfidf", "TF-IDF", _tfidf),
    Method("wmd", "WMD", _wmd, "vectors", ("wmd_words",)),
    Method("wme", "WME", _wme, "vectors", ("wmd_words", "wme_documents", "seed")),
    Method("sif", "SIF", lambda given: _sif(given.vectors), "vectors"),
    Method("sif-glove", "SIF-GloVe", lambda given: _sif(given.glove), "glove"),
    Method(
        "rt",
        "RT",
        lambda given: _cls(given.roberta, given.roberta_tokens, given),
        "roberta",
        ("roberta_tokens", "bf16"),
    ),
    Method(
        "lf",
        "LF",
        lambda given: _cls(given.longformer, given.longformer_tokens, given),
        "longformer",
        ("longformer_tokens", "bf16"),
    ),
    Method("st-rt", "ST-RT", lambda given: _sentence(given.sts_roberta, given), "sts_roberta"),
    Method("st", "ST", lambda given: _sentence(given.encoder, given), "encoder"),
    Method("tfidf-e2e", "TF-IDF-E2E", _tfidf_regression),
    Method("rt-e2e", "RT-E2E", _finetuning, "roberta", (*_TUNING, "bf16", "seed")),
    Method("hybrid", "hybrid", _hybrid, "encoder", ("seed",)),
)
METHODS = {method.name: method for method in _METHODS}
SWEPT = ("st-rt", "st")  # interpolated with TF-IDF in Table 3
