"""A calibrated XGBoost model over named features."""

from dataclasses import dataclass

import numpy as np
import xgboost
from numpy.typing import ArrayLike, NDArray

from app.scoring.features import Features
from app.scoring.manifest import ClassifierSettings

Doubles = NDArray[np.float64]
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
        margins = self.booster.inplace_predict(
            feature_matrix(features, self.settings.features), predict_type="margin", validate_features=False
        )
        return self.settings.scale * np.asarray(margins, dtype=np.float64) + self.settings.offset

    def contributions(self, features: Features) -> dict[str, Doubles]:
        """What each feature added to the log-odds, by pair."""
        rows = xgboost.DMatrix(feature_matrix(features, self.settings.features), nthread=1)
        values = self.booster.predict(rows, pred_contribs=True, approx_contribs=True)[:, :-1]
        return dict(zip(self.settings.features, self.settings.scale * values.T.astype(float), strict=True))


def feature_matrix(features: Features, names: list[str]) -> NDArray[np.float32]:
    return np.array([features[name] for name in names], dtype=np.float32).T.copy()


def probability_of(log_odds: ArrayLike) -> Doubles:
    return np.asarray(1 / (1 + np.exp(-np.clip(np.asarray(log_odds, dtype=np.float64), -30, 30))))


def log_odds_of(probability: float) -> float:
    return float(np.log(max(probability, _SUREST) / max(1 - probability, _SUREST)))
