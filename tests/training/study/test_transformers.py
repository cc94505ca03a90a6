from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from samestory.errors import InputError
from samestory_training.study.methods import METHODS
from samestory_training.study.scorers.finetuning import balanced_sample, proportional_sample
from samestory_training.study.settings import ModelUnavailableError, Settings

CPU = Settings(device="cpu")
PAIRS = [("word1 word2 word3 word4 word5", "word1", True), ("word7 word8", "word9 " * 30, False)]


@pytest.fixture(autouse=True)
def one_thread():
    """On models this small, threads spend their time waiting for each other."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


def reference_cosines(folder, pool, most_tokens=None):
    """Each text on its own, with no padding, sorting or batching."""
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)

    def embed(text):
        inputs = tokenizer(text, return_tensors="pt", truncation=True, max_length=most_tokens)
        return pool(model(**inputs).last_hidden_state[0])

    return [torch.cosine_similarity(embed(a), embed(b), dim=0).item() for a, b, _ in PAIRS]


def test_rt_is_the_cosine_of_the_first_tokens(problem_of, tiny_roberta):
    run = METHODS["rt"].prepare(replace(CPU, roberta=tiny_roberta, roberta_tokens=12))
    expected = reference_cosines(tiny_roberta, lambda states: states[0], most_tokens=12)
    assert run(problem_of(PAIRS, PAIRS, PAIRS)).test == pytest.approx(expected, abs=1e-5)


def test_a_sentence_transformer_is_the_cosine_of_the_mean_tokens(problem_of, tiny_roberta):
    run = METHODS["st-rt"].prepare(replace(CPU, sts_roberta=tiny_roberta))
    expected = reference_cosines(tiny_roberta, lambda states: states.mean(dim=0))
    assert run(problem_of(PAIRS, PAIRS, PAIRS)).test == pytest.approx(expected, abs=1e-5)


def test_longformer_reads_past_its_window_and_stops_at_its_last_position(problem_of, tiny_longformer):
    near, full = "word1 " * 30, "word1 " * 70
    pairs = [(near + "word2 " * 20, near + "word3 " * 20, True), (full + "word2", full + "word3", False)]
    scores = METHODS["lf"].prepare(replace(CPU, longformer=tiny_longformer))(problem_of(pairs, pairs, pairs))
    assert scores.test[0] < 0.999
    assert scores.test[1] == pytest.approx(1)


@pytest.mark.parametrize("budget", [{}, {"frozen_layers": 1, "bf16": True, "tune_pairs": 32}])
def test_fine_tuning_learns_a_rule_and_repeats_itself(problem_of, tiny_roberta, budget):
    def pairs(numbers):
        return [
            (f"word{n} word{label:d}", f"word{label:d} word{n}", label)
            for n in numbers
            for label in (True, False)
        ]

    problem = problem_of(pairs(range(2, 40)), pairs(range(40, 50)), pairs(range(50, 60)))
    run = METHODS["rt-e2e"].prepare(
        replace(CPU, roberta=tiny_roberta, tune_rate=1e-2, tune_epochs=6, **budget)
    )
    verdicts = run(problem)
    assert verdicts.test == [True, False] * 10
    assert run(problem) == verdicts


def test_a_cut_training_set_is_balanced_and_a_cut_validation_set_is_not(problem):
    yes, no = problem.pairs("train")[:2]
    pairs, random = [yes] * 10 + [no] * 90, np.random.default_rng(0)
    for sample, size, positives in (
        (balanced_sample, 10, 5),
        (balanced_sample, 40, 10),
        (proportional_sample, 20, 2),
    ):
        chosen = sample(pairs, size, random)
        assert (len(chosen), chosen.count(yes)) == (size, positives)


@pytest.mark.parametrize("method", ["rt", "lf", "st-rt", "rt-e2e"])
def test_a_model_that_cannot_be_loaded_gives_one_line(tmp_path, method):
    empty = str(tmp_path)
    with pytest.raises(ModelUnavailableError, match=r"could not be loaded: [^\n]+\Z"):
        METHODS[method].prepare(replace(CPU, roberta=empty, longformer=empty, sts_roberta=empty))


def test_an_unknown_device_is_the_users_mistake(tiny_roberta):
    with pytest.raises(InputError, match="cannot use the device `abacus`"):
        METHODS["rt"].prepare(Settings(roberta=tiny_roberta, device="abacus"))
