"""Each case by itself, so that mending one cannot hide breaking another."""

import json

import pytest

from samestory.scoring.verdicts import Question, analyse_pair, verdicts
from tests.servers import ROOT

CASES = list(map(json.loads, (ROOT / "tests/tricky_pairs.jsonl").read_text(encoding="utf-8").splitlines()))
KNOWN_FAILURES = {
    "headline-paraphrase-1": "a paraphrase that shares few words is missed",
    "same-person-2": "two events of one person are taken for one",
}


def marked(case):
    cause = KNOWN_FAILURES.get(case["id"])
    marks = [pytest.mark.xfail(reason=cause, strict=True, raises=AssertionError)] if cause else []
    return pytest.param(case, id=case["id"], marks=marks)


@pytest.mark.parametrize("method", ["hybrid", "fast"])
@pytest.mark.parametrize("case", list(map(marked, CASES)))
def test_the_relation(engine, case, method):
    scorer = engine.scorer()
    pair = analyse_pair(scorer, "granular", case["a"], case["b"])
    (reply,) = verdicts(scorer, [pair], Question("granular", method))
    assert reply["relation"] == case["expect"]


def test_every_known_failure_is_a_case():
    assert KNOWN_FAILURES.keys() <= {case["id"] for case in CASES}
