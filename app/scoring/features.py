"""Pair features, for a whole batch at once. Each is the same whichever article comes first."""

from collections.abc import Callable, Collection, Sequence
from typing import cast

import numpy as np

from app.scoring.analysis import Analysis
from app.scoring.cues import CueColumn
from app.scoring.kinds import kind_features
from app.scoring.terms import Floats, Phrase, Table, Term

Features = dict[str, Floats]
AnalysedPair = tuple[Analysis, Analysis]
_Tables = Sequence[tuple[Table, Table]]

_FAINTEST_FORMULA = 0.15
_LEAST_OWN_WEIGHT = 0.5  # one word that is not common
_TERM_MEASURES = ("cosine", "least_found", "most_found", "shared", "conflict")
_PHRASE_MEASURES = ("cosine", "containment", "shared")
_SWAPS = ("swapped_name_share", "swapped_number_share", "template_names", "template_numbers")


def _names(columns: type[Term | Phrase | CueColumn], measures: Sequence[str]) -> list[str]:
    return [f"{column.name.lower()}_{measure}" for measure in measures for column in columns]


_TERM_NAMES = _names(Term, _TERM_MEASURES)
_PHRASE_NAMES = _names(Phrase, _PHRASE_MEASURES)
_CUE_NAMES = _names(CueColumn, _TERM_MEASURES)


def lexical_features(pairs: Sequence[AnalysedPair], wanted: Collection[str] | None = None) -> Features:
    """NaN means that a side has no terms of that kind: having none is not disagreeing.

    Only the tables that the `wanted` features need are compared; without it, all that the pipeline has.
    """
    # One fixed order, so that swapping the sides cannot even change a rounding.
    pairs = [(a, b) if (a.length, a.opening) <= (b.length, b.opening) else (b, a) for a, b in pairs]
    features = kind_features(pairs)
    with np.errstate(invalid="ignore", divide="ignore"):
        for names, measure in _GROUPS:
            if wanted is None or not names.isdisjoint(wanted):
                features |= measure(pairs)
    return features


def embedding_features(tfidf: Floats, embedding: Floats, weight: float) -> Features:
    return {"embedding_cosine": embedding, "interpolated": weight * tfidf + (1 - weight) * embedding}


def hybrid_features(lexical: Features, embedding: Floats, weight: float) -> Features:
    """All that needs the transformer, given the lexical features."""
    features = embedding_features(lexical["tfidf_cosine"], embedding, weight)
    if "head_alias_conflict" in lexical and "pair_containment" in lexical:
        # Two headlines of one formula share their wording, and what each has of its own changes the meaning.
        formula = np.fmax(lexical["pair_containment"], 0) * (1 - embedding)
        is_clear = (formula > _FAINTEST_FORMULA) & (lexical["head_alias_conflict"] > _LEAST_OWN_WEIGHT)
        features["formula"] = formula * is_clear
    return features


def select_rows(features: Features, rows: Sequence[int]) -> Features:
    return {name: values[rows] for name, values in features.items()}


def _term_features(pairs: Sequence[AnalysedPair]) -> Features:
    features = dict(zip(_TERM_NAMES, _weighted_measures([(a.terms, b.terms) for a, b in pairs]), strict=True))
    features["tfidf_cosine"] = np.fmin(np.fmax(features["tfidf_cosine"], 0), 1)
    return features


def _phrase_features(pairs: Sequence[AnalysedPair]) -> Features:
    dots, _, squares = _overlaps([(a.phrases, b.phrases) for a, b in pairs])
    shared = dots.diagonal(axis1=1, axis2=2)
    measures = (shared / np.sqrt(squares.prod(axis=1)), shared / squares.min(axis=1), shared)
    features = dict(zip(_PHRASE_NAMES, np.concatenate(measures, axis=1).T, strict=True))
    same_wording = np.fmax(features["pair_containment"], 0)
    for detail in ("name", "number"):
        slots, agreeing = features[f"{detail}_slot_shared"], features[f"filled_{detail}_slot_shared"]
        swapped = np.asarray(np.maximum(slots - agreeing, 0) / (slots + 1), dtype=np.float32)
        features[f"swapped_{detail}_share"] = swapped
        # Separate reports differ in their figures all the time; only within one wording is that a template.
        features[f"template_{detail}s"] = swapped * same_wording
    return features


def _cue_features(pairs: Sequence[AnalysedPair]) -> Features:
    if pairs[0][0].cues is None:
        return {}
    measures = _weighted_measures(cast(_Tables, [(a.cues, b.cues) for a, b in pairs]))
    features = dict(zip(_CUE_NAMES, measures, strict=True))
    slots, agreeing = features["serial_slot_shared"], features["filled_serial_slot_shared"]
    return {name: values for name, values in features.items() if "alias" in name} | {
        "other_serial": (slots > agreeing).astype(np.float32),
        "other_direction": (features["direction_cosine"] == 0).astype(np.float32),
    }


def _overlaps(pairs: _Tables) -> tuple[Floats, Floats, Floats]:
    """By pair: all column dot products; each side's column sums; each side's sums of squares."""
    totals = np.array([(a.totals, b.totals) for a, b in pairs])
    return np.array([a.overlap(b) for a, b in pairs]), totals[:, :, 0], totals[:, :, 1]


def _weighted_measures(pairs: _Tables) -> Floats:
    """A row for each of _TERM_MEASURES and each column, of tables whose first column is presence."""
    dots, sums, squares = _overlaps(pairs)
    # A side's weight is found when the term is anywhere in the other article, whatever its case or place.
    found = np.stack((dots[:, :, 0], dots[:, 0, :]), axis=1)
    shares = found / sums
    measures = (
        dots.diagonal(axis1=1, axis2=2) / np.sqrt(squares.prod(axis=1)),
        shares.min(axis=1),
        shares.max(axis=1),
        found.min(axis=1),
        np.maximum((sums - found).min(axis=1), 0),  # both sides have some that the other lacks
    )
    return np.concatenate(measures, axis=1).T


_GROUPS: list[tuple[frozenset[str], Callable[[Sequence[AnalysedPair]], Features]]] = [
    (frozenset(_TERM_NAMES), _term_features),
    (frozenset((*_PHRASE_NAMES, *_SWAPS)), _phrase_features),
    (
        frozenset((*(name for name in _CUE_NAMES if "alias" in name), "other_serial", "other_direction")),
        _cue_features,
    ),
]
