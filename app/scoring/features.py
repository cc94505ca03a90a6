"""Pair features, for a whole batch at once. Each is the same whichever article comes first."""

from collections.abc import Sequence

import numpy as np

from app.scoring.analysis import Analysis
from app.scoring.terms import Floats, Phrase, Table, Term

Features = dict[str, Floats]
AnalysedPair = tuple[Analysis, Analysis]

_TERM_NAMES = [
    f"{column.name.lower()}_{measure}"
    for measure in ("cosine", "least_found", "most_found", "shared", "conflict")
    for column in Term
]
_PHRASE_NAMES = [
    f"{column.name.lower()}_{measure}" for measure in ("cosine", "containment", "shared") for column in Phrase
]


def lexical_features(pairs: Sequence[AnalysedPair]) -> Features:
    """NaN means that a side has no terms of that kind: having none is not disagreeing."""
    lengths = np.array([(a.length, b.length) for a, b in pairs], dtype=np.float32)
    with np.errstate(invalid="ignore", divide="ignore"):
        features = {
            "shorter_length": lengths.min(axis=1),
            "longer_length": lengths.max(axis=1),
            **_term_features([(a.terms, b.terms) for a, b in pairs]),
            **_phrase_features([(a.phrases, b.phrases) for a, b in pairs]),
        }
        for detail in ("name", "number"):
            slots = features[f"{detail}_slot_shared"]
            swapped = np.maximum(slots - features[f"filled_{detail}_slot_shared"], 0)
            features[f"swapped_{detail}s"] = swapped
            features[f"swapped_{detail}_share"] = swapped / (slots + 1)
    features["tfidf_cosine"] = np.minimum(np.nan_to_num(features["tfidf_cosine"]), 1)
    features["name_shortfall"] = features["common_cosine"] - features["name_cosine"]
    return features


def embedding_features(tfidf: Floats, embedding: Floats, weight: float) -> Features:
    return {"embedding_cosine": embedding, "interpolated": weight * tfidf + (1 - weight) * embedding}


def select_rows(features: Features, rows: Sequence[int]) -> Features:
    return {name: values[rows] for name, values in features.items()}


def _overlaps(pairs: Sequence[tuple[Table, Table]]) -> tuple[Floats, Floats, Floats]:
    """By pair: all column dot products; each side's column sums; each side's sums of squares."""
    totals = np.array([(a.totals, b.totals) for a, b in pairs])
    return np.array([a.overlap(b) for a, b in pairs]), totals[:, :, 0], totals[:, :, 1]


def _term_features(pairs: Sequence[tuple[Table, Table]]) -> Features:
    dots, sums, squares = _overlaps(pairs)
    # A side's weight is found when the term is anywhere in the other article, whatever its case or place.
    found = np.stack((dots[:, :, int(Term.PRESENT)], dots[:, int(Term.PRESENT), :]), axis=1)
    shares = found / sums
    measures = (
        dots.diagonal(axis1=1, axis2=2) / np.sqrt(squares.prod(axis=1)),
        shares.min(axis=1),
        shares.max(axis=1),
        found.min(axis=1),
        np.maximum((sums - found).min(axis=1), 0),  # both sides have some that the other lacks
    )
    return dict(zip(_TERM_NAMES, np.concatenate(measures, axis=1).T.round(5), strict=True))


def _phrase_features(pairs: Sequence[tuple[Table, Table]]) -> Features:
    dots, _, squares = _overlaps(pairs)
    shared = dots.diagonal(axis1=1, axis2=2)
    measures = (shared / np.sqrt(squares.prod(axis=1)), shared / squares.min(axis=1), shared)
    return dict(zip(_PHRASE_NAMES, np.concatenate(measures, axis=1).T.round(5), strict=True))
