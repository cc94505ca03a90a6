from collections import defaultdict

import numpy as np

from samestory.scoring.bundles.bundle import find_bundle, load_bundle
from samestory.scoring.bundles.classifier import probability_of
from samestory_training.corrections.adjusting import adjusted


def test_labels_that_agree_with_the_served_probabilities_change_nothing():
    """Fails if fitting leaves out a part of what is served, such as the linear half or the calibration."""
    classifier, rng = load_bundle(find_bundle("news")).task("granular").hybrid, np.random.default_rng(0)
    features = defaultdict(lambda: np.tile(rng.random(200, dtype=np.float32), 2))
    labels, penalty = np.arange(400) < 200, np.ones(400)
    before = classifier.log_odds(features)
    served = probability_of(before - penalty)
    taught = adjusted(classifier, features, penalty, labels, np.where(labels, served, 1 - served), 0)
    np.testing.assert_allclose(taught.log_odds(features), before, atol=0.01)
