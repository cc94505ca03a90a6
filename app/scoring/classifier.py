"""A calibrated XGBoost model, with or without a linear half, over named features."""

from dataclasses import dataclass

import numpy as np
import xgboost
from numpy.typing import ArrayLike, NDArray

from app.scoring.features import Features
from app.scoring.linear import linear_margins, linear_parts
from app.scoring.manifest import ClassifierSettings

Doubles = NDArray[np.float64]
_MOST_PLAIN_SIMILARITY = 0.5  # past it, only the details can tell
_SUREST = 1e-12


@dataclass(frozen=True)
class Classifier:
    booster: xgboost.Booster
    settings: ClassifierSettings

    @classmethod
    def from_bytes(cls, data: bytes, settings: ClassifierSettings) -> "Classifier":
        return cls(xgboost.Booster({"nthread": 1}, model_file=bytearray(data)), settings)

    def to_bytes(self) -> bytes:
        return bytes(self.booster.save_raw("ubj"))

    def log_odds(self, features: Features) -> Doubles:
        return self.calibrate(self.margins(features), features)

    def margins(self, features: Features) -> Doubles:
        matrix = feature_matrix(features, self.settings.features)
        margins = self.booster.inplace_predict(matrix, predict_type="margin", validate_features=False)
        if self.settings.linear:
            margins = margins + linear_margins(matrix, features, self.settings.linear)
        return np.asarray(margins, dtype=np.float64)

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
            for name, weight in weights.items():
                lean = weight * features[kind].astype(float) * plain_similarity(features, name)
                leans[name] = leans.get(name, 0) + lean
        return leans

    def _line(self, features: Features, pairs: int) -> Doubles:
        """The calibration's scales and offsets, by pair."""
        line = np.tile((self.settings.scale, self.settings.offset), (pairs, 1)).astype(float)
        for kind, change in self.settings.by_kind.items():
            line += np.outer(features[kind], change)
        return line.T


def plain_similarity(features: Features, name: str) -> NDArray[np.float32]:
    """A cosine, to lean on where details are few or hard to tell. It cannot vouch for a template."""
    template = np.max(
        [features[each] for each in ("template_names", "template_numbers", "other_serial")], axis=0
    )
    return np.asarray(np.clip(np.nan_to_num(features[name]), 0, _MOST_PLAIN_SIMILARITY) * (1 - template))


def feature_matrix(features: Features, names: list[str]) -> NDArray[np.float32]:
    return np.array([features[name] for name in names], dtype=np.float32).T.copy()


def probability_of(log_odds: ArrayLike) -> Doubles:
    return np.asarray(1 / (1 + np.exp(-np.clip(np.asarray(log_odds, dtype=np.float64), -30, 30))))


def log_odds_of(probability: float) -> float:
    return float(np.log(max(probability, _SUREST) / max(1 - probability, _SUREST)))
