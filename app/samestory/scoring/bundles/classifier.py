"""A calibrated XGBoost model, with or without a linear half, over named features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xgboost
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController

from samestory.scoring.bundles.linear import linear_margins, linear_parts
from samestory.scoring.bundles.manifest import ClassifierSettings
from samestory.scoring.bundles.trees import Trees
from samestory.scoring.features import Features

Doubles = NDArray[np.float64]
# Past this, only the details can tell. Where they are read badly, a bundle leans on other measures, in full.
_CAPS = dict.fromkeys(("interpolated", "alias_cosine", "lead_cosine", "character_cosine"), 0.5)
_SUREST = 1e-12
_POOLS = ThreadpoolController()


@dataclass(frozen=True)
class Classifier:
    booster: xgboost.Booster
    settings: ClassifierSettings

    @classmethod
    def from_bytes(cls, data: bytes, settings: ClassifierSettings) -> "Classifier":
        # Loading heeds no `nthread`, and OpenMP's threads would stay in the caller's process.
        with _POOLS.limit(limits=1, user_api="openmp"):
            return cls(xgboost.Booster({"nthread": 1}, model_file=bytearray(data)), settings)

    @cached_property
    def trees(self) -> Trees:
        return Trees(self.booster)

    def to_bytes(self) -> bytes:
        return bytes(self.booster.save_raw("ubj"))

    def log_odds(self, features: Features) -> Doubles:
        return self.calibrate(self.margins(features), features)

    def margins(self, features: Features) -> Doubles:
        matrix = feature_matrix(features, self.settings.features)
        margins = self.trees.margins(matrix).astype(np.float64)
        if self.settings.linear:
            margins = margins + linear_margins(matrix, features, self.settings.linear)
        return margins

    def calibrate(self, margins: Doubles, features: Features) -> Doubles:
        scale, offset = self._line(features, len(margins))
        return np.asarray(scale * margins + offset + sum(self._leans(features).values()))

    def contributions(self, features: Features) -> dict[str, Doubles]:
        """What each feature added to the log-odds, by pair."""
        matrix = feature_matrix(features, self.settings.features)
        rows = xgboost.DMatrix(matrix, nthread=1)
        values = self.booster.predict(rows, pred_contribs=True, approx_contribs=True)[:, :-1]
        if self.settings.linear:
            values = values + linear_parts(matrix, features, self.settings.linear)[:, :-1]
        scale, _ = self._line(features, len(values))
        pushes = dict(zip(self.settings.features, scale * values.T, strict=True))
        return pushes | {name: pushes.get(name, 0) + lean for name, lean in self._leans(features).items()}

    def _leans(self, features: Features) -> dict[str, Doubles]:
        leans: dict[str, Doubles] = {}
        for kind, weights in self.settings.leans.items():
            for name, weight in weights.items() if features[kind].any() else ():
                lean = weight * features[kind].astype(float) * plain_similarity(features, name)
                leans[name] = leans.get(name, 0) + lean
        return leans

    def _line(self, features: Features, pairs: int) -> Doubles:
        """The calibration's scales and offsets, by pair."""
        line = np.tile((self.settings.scale, self.settings.offset), (pairs, 1)).astype(float)
        for kind, change in self.settings.by_kind.items():
            line += features[kind][:, None] * np.asarray(change)
        return line.T


def plain_similarity(features: Features, name: str) -> NDArray[np.float32]:
    """A likeness, to lean on where details are few or hard to tell. It cannot vouch for a template."""
    template = np.max(
        [features[each] for each in ("template_names", "template_numbers", "other_serial")], axis=0
    )
    return np.asarray(np.clip(np.nan_to_num(features[name]), 0, _CAPS.get(name, 1)) * (1 - template))


def feature_matrix(features: Features, names: list[str]) -> NDArray[np.float32]:
    return np.array([features[name] for name in names], dtype=np.float32).T.copy()


def probability_of(log_odds: ArrayLike) -> Doubles:
    return np.asarray(1 / (1 + np.exp(-np.clip(np.asarray(log_odds, dtype=np.float64), -30, 30))))


def log_odds_of(probability: float | Doubles) -> Doubles:
    return np.asarray(np.log(np.maximum(probability, _SUREST) / np.maximum(1 - probability, _SUREST)))
