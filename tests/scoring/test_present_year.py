"""A feed's articles all name the present year, whatever they report. The headlines are model-written."""

import math

import pytest

from samestory.scoring.verdicts import Question, analyse_pair, verdicts

UNRELATED = [
    ("Ceny prądu w {} roku", "Podwyżki emerytur w {} roku"),
    ("Was sich {} für Autofahrer ändert", "What {} holds for investors"),
    ("Dokąd pojedziemy na wakacje w {} roku", "Five hotels that will open in {}"),
    ("Pension rules to change in {}", "Cycling route for {} unveiled"),
]


def ask(scorer, a, b, task="granular", **options):
    pair = analyse_pair(scorer, task, {"title": a}, {"title": b})
    return verdicts(scorer, [pair], Question(task, **options))[0]


@pytest.mark.parametrize("year", [2026, 2027, 2035])
@pytest.mark.parametrize("titles", UNRELATED, ids=range(len(UNRELATED)))
def test_it_joins_nothing(client, titles, year):
    articles = [{"title": title.format(year), "published": f"{year}-01-02"} for title in titles]
    assert len(client.post("/dedup", json={"articles": articles}).json()["stories"]) == 2


@pytest.mark.parametrize("model", ["news", "world"])
def test_it_still_tells_two_of_a_series_apart(engine, model):
    scorer, title = engine.scorer(model), "Fenwick council approves its budget for {}"
    assert ask(scorer, title.format(2027), f"{title.format(2027)} at last")["similar"]
    assert not ask(scorer, title.format(2027), title.format(2028))["similar"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", ["news", "world"])
@pytest.mark.parametrize("task", ["granular", "abstract"])
def test_a_title_that_is_only_a_year_gives_numbers(engine, model, task):
    reply = ask(engine.scorer(model), "2027", "Budget 2027", task, explain=task == "granular")
    assert 0 <= reply["probability"] <= 1
    if task == "granular":
        assert not reply["similar"]
        assert [math.isfinite(each["weight"]) for each in reply["evidence"]["shared"]] == [True]
