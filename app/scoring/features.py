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
    # One fixed order, so that swapping the sides cannot even change a rounding.
    pairs = [(a, b) if (a.length, a.opening) <= (b.length, b.opening) else (b, a) for a, b in pairs]
    with np.errstate(invalid="ignore", divide="ignore"):
        features = {
            "shorter_length": np.array([a.length for a, _ in pairs], dtype=np.float32),
            **_term_features([(a.terms, b.terms) for a, b in pairs]),
            **_phrase_features([(a.phrases, b.phrases) for a, b in pairs]),
        }
    features["tfidf_cosine"] = np.fmin(np.fmax(features["tfidf_cosine"], 0), 1)
    same_wording = np.fmax(features["pair_containment"], 0)
    for detail in ("name", "number"):
        slots, agreeing = features[f"{detail}_slot_shared"], features[f"filled_{detail}_slot_shared"]
        swapped = np.asarray(np.maximum(slots - agreeing, 0) / (slots + 1), dtype=np.float32)
        features[f"swapped_{detail}_share"] = swapped
        # Separate reports differ in their figures all the time; only within one wording is that a template.
        features[f"template_{detail}s"] = swapped * same_wording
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
    return dict(zip(_TERM_NAMES, np.concatenate(measures, axis=1).T, strict=True))


def _phrase_features(pairs: Sequence[tuple[Table, Table]]) -> Features:
    dots, _, squares = _overlaps(pairs)
    shared = dots.diagonal(axis1=1, axis2=2)
    measures = (shared / np.sqrt(squares.prod(axis=1)), shared / squares.min(axis=1), shared)
    return dict(zip(_PHRASE_NAMES, np.concatenate(measures, axis=1).T, strict=True))
