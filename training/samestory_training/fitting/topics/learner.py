"""Learns topics from the articles' own labels, and adds their agreement to pairs as features."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from joblib import Parallel, delayed

from samestory.analysis.lexicon import term_key
from samestory.analysis.terms import Floats
from samestory.cpus import usable_cpus
from samestory.progress import say
from samestory.scoring.bundles.topics import TopicModel, topic_features
from samestory_training.data.dataset import Dataset, Document
from samestory_training.fitting.classifying.classifiers import Directions, mean_precision
from samestory_training.fitting.topics.model import (
    TopicExamples,
    balancing_weights,
    fit_topic_model,
    term_matrix,
)
from samestory_training.fitting.workbench import Sample, Workbench, distinct

TOPIC_FEATURES: Directions = {"topic_agreement": 1, "topic_overlap": 1}
_FOLDS = 4
_PENALTIES = (3e-5, 2e-4, 1e-3, 3e-3)
_EVENNESS = (0.0, 1.0)
_SURE_ENOUGH = 0.6


@dataclass(frozen=True)
class _Labelled:
    source: str
    document: Document


class TopicLearner:
    def __init__(self, bench: Workbench, max_tokens: int) -> None:
        self._bench = bench
        self._max_tokens = max_tokens
        lexicon = bench.analyser.lexicon
        # Terms would serve the training language alone, and leave less for the embedding to learn.
        terms = () if lexicon.pipeline.language_of else lexicon.terms
        self._keys = np.sort(np.array([*map(term_key, terms)], dtype=np.uint64))
        sources = {each: data.name for data in bench.datasets for each in data.documents_in("train")}
        self._labelled = [_Labelled(sources[each], each) for each in bench.documents if each.topic]
        self.topics = sorted({topic for each in self._labelled for topic in _topics_of(each.document)})

    def fit(
        self, train: Sequence[Sample], valid: Sequence[Sample], all_data: Sequence[Dataset] = ()
    ) -> TopicModel | None:
        """None without two topics. The features of `train` are out of fold, so as to look unseen."""
        if len(self.topics) < 2:
            return None
        say("Fitting the topic classifier")
        candidates = [(self._examples(self._labelled, evenness), evenness) for evenness in _EVENNESS]
        grid = [(examples, evenness, penalty) for examples, evenness in candidates for penalty in _PENALTIES]
        models = _fit_each([(examples, penalty) for examples, _, penalty in grid])
        scores = [self._precision(model, valid) for model in models]
        (_, evenness, penalty), first = grid[np.argmax(scores)], models[np.argmax(scores)]

        labelled = self._labelled + self._model_labelled(first, all_data)
        examples = self._examples(labelled, evenness)
        folds = np.array([_fold(each.document) for each in labelled])
        subsets = [examples.subset(folds != fold) for fold in range(_FOLDS)]
        final, *by_fold = _fit_each(
            [(each if len(each.weights) else examples, penalty) for each in (examples, *subsets)]
        )
        for sample in train:
            sides = [side for pair in sample.pairs for side in (pair.a, pair.b)]
            shares = np.array([self._distributions(model, sides) for model in by_fold])
            held_out = shares[[*map(_fold, sides)], np.arange(len(sides))]
            sample.features.update(topic_features(held_out[::2], held_out[1::2]))
        self._precision(final, valid)
        return final

    def _precision(self, model: TopicModel, samples: Sequence[Sample]) -> float:
        for sample in samples:
            shares = self._distributions(model, [side for pair in sample.pairs for side in (pair.a, pair.b)])
            sample.features.update(topic_features(shares[::2], shares[1::2]))
        return mean_precision(samples, [sample.features["topic_agreement"] for sample in samples])

    def _model_labelled(self, model: TopicModel, all_data: Sequence[Dataset]) -> list[_Labelled]:
        """Training articles with an event and no topic, where the event's articles leave little doubt."""
        documents = [each for data in all_data for each in data.documents_in("train")]
        unlabelled = [each for each in distinct(documents) if each.event and not each.topic]
        if not unlabelled:
            return []
        by_event = defaultdict(list)
        for document, shares in zip(unlabelled, self._distributions(model, unlabelled), strict=True):
            by_event[document.event].append(shares)
        means = {event: np.mean(shares, axis=0) for event, shares in by_event.items()}
        return [
            _Labelled("model-labelled", replace(each, topic=self.topics[means[each.event].argmax()]))
            for each in unlabelled
            if means[each.event].max() >= _SURE_ENOUGH
        ]

    def _examples(self, labelled: Sequence[_Labelled], evenness: float) -> TopicExamples:
        analyses = [self._bench.analyse(each.document) for each in labelled]
        allowed = np.array(
            [[topic in _topics_of(each.document) for topic in self.topics] for each in labelled]
        )
        return TopicExamples(
            self._bench.analyser.embeddings(analyses, self._max_tokens),
            term_matrix(analyses, self._keys),
            self._keys,
            allowed,
            balancing_weights([each.source for each in labelled], allowed, evenness),
        )

    def _distributions(self, model: TopicModel, documents: Sequence[Document]) -> Floats:
        analyses = [*map(self._bench.analyse, documents)]
        return model.distributions(analyses, self._bench.analyser.embeddings(analyses, self._max_tokens))


def _fit_each(jobs: Sequence[tuple[TopicExamples, float]]) -> list[TopicModel]:
    return list(Parallel(usable_cpus(), prefer="threads")(delayed(fit_topic_model)(*job) for job in jobs))


def _topics_of(document: Document) -> list[str]:
    return (document.topic or "").split("|")


def _fold(document: Document) -> int:
    return zlib.crc32((document.event or document.whole).encode()) % _FOLDS
