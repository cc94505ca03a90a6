"""Pair features, for a whole batch at once. Each is the same whichever article comes first."""

from collections.abc import Callable, Collection, Sequence
from typing import cast

import numpy as np

from samestory.analysis.cues import CueColumn
from samestory.analysis.phrases import Phrase
from samestory.analysis.tables import Floats, Places, Table, overlaps, totals_of
from samestory.analysis.terms import Term
from samestory.scoring.block import AnalysedPair, Block
from samestory.scoring.kinds import kind_features

__all__ = ["AnalysedPair", "Features"]

Features = dict[str, Floats]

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


def lexical_features(
    pairs: Block | Sequence[AnalysedPair], wanted: Collection[str] | None = None
) -> Features:
    """NaN means that a side has no terms of that kind: having none is not disagreeing.

    Only the tables that the `wanted` features need are compared; without it, all that the pipeline has.
    """
    block = (pairs if isinstance(pairs, Block) else Block.of(pairs)).shorter_first()
    features = kind_features(block)
    with np.errstate(invalid="ignore", divide="ignore"):
        for names, measure in _GROUPS:
            if wanted is None or not names.isdisjoint(wanted):
                features |= measure(block)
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


def select_rows(features: Features, rows: Sequence[int] | Places) -> Features:
    places = np.asarray(rows, np.intp)
    return {name: values[places] for name, values in features.items()}


def _term_features(block: Block) -> Features:
    measures = _weighted_measures([each.terms for each in block.analyses], block)
    features = dict(zip(_TERM_NAMES, measures, strict=True))
    features["tfidf_cosine"] = np.fmin(np.fmax(features["tfidf_cosine"], 0), 1)
    return features


def _phrase_features(block: Block) -> Features:
    tables = [each.phrases for each in block.analyses]
    shared = overlaps(tables, block.left, block.right).diagonal(axis1=1, axis2=2)
    squares = totals_of(tables)[:, 1]
    ours, theirs = squares.take(block.left, axis=0), squares.take(block.right, axis=0)
    measures = (shared / np.sqrt(ours * theirs), shared / np.minimum(ours, theirs), shared)
    features = dict(zip(_PHRASE_NAMES, np.concatenate(measures, axis=1).T, strict=True))
    same_wording = np.fmax(features["pair_containment"], 0)
    for detail in ("name", "number"):
        slots, agreeing = features[f"{detail}_slot_shared"], features[f"filled_{detail}_slot_shared"]
        swapped = np.asarray(np.maximum(slots - agreeing, 0) / (slots + 1), dtype=np.float32)
        features[f"swapped_{detail}_share"] = swapped
        # Separate reports differ in their figures all the time; only within one wording is that a template.
        features[f"template_{detail}s"] = swapped * same_wording
    return features


def _cue_features(block: Block) -> Features:
    if block.analyses[0].cues is None:
        return {}
    measures = _weighted_measures(cast(list[Table], [each.cues for each in block.analyses]), block)
    features = dict(zip(_CUE_NAMES, measures, strict=True))
    slots, agreeing = features["serial_slot_shared"], features["filled_serial_slot_shared"]
    return {name: values for name, values in features.items() if "alias" in name} | {
        "other_serial": (slots > agreeing).astype(np.float32),
        "other_direction": (features["direction_cosine"] == 0).astype(np.float32),
    }


def _weighted_measures(tables: Sequence[Table], block: Block) -> Floats:
    """A row for each of _TERM_MEASURES and each column, of tables whose first column is presence."""
    dots, totals = overlaps(tables, block.left, block.right), totals_of(tables)
    (our_sums, our_squares), (their_sums, their_squares) = (
        totals.take(side, axis=0).transpose(1, 0, 2) for side in (block.left, block.right)
    )
    # A side's weight is found when the term is anywhere in the other article, whatever its case or place.
    ours, theirs = dots[:, :, 0], dots[:, 0, :]
    shares = ours / our_sums, theirs / their_sums
    measures = (
        dots.diagonal(axis1=1, axis2=2) / np.sqrt(our_squares * their_squares),
        np.minimum(*shares),
        np.maximum(*shares),
        np.minimum(ours, theirs),
        np.maximum(np.minimum(our_sums - ours, their_sums - theirs), 0),  # each has some that the other lacks
    )
    return np.concatenate(measures, axis=1).T


_GROUPS: list[tuple[frozenset[str], Callable[[Block], Features]]] = [
    (frozenset(_TERM_NAMES), _term_features),
    (frozenset((*_PHRASE_NAMES, *_SWAPS)), _phrase_features),
    (
        frozenset((*(name for name in _CUE_NAMES if "alias" in name), "other_serial", "other_direction")),
        _cue_features,
    ),
]
