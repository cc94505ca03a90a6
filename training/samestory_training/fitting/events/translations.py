"""Pairs across languages, imitated from pairs within one: there are no labelled ones that may be fitted."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.article import Analysis
from samestory.analysis.cues import CueColumn
from samestory.analysis.terms import Table, Term
from samestory.scoring.features import lexical_features
from samestory.text.pipeline import Language
from samestory_training.fitting.workbench import Sample

# The shares of names that keep their term and their alias: in one alphabet, in two, and into Chinese.
_NAMES_KEPT = ((0.75, 0.85), (0.75, 0.85), (0.35, 0.65), (0.05, 0.15))
_WORDS_KEPT = 0.08
_FIGURES_KEPT = 0.85
_WEIGHT = 0.4
_FOREIGN = np.uint64(0x5851F42D4C957F2D)


def as_if_translated(samples: Sequence[Sample], seed: int) -> list[Sample]:
    """The second side loses most of its words. Its embedding stays, as a multilingual encoder's would."""
    rng = np.random.default_rng(seed)

    @cache
    def translated(analysis: Analysis) -> Analysis:
        assert analysis.cues
        terms, cues = analysis.terms.weights.T, analysis.cues.weights.T
        as_term, as_alias = _NAMES_KEPT[rng.integers(len(_NAMES_KEPT))]
        is_figure = terms[[Term.NUMBER, Term.WEEKDAY, Term.MONTH]].any(axis=0)
        term_chances = np.where(terms[Term.NAME] > terms[Term.TFIDF] / 2, as_term, _WORDS_KEPT)
        is_name = cues[CueColumn.LEAD_NAME_ALIAS] > cues[CueColumn.ALIAS] / 2
        # A figure's alias is its digits.
        has_digits = np.isin(analysis.cues.keys & np.uint64(0xFF), np.frombuffer(b"0123456789", np.uint8))
        alias_chances = np.where(is_name, as_alias, _WORDS_KEPT)
        return replace(
            analysis,
            terms=_keeping(analysis.terms, np.where(is_figure, _FIGURES_KEPT, term_chances), rng),
            cues=_keeping(analysis.cues, np.where(has_digits, _FIGURES_KEPT, alias_chances), rng),
            phrases=_keeping(analysis.phrases, _WORDS_KEPT / 4, rng),
            language=Language("other", "OTHER"),
        )

    made = []
    for sample in samples:
        analysed = [(a, translated(b)) for a, b in sample.analysed]
        features = lexical_features(analysed)
        made.append(replace(sample, analysed=analysed, features=features, weights=sample.weights * _WEIGHT))
    return made


def _keeping(table: Table, chances: NDArray[np.float64] | float, rng: np.random.Generator) -> Table:
    keys = np.where(rng.random(len(table.keys)) < chances, table.keys, table.keys ^ _FOREIGN)
    order = keys.argsort()
    return Table(keys[order], table.weights[order], table.totals)
