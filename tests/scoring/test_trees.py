"""The trees give what XGBoost gives, for a row alone and among others."""

import numpy as np
import pytest
import xgboost

from samestory.scoring.bundles.trees import Trees


@pytest.mark.parametrize("gamma", [0, 2, 1e9], ids=["whole", "pruned", "only leaves"])
@pytest.mark.parametrize("method", ["hist", "exact"])
def test_margins_are_those_of_xgboost(gamma, method):
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 6, (600, 5)).astype(np.float32) / 5  # so that many lie on a split
    labels = rows[:, 0] * rows[:, 1] + rng.normal(0, 0.2, 600) > 0.4
    rows[rng.random(rows.shape) < 0.2] = np.nan
    settings = {"objective": "binary:logistic", "gamma": gamma, "tree_method": method, "nthread": 1}
    booster = xgboost.train(settings, xgboost.DMatrix(rows, labels, nthread=1), 20)
    trees = Trees(booster)
    margins = trees.margins(rows)
    assert margins == pytest.approx(booster.inplace_predict(rows, predict_type="margin"), abs=1e-5)
    assert [trees.margins(row[None])[0] for row in rows[:50]] == margins[:50].tolist()
