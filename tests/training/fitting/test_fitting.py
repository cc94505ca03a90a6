import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score

from samestory.text.en_v1 import EN_V1
from samestory.text.en_v2 import EN_V2
from samestory_training.data.dataset import Document, Pair
from samestory_training.evaluation import metrics
from samestory_training.fitting.topics.model import TopicExamples, fit_topic_model
from samestory_training.fitting.vocabularies import fit_lexicon, fit_vocabulary
from samestory_training.fitting.workbench import tune_weight
from tests.articles import BANK, FERRY, FERRY_RETOLD, FOOTBALL, OTHER_FERRY


def document(text, event=None):
    return Document(text, "", text, "train", event)


def test_the_papers_tfidf_is_scikit_learns():
    train, unseen = (
        [each["text"] for each in (FERRY, BANK, FOOTBALL)],
        [FERRY_RETOLD["text"], OTHER_FERRY["text"]],
    )
    vectors = TfidfVectorizer().fit(train).transform(unseen)
    a, b = map(fit_vocabulary([*map(document, train)]).vector, unseen)
    assert a.overlap(b)[0, 0] == pytest.approx((vectors @ vectors.T)[0, 1], abs=1e-6)


def test_contact_details_stay_out_of_both_vocabularies():
    documents = [
        document("Call 312-555-0187 or +44 20 7946 0958, or write to tipster@crier.example today")
    ] * 3
    assert set(fit_vocabulary(documents).terms) == {"call", "or", "write", "to", "today"}
    assert set(fit_lexicon(documents, EN_V1).terms) == {"call", "or", "write", "to", "today"}


def test_the_lexicon_counts_stories_and_learns_names():
    documents = [document("A storm hit Norway near Solveig", "one")] * 9
    documents += [document("A storm hit Norway", f"event {n}") for n in range(9)]
    storm, norway, solveig = fit_lexicon(documents, EN_V1).look_up(["STORM", "NORWAY", "SOLVEIG"])
    assert storm["rarity"] < solveig["rarity"] == 1
    assert storm["name_share"] < 0.1 < 0.9 < norway["name_share"]


def test_a_year_to_come_weighs_nothing_though_training_never_met_it():
    lexicon = fit_lexicon([document("A storm hit Norway")] * 3, EN_V2)
    assert lexicon.look_up(["2027", "2040", "1944", "2700"])["rarity"].tolist() == [0, 0, 1, 1]


def test_an_either_or_label_is_settled_by_the_clear_ones():
    embeddings = np.eye(3, dtype=np.float32)[[0, 1, 2, 0, 0, 0]]
    allowed = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], *[[1, 1, 0]] * 3], dtype=bool)
    examples = TopicExamples(
        embeddings, sparse.csr_array((6, 0)), np.zeros(0, np.uint64), allowed, np.ones(6)
    )
    model = fit_topic_model(examples, 1e-3)
    assert (embeddings @ model.embedding_weights + model.bias).argmax(axis=1).tolist() == [0, 1, 2, 0, 0, 0]


def test_w_is_tuned_on_the_papers_grid_and_then_finer():
    best, tried = tune_weight(lambda weight: -abs(weight - 0.61))
    assert best == 0.6
    assert tried.keys() >= {0, 0.1, 0.3, 0.5, 0.7, 0.9, 1}


def test_macro_f1_and_its_best_threshold_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    probabilities = rng.random(300)
    labels = rng.random(300) < probabilities**3
    best = max(f1_score(labels, probabilities >= step / 200, average="macro") for step in range(1, 200))
    assert metrics.macro_f1(
        labels, probabilities >= metrics.best_threshold(labels, probabilities)
    ) == pytest.approx(best)


def test_calibration_error_leaves_out_the_easy_negatives():
    labels, probabilities = [0] * 96 + [1, 0, 1, 1], [0.01] * 96 + [0.75, 0.75, 0.95, 0.95]
    assert metrics.calibration_error(labels, probabilities) == pytest.approx((0.25 + 0.05) / 2)


def test_intervals_resample_events_and_not_pairs():
    def width(event_of):
        pairs = [Pair(document(str(n), event_of(n)), document("b"), n % 2 == 0) for n in range(400)]
        low, high = metrics.bootstrap_interval(pairs, [pair.label ^ (n < 80) for n, pair in enumerate(pairs)])
        return high - low

    assert width(lambda n: str(n // 40)) > 4 * width(str)
